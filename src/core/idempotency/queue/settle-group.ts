import sql, { empty, join, raw, type Sql } from 'sql-template-tag';
import { isUnavailable } from '../../errors.js';
import { BEGIN, type Database, type Trip, WAIT_BRIEFLY } from '../../postgres/database.js';
import { isSurelyRolledBack } from '../../postgres/faults.js';
import { LockTimeout } from '../../postgres/lock-timeout.js';
import type { Party } from '../../protection/gate.js';
import { type ScopedHandler, Requeue } from '../claim-handler.js';
import { inLockOrder, type Lock, locking, type Missing } from '../locks.js';
import type { Receipt } from '../record-store.js';
import { insertRecords, receiptsOf } from '../records.js';
import type { Member, Verdict } from './member.js';

/** Which locks a group waits for. It skips the others when they are busy, and `'none taken'` only reads. */
export type Waiting = 'none taken' | 'for none' | 'for the first' | 'for all';

/** Claims of one handler, each counter's in arrival order, no two with the same key. */
export interface Group {
  handler: ScopedHandler;
  members: readonly Member[];
  waiting: Waiting;
  party: Party;
}

interface Judgement {
  verdicts: Verdict[];
  write: () => Sql[];
}

/** Left to itself, Postgres plans a handler's statements for each group, which costs more than running them. */
const WITH_KEPT_PLANS = sql`${WAIT_BRIEFLY}, set_config('plan_cache_mode', 'force_generic_plan', true)`;

function settings({ handler }: Group): Sql {
  if (handler.oneCounter) return WAIT_BRIEFLY;
  return handler.settings ? sql`${WITH_KEPT_PLANS}, ${handler.settings}` : WITH_KEPT_PLANS;
}

const NOTHING_MISSING: Missing = new Map();

/** Gives a verdict for each member, and never rejects. */
export async function settleGroup(
  database: Database,
  group: Group,
  isLate: (member: Member) => boolean,
): Promise<Verdict[]> {
  const { members, party } = group;
  const counted = { statements: 0 };
  const progress = { lockAt: -1 };
  const spans = database.telemetry && members.flatMap(({ span }) => span ?? []);
  const mayRunAgain = (error: unknown): boolean =>
    isSurelyRolledBack(error) || !members.some(({ attempt }) => attempt?.isKeyless);
  try {
    return await database.inTrips(
      (send) => (group.waiting === 'none taken' ? refuse(send, group) : transact(send, group, progress)),
      { counted, party, tenant: group.handler.tenant, spans, mayRunAgain },
    );
  } catch (error) {
    if (error instanceof LockTimeout) {
      const ownLock = (error.cause as { statementsDone?: number }).statementsDone === progress.lockAt;
      return members.map(() => ({ kind: 'timed out', timeout: error, ownLock }));
    }
    if (members.length === 1 || isUnavailable(error)) return members.map(() => ({ kind: 'failed', error }));
    // One member may be the cause, and must not fail the others.
    const verdicts: Verdict[] = [];
    const middle = members.length >> 1;
    for (const half of [members.slice(0, middle), members.slice(middle)]) {
      verdicts.push(
        ...(half.every(isLate)
          ? half.map((): Verdict => ({ kind: 'failed', error: database.gate.refuse('write') }))
          : await settleGroup(database, { ...group, members: half }, isLate)),
      );
    }
    return verdicts;
  } finally {
    for (const member of members) member.counted.statements += counted.statements;
  }
}

const needsLock = (verdict: Verdict): boolean => 'needsLock' in verdict && verdict.needsLock === true;

/** One trip and no lock. Its refusals stand only if nobody in the group needs the lock. */
async function refuse(send: Trip, group: Group): Promise<Verdict[]> {
  const { verdicts } = judge(group, await send([settings(group), reading(group)]), NOTHING_MISSING);
  if (!verdicts.some(needsLock)) return verdicts;
  return verdicts.map((verdict) => {
    if (needsLock(verdict)) return { kind: 'needs lock' };
    return verdict.kind === 'refused' ? { kind: 'undecided' } : verdict;
  });
}

