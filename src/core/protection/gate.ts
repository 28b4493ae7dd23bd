import { SetupError, unavailable } from '../errors.js';
import { type Follower, OUT_OF_REACH } from '../freshness/follower.js';
import type { LaneStats } from '../stats.js';
import { startDeadline } from '../support/waiting.js';
import { FairSlots } from './fair-slots.js';

export type Lane = 'read' | 'write';

const MAX_WAITING = 4000;
export const MAX_WAIT_MS = 5000;
/** Above the statement timeout that Postgres should have: this is for when Postgres cannot apply that. */
export const MAX_RUN_MS: Record<Lane, number> = { read: 6000, write: 10_000 };

export const TOO_BUSY = 'Too many requests are waiting for the database. Try again shortly.';

/** How much of a lane one party may have at once. Never less than one connection. */
export type Share = 'all' | 'all but one' | 'under half';

/** Whose work it is. Parties are served round-robin, and there must be few of them. */
export interface Party {
  name: string;
  share: Share;
  /** Replaces the lane's own limit on how long work may run. */
  maxRunMs?: number;
}

const ANYONE: Party = { name: '', share: 'all' };

/**
 * Stands before Postgres. Reads and writes each get a part of the pool and a bounded queue.
 *
 * Its breaker is the poll, which probes Postgres ten times a second anyway: a failed poll opens it and a
 * good one closes it. Counting failed statements instead would let one locked row shut out everyone.
 */
export class Gate {
  readonly #lanes: Record<Lane, FairSlots>;
  readonly #refused = { read: 0, write: 0 };
  readonly #admitted = new Set<(reason: string) => void>();

  constructor(
    poolSize: number,
    private readonly follower: Follower,
  ) {
    if (poolSize < 2) throw new SetupError(`The pool needs at least 2 connections, got ${poolSize}.`);
    this.#lanes = {
      read: new FairSlots(Math.ceil(poolSize / 2), MAX_WAITING),
      write: new FairSlots(Math.floor(poolSize / 2), MAX_WAITING),
    };
    follower.on('down', () => this.abortAll());
  }

  connectionsIn(name: Lane, share: Share): number {
    const { size } = this.#lanes[name];
    return share === 'all' ? size : Math.max(1, share === 'all but one' ? size - 1 : (size - 1) >> 1);
  }

  run<T>(name: Lane, work: (signal: AbortSignal) => Promise<T>, party = ANYONE): Promise<T> {
    const lane = this.#lanes[name];
    if (this.follower.isDown) return Promise.reject(this.refuse(name, OUT_OF_REACH));
    if (!lane.hasRoomFor(party.name)) return Promise.reject(this.refuse(name));
    return new Promise((resolve, reject) => {
      const controller = new AbortController();
      const leave = (): boolean => {
        cancelDeadline();
        return this.#admitted.delete(abort);
      };
      const abort = (reason: string): void => {
        if (!leave()) return;
        withdraw();
        const error = this.refuse(name, reason);
        reject(error);
        controller.abort(error);
      };
      let cancelDeadline = startDeadline(MAX_WAIT_MS, () => abort(TOO_BUSY));
      this.#admitted.add(abort);
      const withdraw = lane.enter(party.name, this.connectionsIn(name, party.share), () => {
        cancelDeadline();
        cancelDeadline = startDeadline(party.maxRunMs ?? MAX_RUN_MS[name], () => abort(OUT_OF_REACH));
        return work(controller.signal).finally(leave).then(resolve, reject);
      });
    });
  }

  /** Counts a refusal, which may be made on the gate's behalf by a queue in front of it. */
  refuse(name: Lane, reason = TOO_BUSY): Error {
    this.#refused[name]++;
    return unavailable(reason);
  }

  abortAll(): void {
    this.#admitted.forEach((abort) => abort(OUT_OF_REACH));
  }

  stats(name: Lane): LaneStats {
    const { running, waiting } = this.#lanes[name];
    return { running, waiting, refused: this.#refused[name] };
  }
}
