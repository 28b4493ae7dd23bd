/** Where the library gets the time, so that a test can move it. */
export interface Clock {
  /** Milliseconds since 1970. For ages that instances compare, and for opening times. */
  now(): number;
  /** Milliseconds that never jump. For the freshness window. */
  monotonic(): number;
}

export const systemClock: Clock = { now: () => Date.now(), monotonic: () => performance.now() };

let lastSet: PostgresClock | undefined;

/**
 * Postgres's time for the server's code that has no engine at hand, such as the check of a token's expiry. A server
 * has one database. Until its first poll, this is the machine's time.
 */
export const postgresNow = (): number => (lastSet ? lastSet.now() : Date.now());

/** Postgres's time, by which writes are judged. Each poll sets it, and the monotonic clock carries it to the next. */
export class PostgresClock implements Clock {
  /** Postgres's time when the monotonic clock read zero. */
  #originMs: number | undefined;

  /** How far the machine's clock is ahead of Postgres's. */
  get offsetMs(): number {
    return Date.now() - this.now();
  }

  now(): number {
    return this.#originMs === undefined ? Date.now() : Math.floor(this.#originMs + this.monotonic());
  }

  monotonic(): number {
    return performance.now();
  }

  /**
   * Takes the time that Postgres read for a statement that was sent at `sentAt` and has just been answered. The clock
   * moves only as far as that proves it wrong. So a slow reply does not set it back, and it has always passed any
   * instant that a commit seen by the poll recorded.
   */
  set(postgresMs: number, sentAt: number): void {
    const [earliest, latest] = [postgresMs - this.monotonic(), postgresMs - sentAt];
    this.#originMs = Math.min(Math.max(this.#originMs ?? earliest, earliest), latest);
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- for `postgresNow`
    lastSet = this;
  }
}
