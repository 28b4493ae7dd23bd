import { LRUCache } from 'lru-cache';
import type { KnownChanges } from '../freshness/known-changes.js';
import type { Snapshot } from '../freshness/snapshot.js';
import type { Clock } from '../support/clock.js';
import type { Validity } from './finished-responses.js';

const OVERHEAD_BYTES = 400;
const TAG_BYTES = 100;

interface Own<T> {
  value: T;
  stamp: Snapshot;
  tags: readonly string[];
  expiresAt: number;
}

/**
 * What was made for one caller, kept for that caller under the same rule of freshness as values. It has room of its
 * own, so that a crowd does not push out the public answers. Its values are audited only as they are loaded for it.
 */
export class OwnAnswers<T> {
  readonly #entries: LRUCache<string, Own<T>>;

  constructor(
    private readonly changes: KnownChanges,
    private readonly clock: Clock,
    maxBytes: number,
  ) {
    this.#entries = new LRUCache({ maxSize: maxBytes });
  }

  /** Current as of the last poll. The caller must know that poll to be recent. */
  find(key: string): T | undefined {
    const own = this.#entries.get(key);
    return own && this.clock.now() < own.expiresAt && this.changes.renew(own, own.tags)
      ? own.value
      : undefined;
  }

  keep(key: string, value: T, bytes: number, { stamp, tags, expiresAt }: Validity): void {
    if (!this.changes.isCurrent(stamp, tags)) return;
    const size = OVERHEAD_BYTES + key.length + bytes + tags.length * TAG_BYTES;
    this.#entries.set(key, { value, stamp, tags, expiresAt }, { size });
  }
}
