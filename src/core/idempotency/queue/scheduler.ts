import type { Database, StatementCount } from '../../postgres/database.js';
import { lockedMessage } from '../../postgres/lock-timeout.js';
import { MAX_WAIT_MS } from '../../protection/gate.js';
import { outsideRequests } from '../../support/async-context.js';
import type { Clock } from '../../support/clock.js';
import type { Span } from '../../support/telemetry.js';
import { deferred } from '../../support/waiting.js';
import type { ScopedHandler } from '../claim-handler.js';
import { inLockOrder, type Lock, subjectOf } from '../locks.js';
import { type Attempt, identityOf, type Settlement } from '../record-store.js';
import { answer, fail, isAlone, type Member, type Verdict } from './member.js';
import { type Batch, isStuck, Planner } from './planner.js';
import { type Queue, Queues } from './queues.js';
import { settleGroup } from './settle-group.js';

/** While anyone waits. A lone claim on a free counter does not depend on it. */
const TICK_MS = 5;
const DROP_EVERY_MS = 100;
const MAX_REQUEUES = 8;

export interface Arrival {
  by: Member['by'];
  claim?: unknown;
  locks: Lock[];
  attempt?: Attempt;
  counted: StatementCount;
  span?: Span;
  urgent?: boolean;
  onWait?: () => void;
}

const sorted = (locks: Lock[]): Lock[] => (locks.length > 1 ? locks.toSorted(inLockOrder) : locks);

/** Gives a member its claim, and with that its handler and its locks. */
function direct(member: Member, claim: unknown): void {
  const asked = member.by as ScopedHandler;
  const by = asked.handOver?.(claim) ?? asked;
  Object.assign(member, { by, claim, locks: sorted(by.locks(claim)) });
}

/**
 * Runs the queues. With a transaction for each write, a counter's row lock would be the limit, and all who
 * waited for it would hold connections. Here each transaction takes all who came during the last one, and a
 * write that meets a lock goes back to its queue. A lone claim is a group of one, and waits for no timer.
 */
