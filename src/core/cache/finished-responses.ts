import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { KnownChanges } from '../freshness/known-changes.js';
import { NO_SNAPSHOT, type Snapshot } from '../freshness/snapshot.js';
import type { Clock } from '../support/clock.js';
import { deferred } from '../support/waiting.js';
import type { Audit, Served } from './audit.js';
import { type Hits, HotAnswers } from './hot-answers.js';

/** V8 hashes longer strings by their length alone, so a map of them can be made to crawl. */
const MAX_KEY_LENGTH = 16_000;
const OVERHEAD_BYTES = 500;
const TAG_BYTES = 100;
const SERVED_BYTES = 400;
const REGULARS_SHARE = 0.7;
const REVALIDATION_WAIT_MS = 500;
/** After a try at a template that gave none. It doubles each time. */
const RETRY_MS = { first: 100, most: 60_000 };

/** The whole answer to a public query. */
export interface FinishedResponse {
  /** JSON text, the same for every JSON media type. */
  readonly body: string;
  readonly byteLength: number;
  readonly etag: string;
  readonly cacheControl: string;
  /** When the clock makes it wrong. */
  readonly changesAt: number;
}

/** The public bytes of an answer that has holes. Only the executor that made it knows the rest of its form. */
export interface KeptTemplate {
  readonly byteLength: number;
}

export interface Validity {
  /** The instance's snapshot when the request began: all that it read was current then, or later. */
  stamp: Snapshot;
  tags: readonly string[];
  expiresAt: number;
  /** When it becomes wrong by the clock, rather than merely old. */
  changesAt: number;
  /** What it was made from, for the audit: a hot page's values are not asked for again. */
  served: readonly Served[];
}

const NEVER_VALID: Validity = { stamp: NO_SNAPSHOT, tags: [], expiresAt: 0, changesAt: 0, served: [] };

/** What is known of a request whose answer differs between callers. */
interface Varying {
  /** Short, so that the keys of users' own answers need not repeat the request. */
  readonly serial: number;
  retryAt: number;
  retryMs: number;
}

/** What is kept under a key: a whole response, or with `varying`, a template or only the note that one is needed. */
class Kept implements FinishedResponse, Validity {
  body = '';
  byteLength = 0;
  etag = '';
  cacheControl = '';
  template: KeptTemplate | undefined = undefined;
  varying: Varying | undefined = undefined;
  hits: Hits = { count: 0, countedAt: -Infinity };
  /** The request that is making its successor. */
  revalidation: { stamp: Snapshot; made: Promise<Kept | undefined> } | undefined = undefined;
  stamp: Snapshot;
  readonly tags: readonly string[];
  readonly expiresAt: number;
  readonly changesAt: number;
  readonly served: readonly Served[];

  constructor({ stamp, tags, expiresAt, changesAt, served }: Validity) {
    this.stamp = stamp;
    this.tags = tags;
    this.expiresAt = expiresAt;
    this.changesAt = changesAt;
    this.served = served;
  }
}

/** Ends a revalidation, with what it made. */
export type EndRevalidation = (made?: FinishedResponse) => void;

/** Keeps the template that a request has made, or notes that it could make none. */
export type EndTemplate = (made?: { template: KeptTemplate; validity: Validity }) => void;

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
 * Kept answers, under the same rule of freshness as values. An answer begins as a newcomer, and becomes a regular when
 * it is asked for again. Newcomers have all the room that regulars leave: in a fixed share, pages that are asked for in
 * turn would push each other out before any came round again, while the rest stood empty.
 */
export class FinishedResponses {
  #hits = 0;
  #serials = 0;
  readonly #newcomers: LRUCache<string, Kept>;
  readonly #regulars: LRUCache<string, Kept>;
  readonly #hot: HotAnswers<Kept>;

  constructor(
    private readonly changes: KnownChanges,
    private readonly clock: Clock,
    private readonly audit: Audit,
    private readonly maxBytes: number,
  ) {
    this.#newcomers = newSegment(maxBytes);
    this.#regulars = newSegment(maxBytes * REGULARS_SHARE);
    this.#hot = new HotAnswers(clock);
  }

