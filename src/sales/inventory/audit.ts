import { join, type Sql, sql } from '../../adapters/public.js';
import { hashSql } from './draw.js';
import { KINDS, type SaleKind, UNITS } from './kinds.js';

const nameOf = (table: Sql): Sql => sql`${table.sql}::text as "table"`;

/** A hold that is due but not yet swept is still in `held`, and is counted here too. */
function counts({ holds, sales, counters, holdings, saleId, counts, quantity }: SaleKind): Sql {
  const audited = holds
    ? sql`('held', 'HELD', held), ('sold', 'CONFIRMED', sold)`
    : sql`('taken', 'CONFIRMED', ${counts.sold})`;
  return sql`select ${nameOf(counters)}, id, counter, counted, coalesce(units, 0)::float8 as actual
    from ${sales} left join ${counters} on ${saleId} = id
    cross join lateral (values ${audited}) as counts (counter, status, counted)
    left join (
      select ${saleId} as sale_id, status, sum(${quantity}) as units from ${holdings} group by 1, 2
    ) as taken on sale_id = id and taken.status = counts.status`;
}

/** Lowering a limit cancels nothing, so only a user who has taken units since it was set can be at fault. */
const limits = ({ sales, holdings, parents, saleId, parentId, quantity, isActive }: SaleKind): Sql => sql`
  select ${nameOf(parents)}, parent.id, 'the limit for ' || to_json(user_id)::text, parent.per_user_limit, sum(${quantity})
  from ${parents} as parent join ${sales} as sale on ${parentId} = parent.id join ${holdings} as holding on ${saleId} = sale.id
  where parent.per_user_limit is not null and ${isActive} group by parent.id, user_id
  having sum(${quantity}) > parent.per_user_limit and max(holding.created_at) > coalesce(limited_at, '-infinity')`;

/** Each line's count, that it has passed nobody over, and that its draw is the one that its seed gives. */
const lines = sql`
  with counter as (
    select 'activity_seats' as "table", activity_id as sale_id, waiting, passed from activity_seats
    union all select 'sku_stock', sku_id, waiting, passed from sku_stock
  ), drawn as (
    select sale_id, id, places_before + n as rank, row_number() over (partition by sale_id order by ${hashSql(sql`seed`, sql`id`)}) as by_hash
    from waitlist join waitlist_draw using (sale_id), unnest(entry_ids) with ordinality as entry (id, n)
    where waitlist.drawn
  ), waits as (
    select sale_id, count(*) as entries, count(*) filter (where
      case when ticket > drawn_tickets then ticket - drawn_tickets + drawn_count else coalesce(rank, 0) end <= passed) as behind
    from waitlist_entry join waitlist using (sale_id) join counter using (sale_id) left join drawn using (sale_id, id)
    where status = 'WAITING' group by sale_id
  )
  select "table", sale_id as id, 'waiting' as counter, waiting as counted, coalesce(entries, 0)::float8 as actual
  from counter left join waits using (sale_id)
  union all
  select 'waitlist', sale_id, 'passed over', 0, behind from waits
  union all
  select 'waitlist', sale_id, 'drawn in order', drawn_count, count(*) filter (where rank = by_hash)
  from waitlist left join drawn using (sale_id) group by sale_id, drawn_count`;

/** Units that are written off are left out, as the capacity may be set to as little as is held or sold. */
const capacities = sql`
  select 'product', product.id, 'capacity', capacity, sum(quantity)
  from product join sku on product_id = product.id join sku_order on sku_id = sku.id
  where capacity is not null and ${UNITS.isActive} group by product.id having sum(quantity) > capacity`;

const entryLimits = sql`
  select 'product', product.id, 'the entries of ' || to_json(user_id)::text, entries_per_user, count(*)
  from product join sku on product_id = product.id join waitlist_entry on sale_id = sku.id
  where entries_per_user is not null and status = 'WAITING' group by product.id, user_id
  having count(*) > entries_per_user and max(waitlist_entry.created_at) > coalesce(entries_limited_at, '-infinity')`;

/** The registrations, orders and entries that have units, or wait for one. */
const LIVE = sql`(
  select activity_id as sale_id, code_id, 1 as units from registration where status = 'CONFIRMED'
  union all select sku_id, code_id, quantity from sku_order where status in ('HELD', 'CONFIRMED')
  union all select sale_id, code_id, 1 from waitlist_entry where status = 'WAITING') as live`;

/** A code is named by its row's id, because the code itself is a secret. */
const codes = sql`
  select 'sale_code', id, 'used', used, coalesce(taken, 0) from sale_code left join (
    select code_id, sum(units) as taken from ${LIVE} where code_id is not null group by code_id
  ) as holders on code_id = id`;

/** A sale has its row in `call_off` for as long as its people are being cancelled. */
const callOffs = ({ sales }: SaleKind): Sql => sql`
  select ${nameOf(sales)}, id, 'left after calling off', 0, count(*) from ${sales} join ${LIVE} on live.sale_id = id
  where called_off_at is not null and id not in (select sale_id from call_off) group by id`;

export const audit = join(
  [
    ...[counts, limits, callOffs].flatMap((part) => KINDS.map(part)),
    sql`(${lines})`,
    capacities,
    entryLimits,
    codes,
  ],
  ' union all ',
);
