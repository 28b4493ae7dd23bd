import { type BatchFunction, canonicalUuid, type Sql, sql } from '../../core/index.js';
import { badCursor, type Cursors } from '../shared/cursor.js';
import type { PageKey } from '../shared/pages.js';
import { hashSql, prefixSql } from './draw.js';
import type { WaitlistEntry } from './entities.js';
import { ANY, entriesAfter, type Wanted } from './places.js';

export interface Place {
  id: string;
  /** Those who left before a draw come first, at 0 and below. */
  place: number;
}

export type LinePageKey = PageKey<WaitlistEntry['status'], Place>;

export const placeCursors: Cursors<Place> = {
  write: ({ place, id }) => Buffer.from(`line ${place} ${id}`).toString('base64url'),
  read(typed) {
    const [, place, uuid = ''] = Buffer.from(typed.trim(), 'base64url').toString().split(' ');
    const read = { place: Number(place) | 0, id: canonicalUuid(uuid) ?? '' };
    if (read.id && placeCursors.write(read) === typed.trim()) return read;
    throw badCursor();
  },
};

/**
 * Those who have ended may be a few in a crowd, so they are found by their own index and not by a probe for each
 * drawn id. Postgres expects little of an `unnest`, and so hashes them however many they are.
 */
function wantedBy({ within, filter }: LinePageKey): Wanted {
  if (!filter) return ANY;
  if (filter === 'WAITING') return { entry: sql`(status = 'WAITING') is true` };
  const entry = sql`status = ${filter}`;
  const ids = sql`array(select id from waitlist_entry where sale_id = ${within} and ${entry})`;
  return { entry, drawnId: sql`(drawn_id in (select unnest(${ids}))) is true` };
}

const passed = (saleId: string): Sql => sql`coalesce(
  (select passed from activity_seats where activity_id = ${saleId}), (select passed from sku_stock where sku_id = ${saleId}))`;

/** Of an entry in `line`. It looks in the one bucket that could have it. */
const wasDrawn = sql`exists(select from waitlist_draw where sale_id = line.sale_id and waitlist_entry.id = any(entry_ids)
  and bucket = ${prefixSql(hashSql(sql`line.seed`, sql`waitlist_entry.id`), sql`line.bucket_bits`)} offset 0)`;

function pageSql(key: LinePageKey): Sql {
  const { within, after, limit, filter } = key;
  const from = after?.place ?? -(2 ** 31);
  const wanted = wantedBy(key);
  // Nobody waits before the line's head, however many have been served.
  const start = sql`greatest(${from}::int, ${filter === 'WAITING' ? passed(within) : sql`0`}, 0)`;
  return sql`select id, place from (select * from waitlist where sale_id = ${within}) as line, lateral (
      (select id, ticket - line.drawn_tickets as place from waitlist_entry
        where ${from < 0 && filter !== 'WAITING'} and line.drawn_count < line.drawn_tickets and sale_id = ${within}
          and status <> 'WAITING' and ${wanted.entry}
          and ticket <= line.drawn_tickets and ticket > ${from}::bigint + line.drawn_tickets
          and case when status = 'SERVED' then false else not ${wasDrawn} end
        order by ticket limit ${limit})
      union all
      select id, place from (${entriesAfter(start, wanted, sql`${limit}`)}) as placed
    ) as entry
    order by place limit ${limit}`;
}

/** Only admins page through a line, so each page has a statement. */
export const loadLinePages: BatchFunction<LinePageKey, Place[]> = async (keys, _em, query) => {
  const pages = new Map<LinePageKey, Place[]>();
  for (const key of keys) pages.set(key, await query<Place>(pageSql(key)));
  return pages;
};