/** Two round trips, whatever the size of the group: begin, lock and read, then write and commit. */
async function transact(send: Trip, group: Group, progress: { lockAt: number }): Promise<Verdict[]> {
  const { members, waiting } = group;
  const byName = new Map<string, Lock>();
  for (const member of members) for (const lock of member.locks) byName.set(lock.name, lock);
  const locks = [...byName.values()].sort(inLockOrder);
  const lock = locking(locks, waiting === 'for all' ? locks.length : waiting === 'for the first' ? 1 : 0);

  const lockAndJudge = async (before: (Sql | string)[]): Promise<Judgement & { missing: Missing }> => {
    progress.lockAt = before.length;
    // Two statements: one that waits for a lock still reads other rows as they were when it began.
    const trip = await send([...before, lock.statement, reading(group)]);
    progress.lockAt = -1;
    const missing = lock.missing(trip.at(-2)!);
    return { ...judge(group, trip, missing), missing };
  };
  const first = await lockAndJudge([BEGIN, settings(group)]);
  // A row that was inserted between the two statements has been read, but not locked.
  const wonWithoutLock = ({ locks }: Member, index: number): boolean =>
    first.verdicts[index]!.kind === 'made' && locks.some(({ name }) => first.missing.has(name));
  const { verdicts, write } =
    first.missing.size > 0 && members.some(wonWithoutLock) ? await lockAndJudge([]) : first;

  if (!verdicts.some(({ kind }) => kind === 'made')) {
    await send(['rollback']);
    return verdicts;
  }
  const records = verdicts.flatMap((verdict, index) => {
    const { attempt } = members[index]!;
    return verdict.kind === 'made' && attempt && !attempt.isKeyless
      ? [{ attempt, result: verdict.result }]
      : [];
  });
  const writes = write().map((part, index) => sql`${raw(`write_${index}`)} as (${part})`);
  await send([
    sql`${writes.length > 0 ? sql`with ${join(writes)}` : empty} ${insertRecords(records)}`,
    'commit',
  ]);
  return verdicts;
}

/**
 * The counters and the records come from one statement, and so from one snapshot. Read apart, a retry could
 * see no record and then no place left, and be refused the very place that its original took.
 */
function reading({ handler, members, waiting }: Group): Sql {
  const read = handler.read(
    members.map(({ claim }) => claim),
    waiting !== 'none taken',
  );
  return sql`select (select to_json(state.*) from (${read}) state) as state,
    ${receiptsOf(members.map(({ attempt }) => attempt))} as receipts`;
}

/** Takes the rows of a trip that ended with `reading`. */
function judge({ handler, members }: Group, trip: object[][], missing: Missing): Judgement {
  const { state, receipts } = trip.at(-1)![0] as { state: unknown; receipts: (Receipt | null)[] };
  const claims: unknown[] = [];
  const known = members.map(({ locks, claim }, index): Verdict | undefined => {
    const receipt = receipts[index];
    if (receipt) return { kind: 'found', receipt };
    const busy = missing.size > 0 && locks.filter(({ name }) => missing.get(name) === 'busy');
    if (busy && busy.length > 0) return { kind: 'skipped', busy };
    claims.push(claim);
    return undefined;
  });
  const decision = handler.decide(state, claims, handler.isRefusal);
  const { results } = decision;
  if (results.length !== claims.length) {
    throw new TypeError(`${handler.name}.decide must give ${claims.length} results, got ${results.length}.`);
  }
  let next = 0;
  const verdicts = known.map((verdict): Verdict => {
    if (verdict) return verdict;
    const result = results[next++];
    if (result instanceof Requeue) return { kind: 'requeued', claim: result.claim };
    if (result instanceof Error) return { kind: 'failed', error: result };
    return handler.isRefusal(result)
      ? { kind: 'refused', result, needsLock: handler.needsLock?.(result) }
      : { kind: 'made', result, needsLock: true };
  });
  return { verdicts, write: () => decision.write() };
}
