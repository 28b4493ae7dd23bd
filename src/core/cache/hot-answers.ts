import type { Clock } from '../support/clock.js';
import { type Deferred, deferred } from '../support/waiting.js';

/** An answer is hot if it gets this many hits within as many milliseconds, so that a request will soon remake it. */
const HITS = 32;
const STAYS_HOT_MS = 150;
const MAX_HOT = 64;
/** With the interval of 100 ms between polls, this leaves a poll 100 ms of the freshness window. */
const MAX_HOLD_MS = 50;

/** How often the answers under one key are asked for. Each answer passes it on to its successor. */
export interface Hits {
  count: number;
  countedAt: number;
}

/**
 * Keeps a crowd from waiting for Redis and Postgres each time its page changes.
 *
 * When a poll outdates a hot answer, the poll is held: it does not yet count as made, and whoever waits for it, such as
 * the mutation that made the change, goes on waiting. One request remakes the answer. All others get the old one, which
 * is current as of the last poll that counts, exactly as if this poll were a little slower.
 */
export class HotAnswers<Answer extends { hits: Hits }> {
  /** When each key was last seen to be hot. */
  readonly #hotAt = new Map<string, number>();
  /** The outdated answers that hold the poll, each with whether a request is remaking it. */
  readonly #held = new Map<Answer, boolean>();
  #hold: Deferred<void> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly clock: Clock) {}

  noteHit(key: string, { hits }: Answer): void {
    if (++hits.count % HITS !== 0) return;
    const nowMs = this.clock.monotonic();
    if (nowMs - hits.countedAt < HITS && (this.#hotAt.size < MAX_HOT || this.#hotAt.has(key)))
      this.#hotAt.set(key, nowMs);
    hits.countedAt = nowMs;
  }

  /** `justOutdated` gives a key's answer if this very poll has outdated it. Resolves when the poll may count. */
  holdPoll(justOutdated: (key: string) => Answer | undefined): Promise<void> | undefined {
    for (const [key, hotAt] of this.#hotAt) {
      const hasCooled = this.clock.monotonic() - hotAt > STAYS_HOT_MS;
      const answer = hasCooled ? undefined : justOutdated(key);
      if (hasCooled) this.#hotAt.delete(key);
      if (answer) this.#held.set(answer, false);
    }
    if (this.#held.size === 0) return undefined;
    this.#timer = setTimeout(() => this.#endHold(), MAX_HOLD_MS);
    return (this.#hold = deferred()).promise;
  }

  /** True for the one request that is to remake a held answer. From then on, the others may be given the old one. */
  claim(answer: Answer): boolean {
    if (this.#held.get(answer) !== false) return false;
    this.#held.set(answer, true);
    return true;
  }

  mayServeOutdated(answer: Answer): boolean {
    return this.#held.get(answer) === true;
  }

  /** The answer has a successor, or will get none. */
  release(answer: Answer): void {
    if (this.#held.delete(answer) && this.#held.size === 0) this.#endHold();
  }

  #endHold(): void {
    clearTimeout(this.#timer);
    this.#held.clear();
    this.#hold!.resolve();
  }
}
