import { type Sql, sql } from '../../adapters/public.js';
import { drawnAfter } from './draw.js';

/** Conditions on a row of `waitlist_entry`, and on a `drawn_id` before its row is fetched. */
export interface Wanted {
  entry?: Sql;
  drawnId?: Sql;
}

/**
 * The first wanted entries after a rank, in order, each with its `rank`. The statement's row of `waitlist` must be
 * named `line`. The entries that were drawn have the first ranks, and later tickets follow. Nothing here sorts, so
 * it reads no more entries than are asked of it.
 */
export const entriesAfter = (
  rank: Sql,
  limit: Sql,
  { entry = sql`true`, drawnId = sql`true` }: Wanted = {},
): Sql => sql`
  (select entry.*, rank from (${drawnAfter(sql`line.sale_id`, rank)}) as drawn,
    lateral (select * from waitlist_entry where id = drawn_id and ${entry} limit 1) as entry
    where ${rank} < line.drawn_count and ${drawnId})
  union all
  (select *, ticket - line.drawn_tickets + line.drawn_count from waitlist_entry
    where sale_id = line.sale_id and ticket > line.drawn_tickets + greatest(${rank} - line.drawn_count, 0)
      and ${entry}
    order by ticket limit ${limit})
  limit ${limit}`;
