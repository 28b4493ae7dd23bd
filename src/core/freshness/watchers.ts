import type { Follower } from './follower.js';
import { isTagOf } from './tags.js';

/** Tells those who watch some tags when one of them may have changed. */
export class Watchers {
  readonly #all = new Set<() => void>();
  readonly #byTag = new Map<string, Set<() => void>>();

  constructor(follower: Follower) {
    const wakeAll = (): void => this.wakeAll();
    // An outage changes no row, but it changes whether an answer is marked stale.
    follower.on('down', wakeAll).on('up', wakeAll);
    follower.on('polled', (changes, gap) => {
      if (gap) wakeAll();
      if (this.#all.size === 0) return;
      for (const tag of changes.keys()) this.#byTag.get(tag)?.forEach((wake) => wake());
    });
  }

  get size(): number {
    return this.#all.size;
  }

  wakeAll(): void {
    this.#all.forEach((wake) => wake());
  }

  /** For tables whose changes do not reach the log. */
  wakeReadersOf(tables: readonly string[]): void {
    if (tables.length === 0) return;
    for (const [tag, watching] of this.#byTag)
      if (tables.some((table) => isTagOf(table, tag))) watching.forEach((wake) => wake());
  }

  /** Calls `wake` on each change until the returned function is called. */
  watch(tags: readonly string[], wake: () => void): () => void {
    this.#all.add(wake);
    for (const tag of tags) this.#byTag.set(tag, (this.#byTag.get(tag) ?? new Set<() => void>()).add(wake));
    return () => {
      this.#all.delete(wake);
      for (const tag of tags) {
        const watching = this.#byTag.get(tag);
        if (watching?.delete(wake) && watching.size === 0) this.#byTag.delete(tag);
      }
    };
  }
}
