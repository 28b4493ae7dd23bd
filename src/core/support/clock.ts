/** Where the library gets the time, so that a test can move it. */
export interface Clock {
  /** Milliseconds since 1970. For ages that instances compare, and for opening times. */
  now(): number;
  /** Milliseconds that never jump. For the freshness window. */
  monotonic(): number;
}

export const systemClock: Clock = { now: () => Date.now(), monotonic: () => performance.now() };