export class Scheduler {
  readonly counts = { settled: 0, claims: 0 };
  readonly #queues = new Queues();
  readonly #planner: Planner;
  #running = 0;
  #isPlanDue = false;
  #isTickDue = false;
  #droppedAtMs = -Infinity;
  #asides = 0;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {
    this.#planner = new Planner(this.#queues, database.gate);
  }

  /** Writes in a queue, and those that have joined one and have no answer yet. */
  get load(): { waiting: number; unanswered: number } {
    const { waiting } = this.#queues;
    return { waiting, unanswered: waiting + this.#running };
  }

  willLikelyRefuse(locks: Lock[]): boolean {
    const [first] = sorted(locks);
    if (!first) return false;
    return this.#queues.isFull(first) || (locks.length === 1 && this.#planner.exhausted.has(first.name));
  }

  join({ by, claim, locks, attempt, counted, span, urgent = false, onWait }: Arrival): Promise<Settlement> {
    const settled = deferred<Settlement>();
    const joinedAt = this.clock.monotonic();
    const member = {
      by,
      claim,
      locks: sorted(locks),
      attempt,
      counted,
      span,
      urgent,
      joinedAt,
      settled,
      requeues: 0,
    };
    if (!isAlone(by) && by.handOver) direct(member, claim);
    const queue = this.#queues.of(member);
    if (!this.#queues.hasRoom(queue, member)) return Promise.reject(this.#refusal(member, queue));
    this.#queues.add(queue, member);
    this.#planSoon();
    onWait?.();
    return settled.promise;
  }

  /** Refuses all who wait, as when Postgres is out of reach. */
  refuseAll(reason: string): void {
    this.#queues.drop((member) => (fail(member, this.database.gate.refuse('write', reason)), true));
  }

  /** At the end of the turn, so that all who arrive in it go together. */
  #planSoon(): void {
    if (this.#isPlanDue) return;
    this.#isPlanDue = true;
    // A group serves many requests, so it must not see the AsyncLocalStorage of the one that came first.
    outsideRequests(() => setImmediate(() => this.#plan()));
  }

  #plan(): void {
    this.#isPlanDue = false;
    const nowMs = this.clock.monotonic();
    if (nowMs - this.#droppedAtMs >= DROP_EVERY_MS) this.#dropLate(nowMs);
    for (const batch of this.#planner.plan(nowMs)) void this.#run(batch);
    if (this.#queues.waiting === 0 || this.#isTickDue) return;
    this.#isTickDue = true;
    setTimeout(() => {
      this.#isTickDue = false;
      this.#planSoon();
    }, TICK_MS);
  }

  #dropLate(nowMs: number): void {
    this.#droppedAtMs = nowMs;
    this.#queues.drop((member, queue) => {
      // Background work comes round again by itself, and meanwhile has other counters to see to.
      const givesUp =
        nowMs - member.joinedAt > MAX_WAIT_MS ||
        (!member.attempt && (isStuck(queue) || this.#planner.trackOf(queue, member).blocked !== undefined));
      if (givesUp) fail(member, this.#refusal(member, queue));
      return givesUp;
    });
  }

  #refusal(member: Member, queue: Queue): Error {
    const blocked = this.#planner.trackOf(queue, member).blocked ?? queue.blocked;
    return this.database.gate.refuse('write', blocked && lockedMessage(blocked.subject));
  }

  async #run(batch: Batch): Promise<void> {
    const { parts, party, waiting } = batch;
    const { by, locks } = parts[0]!.members[0]!;
    const { members, postponed } = withoutDuplicates(parts.flatMap((part) => part.members));
    this.#running += batch.size;
    const isLate = ({ joinedAt }: Member): boolean => this.clock.monotonic() - joinedAt > MAX_WAIT_MS;
    const verdicts = isAlone(by)
      ? [await by.runAlone(locks, party)]
      : await settleGroup(this.database, { handler: by, members, waiting, party }, isLate);
    this.#running -= batch.size;

    const verdictOf = new Map(members.map((member, index) => [member, verdicts[index]!]));
    for (const member of postponed) verdictOf.set(member, { kind: 'undecided' });
    const answered = this.counts.claims;
    batch.track.blocked = undefined;
    for (const { queue, members } of parts) this.#conclude(batch, queue, members, verdictOf);
    if (this.counts.claims > answered) this.counts.settled++;
    this.#planner.ended(batch);
    if (this.#queues.waiting > 0) this.#planSoon();
  }

  /** Answers or moves each member, and notes what the try has shown about its queue. */
  #conclude(batch: Batch, queue: Queue, members: Member[], verdictOf: Map<Member, Verdict>): void {
    const staying: Member[] = [];
    const wasBlocked = queue.blocked;
    queue.blocked = undefined;
    queue.needsLock = false;
    let [neededLock, refused] = [false, false];
    for (const member of members) {
      const verdict = verdictOf.get(member);
      // A twin has no verdict of its own.
      if (!verdict) continue;
      if (verdict.kind === 'made' || verdict.kind === 'refused' || verdict.kind === 'found') {
        answer(member, verdict);
        if (isAlone(member.by)) continue;
        this.counts.claims++;
        neededLock ||= verdict.needsLock === true;
        refused ||= verdict.kind === 'refused' && member.attempt !== undefined;
      } else if (verdict.kind === 'failed') fail(member, verdict.error);
      else if (verdict.kind === 'requeued') this.#requeue(member, verdict.claim);
      else if (verdict.kind === 'needs lock') {
        neededLock = queue.needsLock = true;
        staying.push(member);
      } else if (verdict.kind === 'undecided' || this.#staysBlocked(batch, queue, member, verdict)) {
        staying.push(member);
        // Or it would be read without the lock between every two tries at it.
        queue.needsLock ||= verdict.kind !== 'undecided' && batch.track.takesLocks;
      }
    }
    if (neededLock) this.#planner.exhausted.delete(queue.name);
    else if (refused) this.#planner.exhausted.set(queue.name, true);
    const { blocked } = queue as Pick<Queue, 'blocked'>;
    if (blocked && wasBlocked) blocked.sinceMs = wasBlocked.sinceMs;
    this.#queues.putBack(queue, staying);
    queue.isRunning = false;
    this.#queues.update(queue);
  }

  /** Notes the lock that a member met. If that is not its queue's, the member steps aside, and this is false. */
  #staysBlocked(
    { track, waiting }: Batch,
    queue: Queue,
    member: Member,
    verdict: Verdict & { kind: 'skipped' | 'timed out' },
  ): boolean {
    const lastMs = this.clock.monotonic();
    const block = (blocked: Queue, subject: string, spoilsGroups = false): boolean => {
      blocked.isContended = true;
      blocked.blocked ??= { subject, sinceMs: lastMs, lastMs, spoilsGroups };
      if (blocked !== queue) this.#queues.add(blocked, member);
      return blocked === queue;
    };
    if (verdict.kind === 'skipped') {
      const own = verdict.busy.find(({ name }) => name === queue.lock?.name);
      const lock = own ?? verdict.busy[0]!;
      if (own) return block(queue, subjectOf(lock));
      // One that stepped aside and now lacks only its first lock goes home, where that is waited for in turn.
      const isFirst = lock === member.locks[0];
      return block(isFirst ? this.#queues.of(member) : this.#queues.aside(lock.name, lock), subjectOf(lock));
    }

    const { timeout, ownLock } = verdict;
    const { lock } = queue;
    const onRow = ownLock && lock && waiting !== 'for none' && !timeout.tables.includes(lock.of.table);
    const subject = onRow ? subjectOf(lock) : timeout.subject;
    if (isAlone(member.by)) {
      const stays = queue.isAside || (ownLock && member.locks.length === 1);
      return block(stays ? queue : this.#queues.aside(String(this.#asides++), member.locks[0]), subject);
    }
    // A row that no claim named, such as a counter's parent, cannot be skipped: whoever shares a try fails too.
    if (onRow || (!timeout.isOnTable && track.takesLocks)) return block(queue, subject, !onRow);
    track.blocked = { subject, lastMs };
    return true;
  }

  #requeue(member: Member, claim: unknown): void {
    try {
      if (++member.requeues > MAX_REQUEUES) throw this.database.gate.refuse('write');
      direct(member, claim);
      const queue = this.#queues.of(member);
      if (!this.#queues.hasRoom(queue, member)) throw this.#refusal(member, queue);
      this.#queues.addInOrder(queue, member);
    } catch (error) {
      fail(member, error);
    }
  }
}

/** Makes twins of those with the same key and arguments. */
function withoutDuplicates(all: Member[]): { members: Member[]; postponed: Member[] } {
  const byKey = new Map<string, Member>();
  const [members, postponed]: [Member[], Member[]] = [[], []];
  for (const member of all) {
    const identity = member.attempt && identityOf(member.attempt);
    const first = identity ? byKey.get(identity) : undefined;
    if (!first) {
      if (identity) byKey.set(identity, member);
      members.push(member);
    } else if (first.attempt!.fingerprint === member.attempt!.fingerprint) (first.twins ??= []).push(member);
    // The same key with other arguments: its fate depends on whether the first one uses the key.
    else postponed.push(member);
  }
  return { members, postponed };
}
