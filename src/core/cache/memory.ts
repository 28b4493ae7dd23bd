import { LRUCache } from 'lru-cache';
import type { KnownChanges } from '../freshness/known-changes.js';
import type { Snapshot } from '../freshness/snapshot.js';
import type { Clock } from '../support/clock.js';
import { type Entry, usableUntil } from './entry.js';
import { type Answer, type CachedBatch, isYoungEnough, type Layer, observing, route } from './layer.js';
import type { Key } from './registered-loader.js';

/** Roughly what the objects around a value weigh. */
const OVERHEAD_BYTES = 300;

interface Slot {
  entry: Entry;
  keptAt: number;
  stamp: Snapshot;
}

/** Values in this process. Expired ones stay until they are pushed out: they are what is served in an outage. */
export class Memory {
  readonly #slots: LRUCache<string, Slot>;

  constructor(
    private readonly changes: KnownChanges,
    private readonly clock: Clock,
    { maxEntries = 10_000, maxBytes = 32 * 1024 * 1024 } = {},
  ) {
    this.#slots = new LRUCache({
      max: maxEntries,
      maxSize: maxBytes,
      sizeCalculation: ({ entry }, id) => entry.jsonLength * 2 + id.length + OVERHEAD_BYTES,
    });
  }

  get stats(): { entries: number; bytes: number } {
    return { entries: this.#slots.size, bytes: this.#slots.calculatedSize };
  }

  layer(next: Layer): Layer {
    const loadAndKeep = observing(next, (answer, key, batch) => this.#keep(answer, key, batch));
    return (batch) => {
      if (batch.policy.localTtlSeconds === 0) return next(batch);
      const now = this.clock.now();
      return route(batch, (key) => {
        const slot = this.#slots.get(key.id);
        if (!slot || !this.changes.renew(slot, [key.tag])) return loadAndKeep;
        const { entry, keptAt } = slot;
        const overstayed = !batch.unconfirmed && now >= keptAt + batch.policy.localTtlSeconds * 1000;
        if (overstayed || !isYoungEnough(entry, batch, now)) return loadAndKeep;
        return Promise.resolve({ entry, source: 'memory' });
      });
    };
  }

  #keep({ entry, source }: Answer, key: Key, { policy }: CachedBatch): void {
    if (source === 'bloom' || usableUntil(entry, policy) <= entry.loadedAt) return;
    // A slow reader's value must not replace a newer one. It would never be served, but would cost a load.
    if (!this.changes.isCurrent(entry.stamp, [key.tag])) return;
    this.#slots.set(key.id, { entry, keptAt: this.clock.now(), stamp: entry.stamp });
  }
}
