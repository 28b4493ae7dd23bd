import { sql } from '../../core/index.js';
import { hashSql } from './draw.js';

/** Each line's count, that it has passed nobody over, and that its draw is the one that its seed gives. */
export const audit = sql`
  with counter as (
    select 'activity_seats' as "table", activity_id as sale_id, waiting, passed from activity_seats
    union all select 'sku_stock', sku_id, waiting, passed from sku_stock
  ), drawn as (
    select sale_id, id, places_before + n as place, row_number() over (partition by sale_id order by ${hashSql(sql`seed`, sql`id`)}) as rank
    from waitlist join waitlist_draw using (sale_id), unnest(entry_ids) with ordinality as entry (id, n)
    where waitlist.drawn
  ), waits as (
    select sale_id, count(*) as entries, count(*) filter (where
      case when ticket > drawn_tickets then ticket - drawn_tickets + drawn_count else coalesce(place, 0) end <= passed) as behind
    from waitlist_entry join waitlist using (sale_id) join counter using (sale_id) left join drawn using (sale_id, id)
    where status = 'WAITING' group by sale_id
  )
  select "table", sale_id as id, 'waiting' as counter, waiting as counted, coalesce(entries, 0)::float8 as actual
  from counter left join waits using (sale_id)
  union all
  select 'waitlist', sale_id, 'passed over', 0, behind from waits
  union all
  select 'waitlist', sale_id, 'drawn in order', drawn_count, count(*) filter (where place = rank)
  from waitlist left join drawn using (sale_id) group by sale_id, drawn_count`;
