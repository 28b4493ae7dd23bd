import type { Served } from '../cache/audit.js';
import { freshUntil } from '../cache/entry.js';
import type { LoadResult } from '../cache/layer.js';
import type { Policy } from '../cache/policy.js';
import type { Snapshot } from '../freshness/snapshot.js';

let begun = 0;

/** What one answer was made from, which decides who may keep it and what outdates it. */
export class Dependencies {
  /** Counts up as answers are begun, so a higher one shows the same state or a newer. */
  readonly serial = ++begun;
  readonly tags = new Set<string>();
  readonly served: Served[] = [];
  /** When its shortest policy runs out. */
  freshUntil = Infinity;
  /** When it changes with no write, as a status does. */
  changesAt = Infinity;
  lookedAtCaller = false;
  /** Some resolver or load was not under `@cache`. */
  uncached = false;
  /** A policy keeps nothing in memory, or a Bloom filter refused an id, with which a scan would fill the store. */
  unkeepable = false;
  /** It holds a cached value that could not be confirmed. */
  stale = false;
  loadFailed = false;
  /** The JSON length of the values that came from Redis or Postgres. They stay in memory until the answer is made. */
  loadedLength = 0;

  constructor(
    readonly stamp: Snapshot,
    readonly beganAt: number,
  ) {}

  enter(policy: Policy): void {
    this.freshUntil = Math.min(this.freshUntil, this.beganAt + policy.ttlSeconds * 1000);
    if (policy.localTtlSeconds === 0) this.unkeepable = true;
    if (policy.scope === 'PRIVATE') this.lookedAtCaller = true;
  }

  use({ entry, source }: LoadResult, policy: Policy): void {
    if (source === 'bloom') this.unkeepable = true;
    else this.freshUntil = Math.min(this.freshUntil, freshUntil(entry, policy));
  }
}
