import { deferred, type Deferred, startDeadline } from '../support/waiting.js';

/** Below the time for which Postgres lets a transaction be idle, so that the host learns the cause. */
const MAX_IDLE_MS = 2000;

const STUCK =
  `This statement waited ${MAX_IDLE_MS} ms for a transaction that was idle. In a loader or an @idempotent resolver ` +
  "the pool is one connection, so inside a transaction of your own, use only that transaction's client.";

/** Gives a lent connection to one statement or transaction at a time, in the order of arrival. */
export class ConnectionMutex {
  #isTaken = false;
  #isIdle = false;
  readonly #waiting: Deferred<void>[] = [];
  #cancelDeadline: (() => void) | undefined;

  take(): Promise<void> | undefined {
    if (!this.#isTaken) return void (this.#isTaken = true);
    const waiter = deferred();
    this.#waiting.push(waiter);
    this.#watch();
    return waiter.promise;
  }

  pass(): void {
    const next = this.#waiting.shift();
    this.#isTaken = next !== undefined;
    next?.resolve();
  }

  /** A transaction that sends nothing may be awaiting one of the statements that wait for it. */
  setIdle(isIdle: boolean): void {
    this.#isIdle = isIdle;
    this.#watch();
  }

  #watch(): void {
    if (this.#isIdle && this.#waiting.length > 0) {
      this.#cancelDeadline ??= startDeadline(MAX_IDLE_MS, () => {
        this.#cancelDeadline = undefined;
        for (const waiter of this.#waiting.splice(0)) waiter.reject(new Error(STUCK));
      });
    } else {
      this.#cancelDeadline?.();
      this.#cancelDeadline = undefined;
    }
  }
}
