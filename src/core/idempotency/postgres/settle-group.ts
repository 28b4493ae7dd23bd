import sql, { empty, join, raw, type Sql } from 'sql-template-tag';
import { isUnavailable } from '../../errors.js';
import { BEGIN, type Database, type Trip, WAIT_BRIEFLY } from '../../postgres/database.js';
import { isSurelyRolledBack } from '../../postgres/faults.js';
import { LockTimeout } from '../../postgres/lock-timeout.js';
import type { Tenant } from '../../postgres/tenant.js';
import type { Clock } from '../../support/clock.js';
import { type AnyClaimHandler, Requeue } from '../claim-handler.js';
import type { IsRefusal } from '../command.js';
import { inLockOrder, type Lock, locking, type Missing } from '../locks.js';
import { type Dispatch, isSettled, type Member, type Route, type Verdict } from '../queue/member.js';
import { asRetry, identityOf, type Receipt } from '../record-store.js';
import { insertRecords, receiptsOf } from '../records.js';

/** A handler within one tenant, and what its groups are run with. */
export interface Settler {
  database: Database;
  clock: Clock;
  tenant: Tenant;
  handler: AnyClaimHandler;
  isRefusal: IsRefusal;
  route(claim: unknown): Route;
}

/** Claims of one handler, each counter's in arrival order, no two with the same key. */
type Group = Settler & Dispatch;

interface Judgement {
  verdicts: Verdict[];
  write: () => Sql[];
}

/** Left to itself, Postgres plans a handler's statements for each group, which costs more than running them. */
const WITH_KEPT_PLANS = sql`${WAIT_BRIEFLY}, set_config('plan_cache_mode', 'force_generic_plan', true)`;

const settings = ({ handler }: Group): Sql =>
  handler.settings ? sql`${WITH_KEPT_PLANS}, ${handler.settings}` : WITH_KEPT_PLANS;

const NOTHING_MISSING: Missing = new Map();
const AGAIN: Verdict = { kind: 'again' };

/** Gives a verdict for each member, and never rejects. Of members with one key, only the first is judged. */
export async function settleGroup(settler: Settler, { members, party, mode }: Dispatch): Promise<Verdict[]> {
  const originals: Member[] = [];
  const byKey = new Map<unknown, number>();
  const indexes = members.map((member) => {
    const key = member.attempt ? identityOf(member.attempt) : member;
    if (!byKey.has(key)) byKey.set(key, originals.push(member) - 1);
    return byKey.get(key)!;
  });
  const verdicts = await settleDistinct({ ...settler, members: originals, party, mode });
  return members.map((member, at): Verdict => {
    const [original, verdict] = [originals[indexes[at]!]!, verdicts[indexes[at]!]!];
    if (member === original) return verdict;
    member.counted.statements = original.counted.statements;
    // With other arguments, its fate depends on whether the original uses the key.
    if (member.attempt!.fingerprint !== original.attempt!.fingerprint) return AGAIN;
    if (isSettled(verdict)) return asRetry(member.attempt!, verdict);
    return verdict.kind === 'failed' ? verdict : AGAIN;
  });
}

async function settleDistinct(group: Group): Promise<Verdict[]> {
  const { database, members, party, tenant, mode } = group;
  const counted = { statements: 0 };
  const progress = { lockAt: -1 };
  const spans = database.telemetry && members.flatMap(({ span }) => span ?? []);
  const mayRunAgain = (error: unknown): boolean =>
    isSurelyRolledBack(error) || !members.some(({ attempt }) => attempt?.isKeyless);
  try {
    return await database.inTrips(
      (send) => (mode === 'lock-free' ? refuse(send, group) : transact(send, group, progress)),
      { counted, party, tenant, spans, mayRunAgain },
    );
  } catch (error) {
    if (error instanceof LockTimeout) return members.map(timedOut(error, group, progress.lockAt));
    if (members.length === 1 || isUnavailable(error)) return members.map(() => ({ kind: 'failed', error }));
    // One member may be the cause, and must not fail the others. The queue refuses those that are past their time.
    const verdicts: Verdict[] = [];
    const middle = members.length >> 1;
    for (const half of [members.slice(0, middle), members.slice(middle)]) {
      const isLate = half.every(({ deadlineMs }) => group.clock.monotonic() > deadlineMs);
      verdicts.push(...(isLate ? half.map(() => AGAIN) : await settleDistinct({ ...group, members: half })));
    }
    return verdicts;
  } finally {
    for (const member of members) member.counted.statements += counted.statements;
  }
}

