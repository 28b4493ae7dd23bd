// The waitlists' parts of a group's read. A group with no claim on a line has none of them.
import { type Sql, sql } from '../../adapters/public.js';
import { type Claim, saleIdsOf } from './claims.js';
import { AWAITS_DRAW } from './draw.js';
import type { SaleKind } from './kinds.js';
import { entriesAfter } from './line-order.js';
import { claimantsTable, type Owned, ownedRows, rowsById } from './probes.js';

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

const ENTRY = sql`id, sale_id as "saleId", user_id as "userId", status`;

/** The rows `line` and `counter` of each of the claims' sales. */
const linesOf = ({ counters, saleId, counts }: SaleKind, claims: Claim[]): Sql => sql`
  unnest(${[...new Set(claims.flatMap(saleIdsOf))]}::uuid[]) as claim (wanted),
  lateral (select * from waitlist where sale_id = wanted limit 1) line,
  lateral (select passed, ${counts.free} as free from ${counters} where ${saleId} = wanted limit 1) counter`;

export function readLines(kind: SaleKind, all: Claim[]): Sql[] {
  const claims = all.filter(({ kind }) => kind === 'join' || kind === 'leave' || kind === 'serve');
  if (claims.length === 0) return [];
  const joins = claims.filter((claim) => claim.kind === 'join');
  const leaving = claims.flatMap((claim) => (claim.kind === 'leave' ? [claim.entryId] : []));
  return [
    sql`(select json_agg(found) from (
      select sale_id as "saleId", mode, ${AWAITS_DRAW} as "awaitsDraw", drawn_tickets - drawn_count as undrawn,
        greatest((select ticket from waitlist_entry where sale_id = wanted order by ticket desc limit 1),
          passed + drawn_tickets - drawn_count, drawn_tickets) as "lastTicket"
      from ${linesOf(kind, claims)}
    ) found) as lines`,
    sql`(select json_agg(json_build_array(sale_id, user_id, id)) from ${claimantsTable(joins)},
      lateral (select id from ${ownedRows(WAITING, sql`claim.sale_id`, sql`claim.user_id`)} own limit 1) own
    ) as joined`,
    sql`${rowsById(WAITING.holdings, ENTRY, leaving)} as leaving`,
  ];
}

/** Selects the first entries of the lines that are to be served, if there are any such claims. */
export function readNext(kind: SaleKind, claims: Claim[]): Sql | undefined {
  const serves = claims.filter((claim) => claim.kind === 'serve');
  if (serves.length === 0) return undefined;
  const shareOf = (most: number): Sql => sql`${Math.ceil(most / serves.length)}::int`;
  const [served, lookedAt] = [shareOf(MOST_SERVED), shareOf(MOST_LOOKED_AT)];
  return sql`select entry.* from ${linesOf(kind, serves)}, lateral (
      select ${ENTRY}, name, email, answers, rank
      from (select *, row_number() over () as n from (${entriesAfter(sql`passed`, lookedAt)}) ahead) ahead
      where ${AWAITS_DRAW} is false and (status = 'WAITING' or n = ${lookedAt})
      limit least(free::bigint + ${SPARE}, ${served})
    ) entry`;
}
