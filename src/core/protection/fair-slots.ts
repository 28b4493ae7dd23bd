import { inThisContext } from '../support/async-context.js';

interface Party {
  limit: number;
  running: number;
  waiting: Set<Ticket>;
}

interface Ticket {
  start: () => void;
}

/** Hands out a few slots to several parties round-robin, so that one party's backlog does not delay another. */
export class FairSlots {
  running = 0;
  waiting = 0;
  /** The parties, in the order in which they will be served. */
  readonly #parties = new Map<string, Party>();

  constructor(
    readonly size: number,
    private readonly maxWaiting: number,
  ) {}

  /** A full queue still takes a few entries from each party that did not fill it. */
  hasRoomFor(name: string): boolean {
    return this.waiting < this.maxWaiting || (this.#parties.get(name)?.waiting.size ?? 0) < this.size;
  }

  /**
   * Runs `work`, which must not reject, in the caller's async context, when a slot is free and its party has
   * under `limit` of them. The returned function withdraws it, if it has not begun.
   */
  enter(name: string, limit: number, work: () => Promise<void>): () => void {
    const party = this.#parties.get(name) ?? { limit, running: 0, waiting: new Set() };
    this.#parties.set(name, party);
    const leave = (): void => {
      party.running--;
      this.running--;
      this.#next();
    };
    const ticket = { start: inThisContext(() => void work().then(leave)) };
    party.waiting.add(ticket);
    this.waiting++;
    this.#next();
    return () => {
      if (party.waiting.delete(ticket)) this.waiting--;
    };
  }

  /** Each call follows one arrival or one free slot, so at most one can start. */
  #next(): void {
    if (this.running >= this.size) return;
    for (const [name, party] of this.#parties) {
      const [ticket] = party.waiting;
      if (!ticket || party.running >= party.limit) continue;
      party.waiting.delete(ticket);
      this.waiting--;
      party.running++;
      this.running++;
      this.#parties.delete(name);
      this.#parties.set(name, party);
      return ticket.start();
    }
  }
}
