import type { LRUCache } from 'lru-cache';
import { boundedMap } from '../support/bounded-map.js';
import { NO_SNAPSHOT, sees, type Snapshot } from './snapshot.js';
import { EVERYTHING } from './tags.js';

/** One read of the change log, all from one snapshot. */
export interface Poll {
  snapshot: Snapshot;
  /** The changes that this snapshot sees may have been pruned from the log. */
  horizon: Snapshot;
  /** The transactions that named each tag and became visible since the snapshot asked about. */
  changes: ReadonlyMap<string, readonly number[]>;
  /** There were more rows than a poll carries. */
  overflowed: boolean;
}

/** Judges a stamp by the changes that were known when it was made. */
export type Requirement = (stamp: Snapshot) => boolean;

interface Latest {
  xids: readonly number[];
  /** The clock of the poll that reported these transactions. */
  clock: number;
}

const seesAll = (stamp: Snapshot, latest: Latest | undefined): boolean =>
  !latest || stamp.clock >= latest.clock || latest.xids.every((xid) => sees(stamp, xid));

/**
 * The rule that guards every cached value: it is current when its stamp, a snapshot from before it was
 * loaded, sees the latest change to its tag.
 *
 * Only the last poll that named a tag is remembered. A stamp that sees a transaction from that poll is
 * later than the poll before it, so it sees every earlier change as well.
 */
export class KnownChanges {
  /** The last polled snapshot, and so the stamp for any load that starts now. */
  snapshot = NO_SNAPSHOT;
  /** A stamp with a lower clock may predate a change that has been forgotten. */
  #floor = 0;
  #everything: Latest | undefined;
  readonly #latest: LRUCache<string, Latest>;

  constructor(maxTags = 50_000) {
    this.#latest = boundedMap(maxTags, (forgotten, _tag, reason) => {
      if (reason === 'evict') this.#raiseFloor(forgotten.clock);
    });
  }

  /** Forgets everything, and vouches only for stamps from `snapshot` on. */
  restartFrom(snapshot: Snapshot): void {
    this.#latest.clear();
    this.#everything = undefined;
    this.snapshot = snapshot;
    this.#floor = snapshot.clock;
  }

  /** Takes the poll that follows `snapshot`. Returns whether rows changed that no tag names. */
  apply({ snapshot, horizon, changes, overflowed }: Poll): boolean {
    const pruned = horizon.clock > this.snapshot.clock;
    if (pruned) this.#raiseFloor(horizon.clock);
    if (overflowed) this.#raiseFloor(snapshot.clock);
    for (const [tag, xids] of changes) {
      const latest = { xids, clock: snapshot.clock };
      if (tag === EVERYTHING) this.#everything = latest;
      else this.#latest.set(tag, latest);
    }
    this.snapshot = snapshot;
    return pruned || overflowed || changes.has(EVERYTHING);
  }

  isCurrent(stamp: Snapshot, tags: Iterable<string>): boolean {
    if (stamp.epoch !== this.snapshot.epoch) return false;
    if (stamp.clock >= this.snapshot.clock) return true;
    if (stamp.clock < this.#floor || !seesAll(stamp, this.#everything)) return false;
    for (const tag of tags) if (!seesAll(stamp, this.#latest.peek(tag))) return false;
    return true;
  }

  /** `isCurrent`, and if so the holder is stamped anew, so that a rising floor does not cool hot values. */
  renew(holder: { stamp: Snapshot }, tags: Iterable<string>): boolean {
    if (!this.isCurrent(holder.stamp, tags)) return false;
    if (holder.stamp.clock < this.snapshot.clock) holder.stamp = this.snapshot;
    return true;
  }

  /** `isCurrent` as of now. A waiter that kept asking for the newest would starve on a busy key. */
  requirement(tags: readonly string[]): Requirement {
    const [{ epoch }, floor, everything] = [this.snapshot, this.#floor, this.#everything];
    const latest = tags.map((tag) => this.#latest.peek(tag));
    return (stamp) =>
      stamp.epoch === epoch &&
      stamp.clock >= floor &&
      seesAll(stamp, everything) &&
      latest.every((each) => seesAll(stamp, each));
  }

  /** For tags that were not known at `askedAt`: as `requirement` then would, or more strictly. */
  wasCurrent(stamp: Snapshot, tags: readonly string[], askedAt: Snapshot): boolean {
    return tags.length === 0 || stamp.clock >= askedAt.clock || this.isCurrent(stamp, tags);
  }

  #raiseFloor(clock: number): void {
    this.#floor = Math.max(this.#floor, clock);
  }
}
