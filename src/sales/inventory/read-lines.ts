// The waitlists' parts of a group's read. A group with no claim on a line has none of them.
import { type Sql, sql } from '../../adapters/public.js';
import { type Claim, saleIdsOf } from './claims.js';
import { AWAITS_DRAW } from './draw.js';
import type { SaleKind } from './kinds.js';
import { entriesAfter } from './line-order.js';
import { claimantsTable, type Owned, ownedInParent, ownedRows, rowsById } from './probes.js';
import { inPhase } from './window.js';

/** One transaction serves this many entries over all its lines, because other claims wait meanwhile. */
const MOST_SERVED = 600;
/** It looks at this many entries, however many people have left. */
const MOST_LOOKED_AT = 1000;
/** It reads this many entries beyond the free units, for those who are skipped. */
const SPARE = 50;

const WAITING: Owned = {
  holdings: sql`waitlist_entry`,
  saleId: sql`sale_id`,
  isActive: sql`status = 'WAITING'`,
  quantity: sql`1`,
};

const ENTRY = sql`id, sale_id as "saleId", user_id as "userId", status, code_id as "codeId"`;

/** When an entry's wait began, given its sale's `opens_at`. */
const SINCE_MS = sql`(extract(epoch from case when early then opens_at else created_at end) * 1000)::float8`;

const saleIdsIn = (claims: Claim[]): Sql => sql`${[...new Set(claims.flatMap(saleIdsOf))]}::uuid[]`;

/** The rows `line` and `counter` of each of these sales. */
const linesOf = ({ counters, saleId, counts }: SaleKind, saleIds: Sql): Sql => sql`
  unnest(${saleIds}) as claim (wanted),
  lateral (select * from waitlist where sale_id = wanted limit 1) line,
  lateral (select passed, waiting, ${counts.free} as free from ${counters} where ${saleId} = wanted limit 1) counter`;

/** An admin who acts for someone must not take a unit from under a draw. */
const needsLine = (claim: Claim): boolean =>
  claim.kind === 'join' || claim.kind === 'leave' || claim.kind === 'serve' || 'isByAdmin' in claim;

/** `sharing` selects the SKUs that share a capacity with the claims' sales. */
export function readLines(kind: SaleKind, all: Claim[], sharing?: Sql): Sql[] {
  const claims = all.filter(needsLine);
  if (claims.length === 0) return [];
  const joins = claims.filter((claim) => claim.kind === 'join');
  const leaving = claims.flatMap((claim) => (claim.kind === 'leave' ? [claim.entryId] : []));
  const serves = claims.filter((claim) => claim.kind === 'serve');
  const columns = [
    sql`(select json_agg(found) from (
      select sale_id as "saleId", mode, ${AWAITS_DRAW} as "awaitsDraw", drawn_tickets - drawn_count as undrawn,
        greatest((select ticket from waitlist_entry where sale_id = wanted order by ticket desc limit 1),
          passed + drawn_tickets - drawn_count, drawn_tickets) as "lastTicket"
      from ${linesOf(kind, saleIdsIn(claims))}
    ) found) as lines`,
    sql`(select json_agg(json_build_array(sale_id, user_id, id)) from ${claimantsTable(joins)},
      lateral (select id from ${ownedRows(WAITING, sql`claim.sale_id`, sql`claim.user_id`)} own limit 1) own
    ) as joined`,
    sql`${rowsById(WAITING.holdings, ENTRY, leaving)} as leaving`,
  ];
  if (!sharing) return columns;
  columns.push(sql`${ownedInParent(claimantsTable(joins), kind, WAITING)} as "waitingInParent"`);
  return serves.length > 0 ? [...columns, sql`${readWaits(kind, sharing, serves)} as waits`] : columns;
}

/**
 * Counts the first waiting entries of each line that keeps its share of a capacity without being served. Tickets give
 * them in order of their wait, whatever the draw, because all entries of a draw have waited since the opening.
 */
const readWaits = (kind: SaleKind, sharing: Sql, serves: Claim[]): Sql => sql`
  (select json_agg(json_build_array(wanted, since_ms, entries)) from ${linesOf(kind, sql`array(${sharing})`)},
    lateral (
      select opens_at, (select capacity from product where id = product_id) as capacity from sku
      where id = wanted and ${inPhase('CURRENT')} and (paused or ${AWAITS_DRAW} or id <> all(${saleIdsIn(serves)})) limit 1
    ) sale, lateral (
      select since_ms, count(*) as entries from (
        select ${SINCE_MS} as since_ms from waitlist_entry
        where sale_id = wanted and (status = 'WAITING') is true
          and ticket > case when passed < drawn_count then 0 else passed + drawn_tickets - drawn_count end
        order by ticket limit least(free, waiting, capacity)
      ) first group by since_ms
    ) waits)`;

/** Selects the first entries of the lines that are to be served, if there are any such claims. */
export function readNext(kind: SaleKind, claims: Claim[]): Sql | undefined {
  const serves = claims.filter((claim) => claim.kind === 'serve');
  if (serves.length === 0) return undefined;
  const shareOf = (most: number): Sql => sql`${Math.ceil(most / serves.flatMap(saleIdsOf).length)}::int`;
  const [served, lookedAt] = [shareOf(MOST_SERVED), shareOf(MOST_LOOKED_AT)];
  return sql`select entry.* from ${linesOf(kind, saleIdsIn(serves))},
    lateral (select opens_at from ${kind.sales} where id = wanted limit 1) sale, lateral (
      select ${ENTRY}, name, email, answers, rank, ${SINCE_MS} as "sinceMs"
      from (select *, row_number() over () as n from (${entriesAfter(sql`passed`, lookedAt)}) ahead) ahead
      where ${AWAITS_DRAW} is false and (status = 'WAITING' or n = ${lookedAt})
      limit least(free::bigint + ${SPARE}, ${served})
    ) entry`;
}
