import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { KnownChanges } from '../freshness/known-changes.js';
import type { Snapshot } from '../freshness/snapshot.js';
import type { Clock } from '../support/clock.js';
import { deferred } from '../support/waiting.js';
import type { Audit, Served } from './audit.js';

/** V8 hashes longer strings by their length alone, so a map of them can be made to crawl. */
const MAX_KEY_LENGTH = 16_000;
const OVERHEAD_BYTES = 500;
const TAG_BYTES = 100;
const SERVED_BYTES = 400;
const REGULARS_SHARE = 0.7;
const REVALIDATION_WAIT_MS = 500;

/** The whole answer to a public query. */
export interface FinishedResponse {
  /** JSON text, the same for every JSON media type. */
  readonly body: string;
  readonly byteLength: number;
  readonly etag: string;
  readonly cacheControl: string;
  readonly changesAt: number;
}

export interface Validity {
  /** The instance's snapshot when the request began: all that it read was current then, or later. */
  stamp: Snapshot;
  tags: readonly string[];
  expiresAt: number;
  /** When it becomes wrong by the clock, rather than merely old. */
  readonly changesAt: number;
  /** What it was made from, for the audit: a hot page's values are not asked for again. */
  served: readonly Served[];
}

interface Kept extends FinishedResponse, Validity {
  /** The request that is making its successor. */
  revalidation: { stamp: Snapshot; made: Promise<Kept | undefined> } | undefined;
}

/** Ends a revalidation, with what it made. */
export type EndRevalidation = (made?: FinishedResponse) => void;

const newSegment = (bytes: number): LRUCache<string, Kept> =>
  new LRUCache({
    maxSize: Math.ceil(bytes),
    sizeCalculation: (kept, key) =>
      key.length +
      kept.byteLength +
      kept.tags.length * TAG_BYTES +
      kept.served.reduce((sum, { entry }) => sum + entry.jsonLength + SERVED_BYTES, OVERHEAD_BYTES),
  });

/**
 * Whole answers, under the same rule as values. One is a regular only once it has been asked for again. Newcomers
 * have all the room that regulars leave: in a fixed share, pages that are asked for in turn would push each other out
 * before any came round again, while the rest stood empty.
 */
export class FinishedResponses {
  #hits = 0;
  readonly #newcomers: LRUCache<string, Kept>;
  readonly #regulars: LRUCache<string, Kept>;

  constructor(
    private readonly changes: KnownChanges,
    private readonly clock: Clock,
    private readonly audit: Audit,
    private readonly maxBytes = 32 * 1024 * 1024,
    /** Each is one user's, and is offered only when that user has come back. It is a regular at once, with no ETag. */
    private readonly isPrivate = false,
  ) {
    this.#newcomers = newSegment(maxBytes);
    this.#regulars = newSegment(isPrivate ? maxBytes : maxBytes * REGULARS_SHARE);
  }

  get stats(): { entries: number; bytes: number; hits: number } {
    const [a, b] = [this.#newcomers, this.#regulars];
    return { entries: a.size + b.size, bytes: a.calculatedSize + b.calculatedSize, hits: this.#hits };
  }

  has(key: string): boolean {
    return this.#regulars.has(key) || this.#newcomers.has(key);
  }

  /** Current as of the last poll. Unless it will be marked stale, the caller must know that poll to be recent. */
  find(key: string, stale = false): FinishedResponse | undefined {
    const kept = this.#regulars.get(key) ?? this.#promote(key);
    if (!kept || this.clock.now() >= (stale ? kept.changesAt : kept.expiresAt)) return undefined;
    if (!this.changes.renew(kept, kept.tags)) return undefined;
    this.#hits++;
    if (!stale && this.audit.isDue()) this.audit.check(kept.served, kept.stamp);
    return kept;
  }

  /** After a miss: lets others who ask for an outdated response wait for this request, and not all execute. */
  beginRevalidation(key: string): EndRevalidation | undefined {
    const kept = this.#regulars.peek(key);
    if (!kept) return undefined;
    const { promise, resolve } = deferred<Kept | undefined>();
    const revalidation = (kept.revalidation = { stamp: this.changes.snapshot, made: promise });
    const end: EndRevalidation = (made) => {
      clearTimeout(timer);
      if (kept.revalidation === revalidation) kept.revalidation = undefined;
      resolve(made as Kept | undefined);
    };
    const timer = setTimeout(end, REVALIDATION_WAIT_MS);
    return end;
  }

  /** Like a flight, a revalidation is joined only if it began after the latest change to what it reads. */
  joinRevalidation(key: string): Promise<FinishedResponse | undefined> | undefined {
    const { revalidation, tags } = this.#regulars.peek(key) ?? {};
    if (!revalidation || !tags || !this.changes.isCurrent(revalidation.stamp, tags)) return undefined;
    return revalidation.made.then((made) => {
      // That check holds only if it has read the same things as last time.
      const usable =
        made?.tags.every((tag, index) => tag === tags[index]) && this.clock.now() < made.expiresAt;
      if (usable) this.#hits++;
      return usable ? made : undefined;
    });
  }

  keep(
    key: string,
    body: string,
    cacheControl: string,
    { stamp, tags, expiresAt, changesAt, served }: Validity,
  ): FinishedResponse {
    const etag = this.isPrivate
      ? ''
      : `"${createHash('sha256').update(body).digest('base64url').slice(0, 22)}"`;
    const kept = {
      body,
      byteLength: Buffer.byteLength(body),
      etag,
      cacheControl,
      stamp,
      tags,
      expiresAt,
      changesAt,
      // Those of a crowd's own pages would take more room than the pages. They are audited as they are made.
      served: this.isPrivate ? [] : served,
      revalidation: undefined,
    };
    // A slow request's answer must not replace a newer one.
    if (key && key.length <= MAX_KEY_LENGTH && this.changes.isCurrent(stamp, tags)) {
      (this.isPrivate || this.#regulars.has(key) ? this.#regulars : this.#newcomers).set(key, kept);
      while (this.#newcomers.calculatedSize + this.#regulars.calculatedSize > this.maxBytes)
        this.#newcomers.pop();
    }
    return kept;
  }

  #promote(key: string): Kept | undefined {
    const kept = this.#newcomers.peek(key);
    if (kept) {
      this.#newcomers.delete(key);
      this.#regulars.set(key, kept);
    }
    return kept;
  }
}
