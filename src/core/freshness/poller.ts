import { type Clock } from '../support/clock.js';
import { type Deferred, deferred } from '../support/waiting.js';

/**
 * A poll that reads ask for begins this long after the last, or sooner for a crowd. So a flood of absent ids
 * costs at most 333 polls a second, or one for each crowd, and is not slowed to the pace of a timer.
 */
const SPACING_MS = 3;
const CROWD = 24;

/** Runs one poll at a time: regularly, and sooner for those who wait for one. */
export class Poller {
  #waiters: Deferred<void> | undefined;
  #waiting = 0;
  #urgent = false;
  #running = false;
  #stopped = false;
  #lastBeganAt = -Infinity;
  #planned: { at: number; cancel: () => void } | undefined;

  constructor(
    private readonly poll: () => Promise<void>,
    private readonly clock: Clock,
    private readonly intervalMs: number,
  ) {}

  /** Settles as the next poll to begin does. One that is under way may predate the caller's commit. */
  next(urgent: boolean): Promise<void> {
    const { promise } = (this.#waiters ??= deferred());
    this.#waiting++;
    this.#urgent ||= urgent;
    this.#plan();
    return promise;
  }

  stop(reason: Error): void {
    this.#stopped = true;
    this.#planned?.cancel();
    this.#takeWaiters()?.reject(reason);
  }

  #takeWaiters(): Deferred<void> | undefined {
    const waiters = this.#waiters;
    this.#waiters = undefined;
    this.#waiting = 0;
    this.#urgent = false;
    return waiters;
  }

  #plan(): void {
    if (this.#running || this.#stopped) return;
    const at =
      this.#lastBeganAt +
      (this.#urgent || this.#waiting >= CROWD ? 0 : this.#waiters ? SPACING_MS : this.intervalMs);
    if (at >= (this.#planned?.at ?? Infinity)) return;
    this.#planned?.cancel();
    const run = (): void => void this.#run();
    const delayMs = at - this.clock.monotonic();
    if (delayMs > 0) {
      const timer = setTimeout(run, delayMs);
      if (!this.#waiters) timer.unref();
      this.#planned = { at, cancel: () => clearTimeout(timer) };
    } else {
      // Not at once: the others who ask in this tick of the event loop then share the poll.
      const immediate = setImmediate(run);
      this.#planned = { at, cancel: () => clearImmediate(immediate) };
    }
  }

  async #run(): Promise<void> {
    const waiters = this.#takeWaiters();
    this.#planned = undefined;
    this.#running = true;
    this.#lastBeganAt = this.clock.monotonic();
    try {
      await this.poll();
      waiters?.resolve();
    } catch (error) {
      waiters?.reject(error);
      // Those who came meanwhile would otherwise sit through a second timeout.
      this.#takeWaiters()?.reject(error);
    }
    this.#running = false;
    this.#plan();
  }
}
