import { raw, type Sql, sql } from '../../core/index.js';
import { drawnAfter } from './draw.js';

/** Conditions on a row of `waitlist_entry`, and on a `drawn_id` before its row is fetched. */
export interface Wanted {
  entry: Sql;
  drawnId?: Sql;
}

export const ANY: Wanted = { entry: sql`true` };

/**
 * The first entries after a place that are wanted, in order, each with its `place`, for a statement whose row of
 * `waitlist` is named `line`. Those who were drawn have the first places, and later tickets follow.
 * Nothing here sorts, so it reads no more entries than are asked of it.
 */
export const entriesAfter = (place: Sql, { entry, drawnId = sql`true` }: Wanted, limit: Sql): Sql => sql`
  (select entry.*, place from (${drawnAfter(sql`line.sale_id`, place)}) as drawn,
    lateral (select * from waitlist_entry where id = drawn_id and ${entry} limit 1) as entry
    where ${place} < line.drawn_count and ${drawnId})
  union all
  (select *, ticket - line.drawn_tickets + line.drawn_count from waitlist_entry
    where sale_id = line.sale_id and ticket > line.drawn_tickets + greatest(${place} - line.drawn_count, 0)
      and ${entry}
    order by ticket limit ${limit})
  limit ${limit}`;

/** Of a row of `activity` or `sku`: it has not closed, and someone waits for it. */
export const hasOpenLine = (table: 'activity' | 'sku'): Sql => sql`(
  (closes_at is null or closes_at > statement_timestamp())
  and exists(select from waitlist_entry where sale_id = ${raw(table)}.id and status = 'WAITING'))`;
