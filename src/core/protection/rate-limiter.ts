import type { SharedStore } from '../redis/store.js';
import type { Clock } from '../support/clock.js';
import { type Count, WindowCounter } from '../support/window-counter.js';

const LOCAL_KEYS = 50_000;

/** Counts calls over all instances while Redis is up, and over this one while it is not. */
export class RateLimiter {
  readonly #local = new WindowCounter(LOCAL_KEYS);

  constructor(
    private readonly store: SharedStore,
    private readonly clock: Clock,
  ) {}

  async count(key: string, max: number, windowMs: number): Promise<Count> {
    // Always counted here too: losing Redis then gives nobody a new allowance, and a flood never reaches it.
    const local = this.#local.count(key, windowMs, this.clock.monotonic());
    if (local.calls > max) return local;
    return (await this.store.count(`limit:${key}`, windowMs)) ?? local;
  }
}
