import { LRUCache } from 'lru-cache';
import type { Gate, Party } from '../../protection/gate.js';
import type { Dispatch, Member } from './member.js';
import type { Queue, Queues } from './queues.js';

const MAX_OF_COUNTER = 500;
const MAX_OF_GROUP = 1000;
/** Claims gather behind their handler's transaction for this long. Past that it may be hung, and another begins. */
const GATHER_MS = 20;

// Each has its own few connections, so that any number of stuck locks cannot delay a counter that is only busy.
const WAITING: Party = { name: 'waiting for a lock', share: 'under half' };
const STUCK: Party = { name: 'stuck on a lock', share: 'under half' };

export interface Planned extends Dispatch {
  beganAtMs: number;
  /** The queue that each run of `members` came from. */
  parts: { queue: Queue; members: Member[] }[];
}

/** Decides which queues get a transaction, which of them share one, and which locks that waits for. */
export class Planner {
  /** By queue: whether its last group needed no lock. It only chooses which statement is tried first. */
  readonly lockFree = new LRUCache<string, boolean>({ max: 10_000 });
  readonly #running: Planned[] = [];
  /** The transactions of this call of `plan`, which more queues can still join. */
  #open: Planned[] = [];
  #nowMs = 0;

  constructor(
    private readonly queues: Queues,
    private readonly gate: Pick<Gate, 'connectionsIn'>,
  ) {}

  /** Takes the members of these transactions out of their queues. Each must be given to `ended`. */
  plan(nowMs: number): Planned[] {
    [this.#open, this.#nowMs] = [[], nowMs];
    for (const queue of this.queues.byName.values()) this.#move(queue);
    return this.#open;
  }

  ended(planned: Planned): void {
    this.#running.splice(this.#running.indexOf(planned), 1);
  }

  #move(queue: Queue): void {
    const { state, members, isAside } = queue;
    if (state.kind === 'running') return;
    if (state.kind === 'ready') return this.#share(queue, 0, MAX_OF_COUNTER);
    const { kind } = state.obstacle;
    const canShare = kind !== 'unnamed' && !members[0]!.by.isTurn;
    if (state.kind === 'waiting') {
      if (!this.#waitAlone(queue, WAITING) && canShare) this.#share(queue, 0, MAX_OF_COUNTER);
      return;
    }
    if (this.#nowMs >= state.retryAtMs) {
      // One try at a table serves all its queues. Claims that stepped aside would hold their counters as they waited.
      const mustShare = canShare && (kind === 'table' || isAside);
      if (mustShare || (!this.#waitAlone(queue, STUCK) && canShare)) this.#share(queue, 0, 1);
    }
    // Those behind a stuck turn have met the same lock, as have all behind a named one.
    if (kind === 'named' || state.by.isTurn) return;
    const other = members.findIndex(({ by }) => by !== state.by);
    if (queue.state === state && other >= 0) this.#share(queue, other, MAX_OF_COUNTER);
  }

  /** Puts members into their runner's next transaction, with those of other queues, if that can begin now. */
  #share(queue: Queue, from: number, most: number): void {
    const { by } = queue.members[from]!;
    const isReady = queue.state.kind === 'ready' && !queue.isAside;
    const isLockFree = isReady && !by.isTurn && (this.lockFree.get(queue.name) ?? !queue.lock);
    const last = this.#running.findLast(
      ({ members, party, mode }) =>
        members[0]!.by === by && party === by.party && (mode === 'lock-free') === isLockFree,
    );
    if (last && this.#open.includes(last)) {
      if (last.members.length < MAX_OF_GROUP) {
        // A wait for one counter would delay all the others in the transaction.
        if (!isLockFree) last.mode = 'skip busy';
        return this.#add(last, queue, from, most);
      }
    } else if (last && this.#nowMs - last.beganAtMs < GATHER_MS) return;
    const planned = this.#begin(
      by.party,
      isLockFree ? 'lock-free' : isReady ? 'wait for first' : 'skip busy',
    );
    if (planned) this.#add(planned, queue, from, most);
  }

  /** Postgres gives a lock to those who wait for it in order, so instances alternate on a hot counter. */
  #waitAlone(queue: Queue, party: Party): boolean {
    // A long turn would keep one of these few connections for minutes after it had its lock.
    const own = queue.members[0]!.by.party;
    const planned = this.#begin(
      own.maxRunMs ? own : party,
      queue.isAside ? 'wait for all' : 'wait for first',
    );
    if (planned) this.#add(planned, queue, 0, MAX_OF_COUNTER);
    return planned !== undefined;
  }

  /** Members stay in their queues until the party has a connection, so that groups grow while Postgres is slow. */
  #begin(party: Party, mode: Dispatch['mode']): Planned | undefined {
    const running = this.#running.filter((each) => each.party.name === party.name);
    if (running.length >= this.gate.connectionsIn('write', party.share)) return undefined;
    const planned: Planned = { members: [], party, mode, beganAtMs: this.#nowMs, parts: [] };
    this.#running.push(planned);
    this.#open.push(planned);
    return planned;
  }

  #add(planned: Planned, queue: Queue, from: number, most: number): void {
    const members = this.queues.take(queue, from, most);
    planned.parts.push({ queue, members });
    planned.members.push(...members);
  }
}
