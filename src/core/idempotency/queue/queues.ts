import type { Lock } from '../locks.js';
import type { Arrival, Member, Route } from './member.js';
import { READY, type State } from './state.js';

/** One counter may have half of what is free, so it can hold 6,000, and never keeps another out. */
const MAX_WAITING = 12_000;
/** A locked table stops all the counters of a handler at once, and other handlers must still find room. */
const MAX_WAITING_FOR_HANDLER = 9000;

/** The writes that wait for one lock. At most one transaction at a time serves it. */
export interface Queue {
  readonly name: string;
  readonly lock: Lock | undefined;
  /** Its members left the queues of their first locks, where they would have held up those behind them. */
  readonly isAside: boolean;
  members: Member[];
  state: State;
}

/** All the queues, and their bounds. A queue lasts while it has members or a transaction. */
export class Queues {
  waiting = 0;
  /** A queue goes to the back when its transaction ends, so the planner serves them round-robin. */
  readonly byName = new Map<string, Queue>();
  readonly #waitingFor = new Map<string, number>();

  /** The queue of the write's first lock. Claims that name no lock share one queue for each handler. */
  of({ locks: [lock], by }: Route): Queue {
    return this.#named(lock?.name ?? by.party.name, lock, false);
  }

  aside(name: string, lock?: Lock): Queue {
    return this.#named(`aside ${name}`, lock, true);
  }

  hasRoom(queue: Queue, { by, urgent, attempt }: Arrival): boolean {
    const free = MAX_WAITING - this.waiting;
    // A flood must not keep out background work, which is one claim for a counter and frees what the flood wants.
    if (urgent || !attempt) return free > 0;
    return (
      queue.members.length < free && (this.#waitingFor.get(by.party.name) ?? 0) < MAX_WAITING_FOR_HANDLER
    );
  }

  /** A member that comes back, or from another queue, goes ahead of those who arrived after it. */
  add(queue: Queue, member: Member): void {
    const { members } = queue;
    const isLater = ({ position }: Member): boolean => position > member.position;
    if (members.length > 0 && isLater(members.at(-1)!)) members.splice(members.findIndex(isLater), 0, member);
    else members.push(member);
    this.#count(member, 1);
    this.byName.set(queue.name, queue);
  }

  /** Takes members for a transaction, from the one at `from` on, while they have the same runner. */
  take(queue: Queue, from: number, most: number): Member[] {
    const { members, state } = queue;
    if (state.kind === 'running') throw new Error(`The queue ${queue.name} already has a transaction.`);
    const { by } = members[from]!;
    let to = from + 1;
    while (to - from < most && members[to]?.by === by) to++;
    this.#count(members[from]!, from - to);
    queue.state = { kind: 'running', from: state, by, overtakes: from > 0 };
    return members.splice(from, to - from);
  }

  moveToBack(queue: Queue): void {
    this.byName.delete(queue.name);
    if (queue.members.length > 0) this.byName.set(queue.name, queue);
  }

  /** Takes out the members for which `gaveUp` is true. */
  drop(gaveUp: (member: Member, queue: Queue) => boolean): void {
    for (const queue of this.byName.values()) {
      queue.members = queue.members.filter((member) => {
        if (!gaveUp(member, queue)) return true;
        this.#count(member, -1);
        return false;
      });
      if (queue.members.length === 0 && queue.state.kind !== 'running') this.byName.delete(queue.name);
    }
  }

  #named(name: string, lock: Lock | undefined, isAside: boolean): Queue {
    return this.byName.get(name) ?? { name, lock, isAside, members: [], state: READY };
  }

  #count({ by: { party } }: Member, change: number): void {
    this.waiting += change;
    this.#waitingFor.set(party.name, (this.#waitingFor.get(party.name) ?? 0) + change);
  }
}