/** `lockAt` is the place, in its round trip, of the statement that takes the named locks. */
function timedOut(timeout: LockTimeout, { mode }: Group, lockAt: number): (member: Member) => Verdict {
  const { subject, tables, isOnTable } = timeout;
  const waited =
    mode !== 'skip busy' && (timeout.cause as { statementsDone?: number }).statementsDone === lockAt;
  return ({ locks }) =>
    waited && locks.length > 0 && !locks.some(({ of }) => tables.includes(of.table))
      ? { kind: 'busy', locks }
      : { kind: 'blocked', subject, isTable: isOnTable || mode === 'lock-free' };
}

/** One trip and no lock. Its refusals stand only if no claim in the group needs the lock, and so may change them. */
async function refuse(send: Trip, group: Group): Promise<Verdict[]> {
  const { verdicts } = judge(group, await send([settings(group), reading(group)]), NOTHING_MISSING);
  if (!verdicts.some((verdict) => isSettled(verdict) && verdict.needsLock)) return verdicts;
  return verdicts.map((verdict) =>
    isSettled(verdict) && verdict.kind !== 'found'
      ? { kind: 'again', needsLock: verdict.needsLock }
      : verdict,
  );
}

/** Two round trips, whatever the size of the group: begin, lock and read, then write and commit. */
async function transact(send: Trip, group: Group, progress: { lockAt: number }): Promise<Verdict[]> {
  const { members, mode } = group;
  const byName = new Map<string, Lock>();
  for (const member of members) for (const lock of member.locks) byName.set(lock.name, lock);
  const locks = [...byName.values()].sort(inLockOrder);
  const lock = locking(locks, mode === 'wait for all' ? locks.length : mode === 'wait for first' ? 1 : 0);

  const lockAndJudge = async (before: (Sql | string)[]): Promise<Judgement & { missing: Missing }> => {
    progress.lockAt = before.length;
    // These are two statements, because one that has waited for a lock still reads other rows as they were before.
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
function reading({ handler, members, mode }: Group): Sql {
  const claims = members.map(({ claim }) => claim);
  return sql`select (select to_json(state.*) from (${handler.read(claims, mode !== 'lock-free')}) state) as state,
    ${receiptsOf(members.map(({ attempt }) => attempt))} as receipts`;
}

/** Takes the rows of a trip that ended with `reading`. */
function judge(group: Group, trip: object[][], missing: Missing): Judgement {
  const { handler, members } = group;
  const { state, receipts } = trip.at(-1)![0] as { state: unknown; receipts: (Receipt | null)[] };
  const claims: unknown[] = [];
  const known = members.map(({ locks, claim }, index): Verdict | undefined => {
    const receipt = receipts[index];
    if (receipt) return { kind: 'found', receipt };
    const busy = missing.size > 0 && locks.filter(({ name }) => missing.get(name) === 'busy');
    if (busy && busy.length > 0) return { kind: 'busy', locks: busy };
    claims.push(claim);
    return undefined;
  });
  const decision = handler.decide(state, claims);
  const { results } = decision;
  if (results.length !== claims.length) {
    throw new TypeError(`${handler.name}.decide must give ${claims.length} results, got ${results.length}.`);
  }
  let next = 0;
  const verdicts = known.map((verdict): Verdict => {
    if (verdict) return verdict;
    const result = results[next++];
    if (result instanceof Requeue) return { kind: 'again', route: group.route(result.claim) };
    if (result instanceof Error) return { kind: 'failed', error: result };
    return group.isRefusal(result)
      ? { kind: 'refused', result, needsLock: handler.needsLock?.(result) }
      : { kind: 'made', result, needsLock: true };
  });
  return { verdicts, write: () => decision.write() };
}
