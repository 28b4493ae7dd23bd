import type { LRUCache } from 'lru-cache';
import { boundedMap } from './bounded-map.js';

/** A key's calls so far in its window, this one included, and how long the window still runs. */
export interface Count {
  calls: number;
  remainingMs: number;
}

/**
 * Counts calls in fixed windows, in this process. It is synchronous and bounded in keys, because it sits
 * on the path of every cached read; the usual packages cost a promise a call and a timer a key.
 */
export class WindowCounter {
  readonly #windows: LRUCache<string, { calls: number; endsAt: number }>;

  constructor(maxKeys: number) {
    this.#windows = boundedMap(maxKeys);
  }

  count(key: string, windowMs: number, nowMs: number): Count {
    let window = this.#windows.get(key);
    if (!window || window.endsAt <= nowMs) {
      window = { calls: 0, endsAt: nowMs + windowMs };
      this.#windows.set(key, window);
    }
    return { calls: ++window.calls, remainingMs: window.endsAt - nowMs };
  }
}
