import { bulkhead, type BulkheadPolicy } from 'cockatiel';
import { SetupError, unavailable } from '../errors.js';
import { type Follower, OUT_OF_REACH } from '../freshness/follower.js';
import type { LaneStats } from '../stats.js';
import { startDeadline } from '../support/waiting.js';

export type Lane = 'read' | 'write';

export const MAX_WAITING = 4000;
export const MAX_WAIT_MS = 5000;
/** Above the statement timeout that Postgres should have: this is for when Postgres cannot apply that. */
export const MAX_RUN_MS: Record<Lane, number> = { read: 6000, write: 10_000 };

export const TOO_BUSY = 'Too many requests are waiting for the database. Try again shortly.';

/**
 * Stands before Postgres. Reads and writes each get a part of the pool and a bounded queue.
 *
 * Its breaker is the poll, which probes Postgres ten times a second anyway: a failed poll opens it and a
 * good one closes it. Counting failed statements instead would let one locked row shut out everyone.
 */
export class Gate {
  readonly #lanes: Record<Lane, { slots: number; bulkhead: BulkheadPolicy; refused: number }>;
  readonly #admitted = new Set<(reason: string) => void>();

  constructor(
    poolSize: number,
    private readonly follower: Follower,
  ) {
    if (poolSize < 2) throw new SetupError(`The pool needs at least 2 connections, got ${poolSize}.`);
    const lane = (slots: number): { slots: number; bulkhead: BulkheadPolicy; refused: number } => ({
      slots,
      bulkhead: bulkhead(slots, MAX_WAITING),
      refused: 0,
    });
    this.#lanes = { read: lane(Math.ceil(poolSize / 2)), write: lane(Math.floor(poolSize / 2)) };
    follower.on('down', () => this.abortAll());
  }

  run<T>(name: Lane, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const lane = this.#lanes[name];
    if (this.follower.isDown || lane.bulkhead.queueSlots === 0) {
      lane.refused++;
      return Promise.reject(unavailable(this.follower.isDown ? OUT_OF_REACH : TOO_BUSY));
    }
    return new Promise((resolve, reject) => {
      const controller = new AbortController();
      const leave = (): boolean => {
        cancelDeadline();
        return this.#admitted.delete(abort);
      };
      const abort = (reason: string): void => {
        if (!leave()) return;
        lane.refused++;
        const error = unavailable(reason);
        reject(error);
        controller.abort(error);
      };
      let cancelDeadline = startDeadline(MAX_WAIT_MS, () => abort(TOO_BUSY));
      this.#admitted.add(abort);
      // The signal is not given to the bulkhead, whose queue stalls behind an entry that it finds aborted.
      const start = async (): Promise<void> => {
        if (controller.signal.aborted) return;
        cancelDeadline();
        cancelDeadline = startDeadline(MAX_RUN_MS[name], () => abort(OUT_OF_REACH));
        await work(controller.signal).finally(leave).then(resolve, reject);
      };
      lane.bulkhead.execute(start).catch(() => abort(TOO_BUSY));
    });
  }

  /** Counts a refusal made on the gate's behalf, by a queue in front of it. */
  refuse(name: Lane): Error {
    this.#lanes[name].refused++;
    return unavailable(TOO_BUSY);
  }

  abortAll(): void {
    this.#admitted.forEach((abort) => abort(OUT_OF_REACH));
  }

  stats(name: Lane): LaneStats {
    const { slots, bulkhead, refused } = this.#lanes[name];
    return { running: slots - bulkhead.executionSlots, waiting: MAX_WAITING - bulkhead.queueSlots, refused };
  }
}
