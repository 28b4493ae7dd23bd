import { defineLock, type ClaimHandler, type Sql, sql } from '../../core/index.js';
import { answersJson } from '../questions/answers.js';
import { seriesLock } from '../series/lock.js';
import { distinct } from '../shared/counters.js';
import { isClosed } from '../shared/sale.js';
import { noteScopes, rescoped, scoping } from '../shared/scopes.js';
import { BY_INDEX_ORDER } from '../shared/standing.js';
import { entryLock } from '../waitlists/lock.js';
import { lineChanges, setLineCounts, writeLines } from '../waitlists/statements.js';
import { activityIdsOf, type SeatsClaim, type SeatsResult, type SeatsState, SeatsTally } from './claims.js';
import { readSeats } from './read-seats.js';
import { seatsLock } from './seats.js';

const registrationLock = defineLock({ table: 'registration', by: 'id', key: 'uuid', rank: 1 });

export const scoped = scoping(activityIdsOf);

/** Sign-ups, cancellations, swaps, and the lines for activities. */
export const seatsHandler: ClaimHandler<SeatsClaim, SeatsState, SeatsResult> = {
  name: 'seats',
  settings: BY_INDEX_ORDER,

  locks(claim) {
    const locks = distinct(activityIdsOf(claim)).map(seatsLock);
    if (locks.length === 0 || (claim.kind === 'swap' && !claim.fromActivityId)) return [];
    if (claim.scopeIds) locks.push(...claim.scopeIds.map(seriesLock));
    if ('id' in claim) locks.push((claim.kind === 'leave' ? entryLock : registrationLock)(claim.id!));
    return locks;
  },

  read: readSeats,

  decide(state, claims) {
    noteScopes(state.activities);
    const tally = new SeatsTally(state);
    return {
      results: claims.map((claim) => rescoped(tally.judge(claim), scoped)),
      write: () => write(tally),
    };
  },

  needsLock: isClosed,
};

function write({ changes, made, cancelled, line }: SeatsTally): Sql[] {
  const ids = distinct([...changes.keys(), ...line.changes.keys()]);
  const parts = [
    sql`update activity_seats set remaining = remaining + change, ${setLineCounts}
      from unnest(${ids}::uuid[], ${ids.map((id) => changes.get(id) ?? 0)}::int[], ${lineChanges(line, ids)})
        as changed (id, change, to_waiting, to_passed)
      where activity_id = id and (change <> 0 or to_waiting <> 0 or to_passed > passed)`,
    ...writeLines(line),
  ];
  if (made.length > 0) {
    parts.push(sql`insert into registration (id, activity_id, user_id, name, email, answers)
      select id, activity_id, user_id, name, email, coalesce(answers, '[]') from unnest(
        ${made.map(({ id }) => id)}::uuid[],
        ${made.map(({ activityId }) => activityId)}::uuid[],
        ${made.map(({ userId }) => userId)}::text[],
        ${made.map(({ name }) => name)}::text[],
        ${made.map(({ email }) => email)}::text[],
        ${made.map(answersJson)}::jsonb[]
      ) as claim (id, activity_id, user_id, name, email, answers)`);
  }
  if (cancelled.size > 0) {
    parts.push(sql`update registration set status = 'CANCELLED', cancelled_at = clock_timestamp()
      where id = any(${[...cancelled]}::uuid[])`);
  }
  return parts;
}
