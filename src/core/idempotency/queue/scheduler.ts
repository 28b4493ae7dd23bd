import { lockedMessage } from '../../postgres/lock-timeout.js';
import { type Gate, MAX_WAIT_MS } from '../../protection/gate.js';
import { outsideRequests } from '../../support/async-context.js';
import type { Clock } from '../../support/clock.js';
import { deferred } from '../../support/waiting.js';
import { subjectOf } from '../locks.js';
import type { Settlement } from '../record-store.js';
import { type Arrival, isSettled, type Member, type Route, type Verdict } from './member.js';
import { type Planned, Planner } from './planner.js';
import { type Queue, Queues } from './queues.js';
import { next, type Obstacle, obstacleOf, type Running } from './state.js';

/** How often the queues are planned while any write waits. A lone claim on a free counter does not wait for it. */
const PLAN_EVERY_MS = 5;
const DROP_EVERY_MS = 100;
const MAX_REQUEUES = 8;

/**
 * Runs the queues. With a transaction for each write, a counter's row lock would be the limit, and every write
 * that waited for it would hold a connection. Here a transaction takes all the claims that came during the last
 * one, and a write that meets a lock goes back to a queue.
 */
export class Scheduler {
  readonly counts = { settled: 0, claims: 0 };
  readonly #queues = new Queues();
  readonly #planner: Planner;
  #arrivals = 0;
  #running = 0;
  #isPlanDue = false;
  #timer: NodeJS.Timeout | undefined;
  #droppedAtMs = -Infinity;

  constructor(
    private readonly gate: Pick<Gate, 'connectionsIn' | 'refuse'>,
    private readonly clock: Clock,
  ) {
    this.#planner = new Planner(this.#queues, gate);
  }

  /** Writes in a queue, and those that have joined one and have no answer yet. */
  get load(): { waiting: number; unanswered: number } {
    const { waiting } = this.#queues;
    return { waiting, unanswered: waiting + this.#running };
  }

  /** Whether the write's queue is full, or its counter has just refused a whole group. */
  willLikelyRefuse(arrival: Arrival): boolean {
    const queue = this.#queues.of(arrival);
    if (!this.#queues.hasRoom(queue, arrival)) return true;
    return arrival.locks.length === 1 && this.#planner.lockFree.peek(queue.name) === true;
  }

  join(
    { by, claim, locks, attempt, counted, span, urgent }: Arrival,
    onWait?: () => void,
  ): Promise<Settlement> {
    const settled = deferred<Settlement>();
    const position = this.#arrivals++ - (urgent ? Number.MAX_SAFE_INTEGER : 0);
    const deadlineMs = this.clock.monotonic() + MAX_WAIT_MS;
    const member = { by, claim, locks, attempt, counted, span, urgent, position, deadlineMs, settled };
    const queue =
      by.isTurn && locks.length === 0 ? this.#queues.aside(String(position)) : this.#queues.of(member);
    if (!this.#queues.hasRoom(queue, member)) return Promise.reject(this.#refusal(queue));
    this.#queues.add(queue, member);
    this.#planSoon();
    onWait?.();
    return settled.promise;
  }

  /** Refuses all who wait, as when Postgres is out of reach. */
  refuseAll(reason: string): void {
    this.#queues.drop(({ settled }) => (settled.reject(this.gate.refuse('write', reason)), true));
  }

  /** At the end of this tick of the event loop, so that all the claims that arrive in it go together. */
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
    for (const planned of this.#planner.plan(nowMs)) void this.#run(planned);
    clearTimeout(this.#timer);
    if (this.#queues.waiting > 0) this.#timer = setTimeout(() => this.#planSoon(), PLAN_EVERY_MS);
  }

  #dropLate(nowMs: number): void {
    this.#droppedAtMs = nowMs;
    this.#queues.drop(({ attempt, deadlineMs, settled }, queue) => {
      // A job comes round again by itself, and meanwhile has other counters to see to.
      const givesUp = nowMs > deadlineMs || (!attempt && queue.state.kind === 'stuck');
      if (givesUp) settled.reject(this.#refusal(queue));
      return givesUp;
    });
  }

  #refusal({ state }: Queue): Error {
    const obstacle = obstacleOf(state);
    return this.gate.refuse('write', obstacle && lockedMessage(obstacle.subject));
  }

  async #run(planned: Planned): Promise<void> {
    const { members, parts } = planned;
    const { by } = members[0]!;
    this.#running += members.length;
    const verdicts = await by.run(planned);
    this.#running -= members.length;

    const claims = by.isTurn ? 0 : verdicts.filter(isSettled).length;
    this.counts.claims += claims;
    if (claims > 0) this.counts.settled++;
    this.#planner.ended(planned);
    for (const { queue, members } of parts)
      this.#conclude(queue, members, verdicts.splice(0, members.length));
    if (this.#queues.waiting > 0) this.#planSoon();
  }

  #conclude(queue: Queue, members: Member[], verdicts: Verdict[]): void {
    let obstacle: Obstacle | undefined;
    // A job that finds nothing to do says nothing about what the counter has left for callers.
    let [neededLock, needsNone] = [false, !queue.lock];
    members.forEach((member, index) => {
      const verdict = verdicts[index]!;
      const met = this.#apply(verdict, member, queue);
      obstacle ??= met;
      if ('needsLock' in verdict && verdict.needsLock) neededLock = true;
      else if (verdict.kind === 'refused' && member.attempt) needsNone = true;
    });
    if (neededLock || needsNone) this.#planner.lockFree.set(queue.name, !neededLock);
    queue.state = next(queue.state as Running, obstacle, this.clock.monotonic());
    this.#queues.moveToBack(queue);
  }

  /** Answers the member, or puts it in a queue. Gives the lock that it met, if it stays in this queue. */
  #apply(verdict: Verdict, member: Member, queue: Queue): Obstacle | undefined {
    const queues = this.#queues;
    const { isTurn } = member.by;
    if (isSettled(verdict)) return void member.settled.resolve(verdict);
    switch (verdict.kind) {
      case 'failed':
        return void member.settled.reject(verdict.error);
      case 'again':
        return void (verdict.route ? this.#requeue(member, verdict.route) : queues.add(queue, member));
      case 'busy': {
        const lock = verdict.locks.find(({ name }) => name === queue.lock?.name) ?? verdict.locks[0]!;
        // A turn that has stepped aside stays there. Its place in the counter's queue would be ahead of every claim.
        const own = isTurn ? queue : queues.of(member);
        const to = lock === member.locks[0] ? own : queues.aside(lock.name, lock);
        queues.add(to, member);
        return to === queue ? { kind: 'named', subject: subjectOf(lock) } : undefined;
      }
      case 'blocked': {
        // The claims behind a claim will need the same row or table. Those behind a turn may not, so it steps aside.
        // Each try holds the counter, so turns that met the same lock share a queue, and only the first of them tries.
        const to = isTurn && !queue.isAside ? queues.aside(`${queue.name}: ${verdict.subject}`) : queue;
        queues.add(to, member);
        return to === queue
          ? { kind: verdict.isTable ? 'table' : 'unnamed', subject: verdict.subject }
          : undefined;
      }
    }
  }

  #requeue(member: Member, route: Route): void {
    const queue = this.#queues.of(Object.assign(member, route));
    member.requeues = (member.requeues ?? 0) + 1;
    if (member.requeues <= MAX_REQUEUES && this.#queues.hasRoom(queue, member))
      this.#queues.add(queue, member);
    else member.settled.reject(this.#refusal(queue));
  }
}
