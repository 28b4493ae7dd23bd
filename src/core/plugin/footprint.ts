import { freshUntil } from '../cache/entry.js';
import type { Answer } from '../cache/layer.js';
import type { Policy } from '../cache/policy.js';
import type { Snapshot } from '../freshness/snapshot.js';

/** What one answer was made from, which decides who may keep it and what outdates it. */
export class Footprint {
  readonly tags = new Set<string>();
  /** When its shortest policy runs out. */
  freshUntil = Infinity;
  /** When the first of its values must leave this process's memory. */
  localUntil = Infinity;
  /** When it changes with no write, as a status does. */
  changesAt = Infinity;
  lookedAtCaller = false;
  /** Some resolver or load was not under `@cache`. */
  uncached = false;
  /** A Bloom filter refused an id. Keeping such answers would let a scan fill the store. */
  refusedId = false;
  /** It holds a cached value that could not be confirmed. */
  stale = false;
  loadFailed = false;

  constructor(
    readonly stamp: Snapshot,
    readonly beganAt: number,
  ) {}

  enter(policy: Policy): void {
    this.freshUntil = Math.min(this.freshUntil, this.beganAt + policy.ttlSeconds * 1000);
    this.localUntil = Math.min(this.localUntil, this.beganAt + policy.localTtlSeconds * 1000);
    if (policy.scope === 'PRIVATE') this.lookedAtCaller = true;
  }

  use({ entry, source, keptAt }: Answer, policy: Policy): void {
    if (source === 'bloom') this.refusedId = true;
    else this.freshUntil = Math.min(this.freshUntil, freshUntil(entry, policy));
    if (keptAt !== undefined)
      this.localUntil = Math.min(this.localUntil, keptAt + policy.localTtlSeconds * 1000);
  }
}