  get stats(): { entries: number; bytes: number; hits: number } {
    const [a, b] = [this.#newcomers, this.#regulars];
    return { entries: a.size + b.size, bytes: a.calculatedSize + b.calculatedSize, hits: this.#hits };
  }

  /** Whether a whole response is kept, current or not. */
  has(key: string): boolean {
    const kept = this.#peek(key);
    return kept !== undefined && !kept.varying;
  }

  /** If the answer to this request is known to differ between callers: a number that stands for the request. */
  serialOf(key: string): number | undefined {
    return this.#peek(key)?.varying?.serial;
  }

  /** Current as of the last poll. Unless it will be marked stale, the caller must know that poll to be recent. */
  find(key: string, stale = false): FinishedResponse | undefined {
    const kept = this.#get(key);
    return kept && !kept.varying && this.#serves(key, kept, stale) ? kept : undefined;
  }

  /** As `find`. */
  findTemplate(key: string, stale: boolean): KeptTemplate | undefined {
    const kept = this.#get(key);
    return kept?.template && this.#serves(key, kept, stale) ? kept.template : undefined;
  }

  /** The template that is kept under the key, current or not. */
  lastTemplate(key: string): KeptTemplate | undefined {
    return this.#peek(key)?.template;
  }

  keep(key: string, body: string, cacheControl: string, validity: Validity): FinishedResponse {
    const kept = new Kept(validity);
    kept.body = body;
    kept.byteLength = Buffer.byteLength(body);
    kept.cacheControl = cacheControl;
    kept.etag = `"${hash('sha256', body, 'base64url').slice(0, 22)}"`;
    this.#replace(key, kept);
    return kept;
  }

  /** A template is made only for a request that comes again, so the first one just leaves this note. */
  noteVarying(key: string): void {
    if (this.#peek(key)?.varying) return;
    const note = new Kept(NEVER_VALID);
    note.varying = { serial: ++this.#serials, retryAt: -Infinity, retryMs: RETRY_MS.first };
    this.#put(key, note);
  }

  /** After a miss: whether this is the one request that is to remake a hot answer, and so must not look again. */
  claim(key: string): boolean {
    const kept = this.#regulars.peek(key);
    return kept !== undefined && this.#hot.claim(kept);
  }

  /** After a miss: lets others who ask for an outdated response wait for this request, and not all execute. */
  beginRevalidation(key: string): EndRevalidation | undefined {
    const kept = this.#regulars.peek(key);
    return kept && !kept.varying ? (this.#revalidate(kept) as EndRevalidation) : undefined;
  }

  /** As `beginRevalidation`. Undefined if no template is needed, or if the last try failed a moment ago. */
  beginTemplate(key: string): EndTemplate | undefined {
    const kept = this.#regulars.peek(key);
    const varying = kept?.varying;
    if (!varying || this.clock.monotonic() < varying.retryAt) return undefined;
    const end = this.#revalidate(kept);
    return (made) => {
      if (!made) {
        varying.retryAt = this.clock.monotonic() + varying.retryMs;
        varying.retryMs = Math.min(varying.retryMs * 2, RETRY_MS.most);
        return end();
      }
      const successor = new Kept(made.validity);
      successor.template = made.template;
      successor.byteLength = made.template.byteLength;
      successor.varying = varying;
      varying.retryMs = RETRY_MS.first;
      this.#replace(key, successor);
      end(successor);
    };
  }

  joinRevalidation(key: string): Promise<FinishedResponse | undefined> | undefined {
    return this.#peek(key)?.varying ? undefined : this.#join(key);
  }

  joinTemplate(key: string): Promise<KeptTemplate | undefined> | undefined {
    return this.#peek(key)?.varying ? this.#join(key)?.then((made) => made?.template) : undefined;
  }

  /** For each poll, once its changes are known. `before` is the snapshot of the one before it. */
  holdPoll(before: Snapshot): Promise<void> | undefined {
    return this.#hot.holdPoll((key) => {
      const kept = this.#regulars.peek(key);
      const wasCurrent = kept?.stamp.epoch === before.epoch && kept.stamp.clock >= before.clock;
      return wasCurrent && !this.changes.isCurrent(kept.stamp, kept.tags) ? kept : undefined;
    });
  }

  #serves(key: string, kept: Kept, stale: boolean): boolean {
    if (this.clock.now() >= (stale ? kept.changesAt : kept.expiresAt)) return false;
    if (!this.changes.renew(kept, kept.tags) && !this.#hot.mayServeOutdated(kept)) return false;
    this.#hits++;
    this.#hot.noteHit(key, kept);
    if (!stale && this.audit.isDue()) this.audit.check(kept.served, kept.stamp);
    return true;
  }

  #revalidate(kept: Kept): (made?: Kept) => void {
    this.#hot.claim(kept);
    const { promise, resolve } = deferred<Kept | undefined>();
    const revalidation = (kept.revalidation = { stamp: this.changes.snapshot, made: promise });
    const end = (made?: Kept): void => {
      clearTimeout(timer);
      if (kept.revalidation === revalidation) kept.revalidation = undefined;
      this.#hot.release(kept);
      resolve(made);
    };
    const timer = setTimeout(end, REVALIDATION_WAIT_MS);
    return end;
  }

  /** Like a load in flight, a revalidation is joined only if it began after the latest change to what it reads. */
  #join(key: string): Promise<Kept | undefined> | undefined {
    const kept = this.#regulars.peek(key);
    const revalidation = kept?.revalidation;
    if (!revalidation || !this.changes.isCurrent(revalidation.stamp, kept.tags)) return undefined;
    const askedAt = this.changes.snapshot;
    return revalidation.made.then((made) => {
      if (!made || this.clock.now() >= made.expiresAt) return undefined;
      // The check above covers only what the last answer read.
      const hasSameTags = made.tags.every((tag, index) => tag === kept.tags[index]);
      if (!hasSameTags && !this.changes.wasCurrent(made.stamp, made.tags, askedAt)) return undefined;
      this.#hits++;
      this.#hot.noteHit(key, kept);
      return made;
    });
  }

  /** A slow request's answer must not replace a newer one. */
  #replace(key: string, kept: Kept): void {
    if (this.changes.isCurrent(kept.stamp, kept.tags)) this.#put(key, kept);
  }

  #put(key: string, kept: Kept): void {
    if (!key || key.length > MAX_KEY_LENGTH) return;
    const regular = this.#regulars.peek(key);
    (regular ? this.#regulars : this.#newcomers).set(key, kept);
    while (this.#newcomers.calculatedSize + this.#regulars.calculatedSize > this.maxBytes)
      this.#newcomers.pop();
    if (!regular) return;
    kept.hits = regular.hits;
    this.#hot.release(regular);
  }

  #peek(key: string): Kept | undefined {
    return this.#regulars.peek(key) ?? this.#newcomers.peek(key);
  }

  /** Promotes a newcomer. */
  #get(key: string): Kept | undefined {
    const regular = this.#regulars.get(key);
    if (regular) return regular;
    const kept = this.#newcomers.peek(key);
    if (kept) {
      this.#newcomers.delete(key);
      this.#regulars.set(key, kept);
    }
    return kept;
  }
}
