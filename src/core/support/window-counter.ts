/** A key's calls so far in its window, this one included, and how long the window still runs. */
export interface Count {
  calls: number;
  remainingMs: number;
}

interface Window {
  calls: number;
  endsAt: number;
}

/**
 * Counts calls in fixed windows, in this process. It is synchronous and bounded in keys, because it sits
 * on the path of every cached read; the usual packages cost a promise a call and a timer a key.
 *
 * Keys are forgotten a generation at a time. In a crowd of new users, evicting one key for each request was among the
 * largest costs of a refusal.
 */
export class WindowCounter {
  #recent = new Map<string, Window>();
  #older = new Map<string, Window>();

  /** It remembers at least the last `minKeys` keys, and at most twice as many. */
  constructor(private readonly minKeys: number) {}

  count(key: string, windowMs: number, nowMs: number): Count {
    let window = this.#recent.get(key);
    if (!window) {
      window = this.#older.get(key) ?? { calls: 0, endsAt: nowMs };
      if (this.#recent.size >= this.minKeys)
        [this.#older, this.#recent] = [this.#recent, new Map<string, Window>()];
      this.#recent.set(key, window);
    }
    if (window.endsAt <= nowMs) [window.calls, window.endsAt] = [0, nowMs + windowMs];
    return { calls: ++window.calls, remainingMs: window.endsAt - nowMs };
  }
}
