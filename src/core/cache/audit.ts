import { isDeepStrictEqual } from 'node:util';
import { isUnavailable, SetupError } from '../errors.js';
import type { Follower } from '../freshness/follower.js';
import type { Snapshot } from '../freshness/snapshot.js';
import type { Tenant } from '../postgres/tenant.js';
import type { Clock } from '../support/clock.js';
import type { Logger } from '../support/logger.js';
import { type Entry, tagsOf } from './entry.js';
import type { Batch, LoadResult } from './layer.js';
import type { Key, RegisteredLoader } from './registered-loader.js';

/** Ten loads a second cost about a hundredth of a core. A host that audits every hit has asked for more. */
const LOADS_PER_SECOND = { least: 10, atFullRate: 100 };
const MAX_RUNNING = 200;
/** The second load may judge a value's end by Postgres's clock itself, which is a little ahead of an instance's copy. */
const CLOCK_SKEW_MS = 5000;

/** A value that was served, and that may be loaded again outside its request. */
export interface Served {
  loader: RegisteredLoader;
  tenant: Tenant;
  key: Key;
  entry: Entry;
}

interface Parts {
  load: (batch: Batch) => Promise<LoadResult>[];
  /** Writes a tag to the change log, as a trigger would have. */
  outdate: (tag: string) => Promise<void>;
  follower: Follower;
  clock: Clock;
  logger: Logger;
}

/** Measures freshness: loads a share of the hits again, in the background, and compares. */
export class Audit {
  readonly counts = { checked: 0, mismatches: 0 };
  readonly #running = new Set<string>();
  #hitsToGo: number;
  #second = { endsAt: -Infinity, loadsLeft: 0 };

  constructor(
    private readonly rate: number,
    private readonly parts: Parts,
  ) {
    if (!(typeof rate === 'number' && rate >= 0 && rate <= 1))
      throw new SetupError(`The option auditRate must be a number from 0 to 1, got ${String(rate)}.`);
    this.#hitsToGo = this.#gap();
  }

  /** Counts a hit, and says whether it is one to check. */
  isDue(): boolean {
    if (--this.#hitsToGo > 0) return false;
    this.#hitsToGo += this.#gap();
    return true;
  }

  /** `stamp` is a snapshot as of which the values were taken to be current. */
  check(values: readonly Served[], stamp: Snapshot): void {
    // From anywhere, or the cap would always leave out the end of a long answer.
    const from = Math.floor(Math.random() * values.length);
    for (let count = 0; count < values.length; count++) {
      const served = values[(from + count) % values.length]!;
      const { loader, key } = served;
      if (loader.isCachedByTime || this.#running.has(key.id)) continue;
      if (!this.#mayLoad()) return;
      this.#running.add(key.id);
      void this.#compare(served, stamp)
        .catch((err: unknown) => {
          if (!isUnavailable(err))
            this.parts.logger.warn({ err, loader: loader.declared.name }, 'An audit failed');
        })
        .finally(() => this.#running.delete(key.id));
    }
  }

  /** Uneven, so that it does not fall on the same field of a page each time. */
  #gap(): number {
    return 1 + (1 / this.rate - 1) * (0.5 + Math.random());
  }

  #mayLoad(): boolean {
    const nowMs = this.parts.clock.monotonic();
    const { least, atFullRate } = LOADS_PER_SECOND;
    if (nowMs >= this.#second.endsAt)
      this.#second = { endsAt: nowMs + 1000, loadsLeft: Math.max(least, this.rate * atFullRate) };
    return this.#running.size < MAX_RUNNING && this.#second.loadsLeft-- > 0;
  }

  async #compare({ loader, tenant, key, entry }: Served, stamp: Snapshot): Promise<void> {
    const { load, outdate, follower, clock, logger } = this.parts;
    const { entry: loaded } = await load({ loader, tenant, isShared: true, keys: [key] })[0]!;
    if (isDeepStrictEqual(loaded.value, entry.value)) return void this.counts.checked++;

    // A change that the second load saw is in any poll that begins after it, so a race is never a false alarm.
    await follower.catchUp();
    if (!follower.changes.isCurrent(stamp, tagsOf(key, entry))) return;
    if (loader.endOf(entry.value) < clock.now() + CLOCK_SKEW_MS) return;

    const { name } = loader.declared;
    logger.error(
      { loader: name, key: key.text, partition: tenant.partition },
      `Loader ${name} had a cached value that Postgres does not have. Check its reads and its table's triggers.`,
    );
    try {
      // Through the log, so that Redis, kept answers, subscribers and every other instance drop it too.
      await outdate(key.tags[0]!);
      await follower.catchUp({ urgent: true });
    } finally {
      this.counts.checked++;
      this.counts.mismatches++;
      loader.stats.mismatches++;
    }
  }
}
