import { type BatchFunction, type Sql, sql } from '../../adapters/public.js';
import { ofCounter } from '../inventory/kinds.js';
import { entriesAfter, type Wanted } from '../inventory/line-order.js';
import type { PeopleFilter } from '../lists/people-pages.js';
import { findPeople, type Found } from '../lists/people.js';
import { rankInLine } from '../lists/rank-in-line.js';
import type { WaitlistEntry } from '../model/waitlists.js';
import { cursorsOf, type Position } from '../shared/cursor.js';
import type { PageKey } from '../shared/pages.js';

export type LinePageKey = PageKey<PeopleFilter<WaitlistEntry['status']>>;

/** A line is sorted by rank. The entries that left before a draw come first, at 0 and below. */
export const lineCursors = cursorsOf('line', (rank) => (rank | 0) === rank);

/**
 * Entries that have ended may be a few in a crowd, so they are found by their own index and not by a probe for each
 * drawn id. Postgres expects few rows from an `unnest`, and so hashes the ids however many there are.
 */
function wantedBy({ within, filter }: LinePageKey): Wanted {
  const status = filter?.status;
  if (!status) return {};
  if (status === 'WAITING') return { entry: sql`(status = 'WAITING') is true` };
  const entry = sql`status = ${status}`;
  const ids = sql`array(select id from waitlist_entry where sale_id = ${within} and ${entry})`;
  return { entry, drawnId: sql`(drawn_id in (select unnest(${ids}))) is true` };
}

const BEFORE_ALL = -(2 ** 31);

/** Goes down the line, and keeps the entries that `matches`. */
function pageSql(key: LinePageKey, matches = sql`true`): Sql {
  const { within, after, limit, filter } = key;
  const from = after?.sortKey ?? BEFORE_ALL;
  const { entry = sql`true`, drawnId } = wantedBy(key);
  const wanted = { entry: sql`${entry} and ${matches}`, drawnId };
  // Nobody waits before the line's head, however many have been served.
  const start = sql`greatest(${from}::int, ${filter?.status === 'WAITING' ? ofCounter(sql`passed`, sql`${within}`) : sql`0`}, 0)`;
  return sql`select id, rank as "sortKey" from (select * from waitlist where sale_id = ${within}) as line, lateral (
      (select id, ticket - line.drawn_tickets as rank from waitlist_entry
        where ${from < 0 && filter?.status !== 'WAITING'} and line.drawn_count < line.drawn_tickets and sale_id = ${within}
          and status <> 'WAITING' and ${wanted.entry}
          and ticket <= line.drawn_tickets and ticket > ${from}::bigint + line.drawn_tickets
          and case when status = 'SERVED' then false else ${rankInLine} is null end
        order by ticket limit ${limit})
      union all
      select id, rank from (${entriesAfter(start, sql`${limit}`, wanted)}) as ranked
    ) as entry
    order by rank limit ${limit}`;
}

/** For the few whom a search has found: it works out the rank of each, and sorts them. */
const pageOfFew = ({ within, after, limit, filter }: LinePageKey, { rows }: Found): Sql => sql`
  select id, rank as "sortKey" from (
    select waitlist_entry.id, coalesce(${rankInLine}, ticket - line.drawn_tickets) as rank
    from ${rows} join waitlist as line using (sale_id)
    where status = coalesce(${filter?.status}, status) and sale_id = ${within} offset 0
  ) as entry
  where rank > ${after?.sortKey ?? BEFORE_ALL} order by rank limit ${limit}`;

/** Only admins page through a line, so each page has a statement, unless its search has found nobody. */
export const loadLinePages: BatchFunction<LinePageKey, Position[]> = async (keys, _em, query) => {
  const foundBy = await findPeople(query, { table: 'waitlist_entry', saleColumn: 'sale_id' }, keys);
  const pages = new Map<LinePageKey, Position[]>();
  for (const key of keys) {
    const found = foundBy.get(key);
    if (found?.ids?.length === 0) {
      pages.set(key, []);
      continue;
    }
    const page = found?.ids ? pageOfFew(key, found) : pageSql(key, found?.condition);
    pages.set(key, await query<Position>(page));
  }
  return pages;
};
