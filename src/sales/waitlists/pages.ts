import { type BatchFunction, type Sql, sql } from '../../adapters/public.js';
import { hashSql, prefixSql } from '../inventory/draw.js';
import { ofCounter } from '../inventory/kinds.js';
import { entriesAfter, type Wanted } from '../inventory/line-order.js';
import type { WaitlistEntry } from '../model/waitlists.js';
import { cursorsOf, type Position } from '../shared/cursor.js';
import type { PageKey } from '../shared/pages.js';

export type LinePageKey = PageKey<WaitlistEntry['status']>;

/** A line is sorted by rank. The entries that left before a draw come first, at 0 and below. */
export const lineCursors = cursorsOf('line', (rank) => (rank | 0) === rank);

/**
 * Entries that have ended may be a few in a crowd, so they are found by their own index and not by a probe for each
 * drawn id. Postgres expects few rows from an `unnest`, and so hashes the ids however many there are.
 */
function wantedBy({ within, filter }: LinePageKey): Wanted {
  if (!filter) return {};
  if (filter === 'WAITING') return { entry: sql`(status = 'WAITING') is true` };
  const entry = sql`status = ${filter}`;
  const ids = sql`array(select id from waitlist_entry where sale_id = ${within} and ${entry})`;
  return { entry, drawnId: sql`(drawn_id in (select unnest(${ids}))) is true` };
}

/** Whether an entry of `line` was in its draw. Only the one bucket that could hold the entry is read. */
const wasDrawn = sql`exists(select from waitlist_draw where sale_id = line.sale_id and waitlist_entry.id = any(entry_ids)
  and bucket = ${prefixSql(hashSql(sql`line.seed`, sql`waitlist_entry.id`), sql`line.bucket_bits`)} offset 0)`;

function pageSql(key: LinePageKey): Sql {
  const { within, after, limit, filter } = key;
  const from = after?.sortKey ?? -(2 ** 31);
  const wanted = wantedBy(key);
  // Nobody waits before the line's head, however many have been served.
  const start = sql`greatest(${from}::int, ${filter === 'WAITING' ? ofCounter(sql`passed`, sql`${within}`) : sql`0`}, 0)`;
  return sql`select id, rank as "sortKey" from (select * from waitlist where sale_id = ${within}) as line, lateral (
      (select id, ticket - line.drawn_tickets as rank from waitlist_entry
        where ${from < 0 && filter !== 'WAITING'} and line.drawn_count < line.drawn_tickets and sale_id = ${within}
          and status <> 'WAITING' and ${wanted.entry ?? sql`true`}
          and ticket <= line.drawn_tickets and ticket > ${from}::bigint + line.drawn_tickets
          and case when status = 'SERVED' then false else not ${wasDrawn} end
        order by ticket limit ${limit})
      union all
      select id, rank from (${entriesAfter(start, sql`${limit}`, wanted)}) as ranked
    ) as entry
    order by rank limit ${limit}`;
}

/** Only admins page through a line, so each page has a statement. */
export const loadLinePages: BatchFunction<LinePageKey, Position[]> = async (keys, _em, query) => {
  const pages = new Map<LinePageKey, Position[]>();
  for (const key of keys) pages.set(key, await query<Position>(pageSql(key)));
  return pages;
};
