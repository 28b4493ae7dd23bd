// The line's parts of a group's two statements. A group with no claim on a line has none of them.
import { join, raw, type Sql, sql } from '../../core/index.js';
import { answersJson } from '../questions/answers.js';
import { distinct } from '../shared/counters.js';
import type { SaleState } from '../shared/rules.js';
import { standingRows } from '../shared/standing.js';
import type { LineClaim, LineTally } from './claims.js';
import { awaitsDrawSql } from './draw.js';
import { ANY, entriesAfter } from './places.js';

/** Claims wait while lines are served, so a transaction stays short. Its lines share this many turns. */
const MOST_SERVED = 600;
/** Read beyond what is free, for those who are skipped. */
const SPARE = 50;
/** They also share this many places to look at, however many people have left. */
const MOST_LOOKED_AT = 1000;

const NOTHING = raw('');
const WAITING = { table: 'waitlist_entry', sale: 'sale_id', condition: sql`status = 'WAITING'` };

export interface CounterTable {
  table: string;
  by: string;
  /** The column with what is free. */
  free: string;
}

export interface Asker {
  saleId: string | null;
  userId: string;
}

export interface LineReading {
  /** Goes before the `select`. */
  with: Sql;
  /** Follows its last column, and gives a `LineState`. */
  columns: Sql;
  /** The table `claim (sale_id, user_id)`: the askers, those who join, and those who are next. */
  askers: Sql;
}

const pairs = (askers: Asker[]): Sql =>
  sql`unnest(${askers.map(({ saleId }) => saleId)}::uuid[], ${askers.map(({ userId }) => userId)}::text[])`;

export function readLines(claims: LineClaim[], askers: Asker[], counter: CounterTable): LineReading {
  const joins = claims.filter((claim) => claim.kind === 'join');
  const leaves = claims.filter((claim) => claim.kind === 'leave');
  const serves = claims.filter((claim) => claim.kind === 'serve');
  const asked = sql`${pairs(joins.length > 0 ? [...askers, ...joins] : askers)} as claim (sale_id, user_id)`;
  if (claims.length === 0) return { with: NOTHING, columns: NOTHING, askers: asked };

  const columns = [
    sql`(select json_agg(found) from (
      select sale_id as "saleId", mode, ${awaitsDrawSql} as "awaitsDraw", drawn_tickets - drawn_count as undrawn,
        greatest((select ticket from waitlist_entry where sale_id = wanted order by ticket desc limit 1), passed + drawn_tickets - drawn_count, drawn_tickets) as "lastTicket"
      from unnest(${saleIdsOf(claims)}::uuid[]) as claim (wanted),
      lateral (select * from waitlist where sale_id = wanted limit 1) line, ${counterOf(counter)}
    ) found) as lines`,
    sql`(select json_agg(json_build_array(sale_id, user_id, id)) from ${pairs(joins)} as claim (sale_id, user_id),
      lateral (select id from ${standingRows(WAITING, sql`claim.sale_id`, sql`claim.user_id`)} own limit 1) own
    ) as joined`,
    sql`(select json_agg(found) from unnest(${leaves.map(({ id }) => id)}::uuid[]) as claim (id),
      lateral (select id, sale_id as "saleId", user_id as "userId", status from waitlist_entry where id = claim.id limit 1) found
    ) as leaving`,
  ];
  if (serves.length === 0) return { with: NOTHING, columns: sql`, ${join(columns)}`, askers: asked };

  const shareOf = (most: number): Sql => sql`${Math.ceil(most / serves.length)}::int`;
  const [served, lookedAt] = [shareOf(MOST_SERVED), shareOf(MOST_LOOKED_AT)];
  return {
    with: sql`with next as materialized (
      select id, entry.sale_id as "saleId", user_id as "userId", status, name, email, answers, place
      from unnest(${saleIdsOf(serves)}::uuid[]) as claim (wanted), ${counterOf(counter)},
      lateral (select * from waitlist where sale_id = wanted and not ${awaitsDrawSql} limit 1) line,
      lateral (
        select * from (select *, row_number() over () as n from (${entriesAfter(sql`passed`, ANY, lookedAt)}) ahead) ahead
        where status = 'WAITING' or n = ${lookedAt} limit least(free::bigint + ${SPARE}, ${served})
      ) entry
    )`,
    columns: sql`, ${join(columns)}, (select json_agg(next order by place) from next) as next`,
    askers: sql`(select * from ${asked} union all select "saleId", "userId" from next) as claim`,
  };
}

const saleIdsOf = (claims: LineClaim[]): unknown[] => distinct(claims.map(({ saleId }) => saleId));

const counterOf = ({ table, by, free }: CounterTable): Sql =>
  raw(`lateral (select passed, ${free} as free from ${table} where ${by} = wanted limit 1) counter`);

type Tally = Pick<LineTally<SaleState>, 'made' | 'ended' | 'changes'>;

/** For the update of a counter's row, which one statement may change only once: `to_waiting` and `to_passed`. */
export const lineChanges = ({ changes }: Tally, saleIds: string[]): Sql =>
  sql`${saleIds.map((id) => changes.get(id)?.waiting ?? 0)}::int[], ${saleIds.map((id) => changes.get(id)?.passed ?? 0)}::int[]`;

export const setLineCounts = sql`waiting = waiting + to_waiting, passed = greatest(passed, to_passed)`;

export function writeLines({ made, ended }: Tally): Sql[] {
  const parts: Sql[] = [];
  if (made.length > 0) {
    parts.push(sql`insert into waitlist_entry (id, sale_id, user_id, ticket, early, name, email, answers)
      select id, sale_id, user_id, ticket, early, name, email, coalesce(answers, '[]') from unnest(
        ${made.map(({ id }) => id)}::uuid[],
        ${made.map(({ saleId }) => saleId)}::uuid[],
        ${made.map(({ userId }) => userId)}::text[],
        ${made.map(({ ticket }) => ticket)}::int[],
        ${made.map(({ early }) => early)}::boolean[],
        ${made.map(({ name }) => name)}::text[],
        ${made.map(({ email }) => email)}::text[],
        ${made.map(answersJson)}::jsonb[]
      ) as claim (id, sale_id, user_id, ticket, early, name, email, answers)`);
  }
  if (ended.size > 0) {
    const [ids, endings] = [[...ended.keys()], [...ended.values()]];
    parts.push(sql`update waitlist_entry
      set status = to_status, registration_id = to_registration, order_id = to_order, left_after_opening = is_in_draw
      from unnest(
        ${ids}::uuid[],
        ${endings.map(({ status }) => status)}::text[],
        ${endings.map(({ registrationId }) => registrationId)}::uuid[],
        ${endings.map(({ orderId }) => orderId)}::uuid[],
        ${endings.map(({ leftAfterOpening }) => leftAfterOpening ?? false)}::boolean[]
      ) as ended (entry_id, to_status, to_registration, to_order, is_in_draw)
      where id = entry_id and id = any(${ids}::uuid[])`);
  }
  return parts;
}
