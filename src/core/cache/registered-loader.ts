import { createHash } from 'node:crypto';
import { SetupError } from '../errors.js';
import { anyTag, columnPrefix, EVERYTHING, listTag } from '../freshness/tags.js';
import type { LoaderStats } from '../stats.js';
import { findNotJson } from '../support/not-json.js';
import { canonicalJson } from '../support/plain.js';
import { canonicalKey } from './keys.js';
import {
  type AlsoReads,
  type DeclaredLoader,
  isPlainColumn,
  type Reads,
  type ReadsColumn,
  readsOf,
} from './loader.js';

export interface Key {
  /** Names the entry, in memory and in Redis. */
  readonly id: string;
  /** Canonical, and the same for every user. */
  readonly text: string;
  /** What the batch function gets. */
  readonly value: unknown;
  /** One for each table that the loader declares, the first's first. */
  readonly tags: readonly string[];
  /** The entry is one signed-in user's. */
  readonly isOwned: boolean;
}

/** What a loader has been seen to read besides what it declares. */
export interface Undeclared {
  readonly tags: readonly string[];
  /** False if it reads a table whose changes cannot be followed. */
  readonly isCacheable: boolean;
}

export const NOTHING_UNDECLARED: Undeclared = { tags: [], isCacheable: true };

/** A loader within one Breakwater: what follows from its declaration, and its counts. */
export class RegisteredLoader {
  readonly stats: LoaderStats = {
    answers: { malformed: 0, memory: 0, bloom: 0, flight: 0, redis: 0, mutex: 0, postgres: 0 },
    negativeHits: 0,
    mutexWaits: 0,
    refreshes: 0,
    failedRefreshes: 0,
    mismatches: 0,
  };
  /** Set when its keys are plain values of one column, which is what a Bloom filter can hold. */
  readonly column: ReadsColumn | undefined;
  readonly tables: readonly string[];
  /** It makes no promise of freshness, so nothing about it is checked. */
  readonly isCachedByTime: boolean;
  /** The tracked tables that it was seen to read besides: by each one's quoted name, its plain one. */
  readonly undeclaredTables = new Map<string, string>();
  /** A table that it reads has lost its trigger, for now. */
  readsUntracked = false;
  /** Its last batch sent no statement through Breakwater, so the next one's values are unlikely to be cached. */
  wasLastUnchecked = false;
  #undeclared = NOTHING_UNDECLARED;
  /** Its entries stay out of Redis. */
  isPersonal: boolean;
  readonly #first: Reads<unknown>;
  readonly #others: readonly AlsoReads<unknown>[];
  readonly #idPrefix: string;

  constructor(
    readonly declared: DeclaredLoader,
    private readonly personalTables?: ReadonlySet<string>,
  ) {
    const { name, version = versionOf(declared) } = declared;
    const all = readsOf(declared);
    [this.#first, ...this.#others] = all;
    this.column = isPlainColumn(this.#first) ? this.#first : undefined;
    this.tables = all.flatMap((reads) => ('table' in reads ? [reads.table] : []));
    this.isCachedByTime = all.some((reads) => 'cachedByTimeAlone' in reads);
    this.isPersonal = declared.personal ?? false;
    for (const table of this.tables) this.noteRead(table);
    this.#idPrefix = `${name}/v${version}:`;
  }

  /**
   * Null when no row could match. `owner` is set for an entry of one user's own, or null when signed out.
   * `prefix` is the partition's.
   */
  keyOf(input: unknown, owner?: string | null, prefix = ''): Key | null {
    if (input === null || input === undefined) return null;
    if (typeof input !== 'string') this.#checkKey(input);
    const value = this.column ? canonicalKey[this.column.key](`${input as string | number}`) : input;
    if (value === null) return null;
    const text = this.column ? `${value as string | number}` : canonicalJson(value);
    const first = this.column
      ? columnPrefix(this.column.table, this.column.by) + text
      : tagOf(this.#first, value);
    if (first === null) return null;
    const tags = [first];
    for (const reads of this.#others) tags.push(tagOf(reads, value) ?? EVERYTHING);
    // The owner is quoted and comes first, so that no text in a key can pass for another user's entry.
    const id = prefix + (owner === undefined ? '' : `@${JSON.stringify(owner)}:`) + this.#idPrefix + text;
    return { id, text, value, tags, isOwned: typeof owner === 'string' };
  }

  get undeclared(): Undeclared {
    return this.readsUntracked ? { ...this.#undeclared, isCacheable: false } : this.#undeclared;
  }

  /** `tag` is what any change to the table writes. Without one, the loader is never cached again. */
  addUndeclared(quoted: string, table: string, tag: string | undefined): void {
    const { tags, isCacheable } = this.#undeclared;
    this.#undeclared = tag
      ? { tags: [...new Set([...tags, tag])], isCacheable }
      : { tags, isCacheable: false };
    if (tag) this.undeclaredTables.set(quoted, table);
  }

  /** Takes note of a table that it reads, declared or not. */
  noteRead(table: string): void {
    if (this.personalTables?.has(table)) this.isPersonal = this.declared.personal ?? true;
  }

  endOf(value: unknown): number {
    return (value === null ? undefined : this.declared.endsAt?.(value)) ?? Infinity;
  }

  /** An entry is found by its key's text, so a key whose text leaves something out would get another's value. */
  #checkKey(input: unknown): void {
    const { name } = this.declared;
    if (this.column) {
      if (typeof input !== 'object' && typeof input !== 'function') return;
      throw new TypeError(`Loader ${name} takes a string or a number as its key, got ${typeof input}.`);
    }
    const problem = findNotJson(input, 'key');
    if (problem) throw new TypeError(`Loader ${name} takes plain JSON as its key, but ${problem}.`);
  }
}

/** Redis outlasts a deployment, and a batch function that was edited must not be given its predecessor's values. */
const versionOf = ({ load }: DeclaredLoader): number =>
  createHash('sha256').update(String(load)).digest().readUInt32BE();

/** Null when no row could have the key's value in that column. */
function tagOf(reads: AlsoReads<unknown>, key: unknown): string | null {
  if ('list' in reads) return listTag(reads.table);
  if ('any' in reads) return anyTag(reads.table);
  if (!('by' in reads)) return EVERYTHING;
  const canonical = canonicalKey[reads.key](String('of' in reads ? reads.of(key) : key));
  return canonical === null ? null : columnPrefix(reads.table, reads.by) + canonical;
}

export function registerLoaders(loaders: Record<string, DeclaredLoader>): Map<string, RegisteredLoader> {
  const byName = new Map<string, RegisteredLoader>();
  const byProperty = new Map<string, RegisteredLoader>();
  const personalTables = new Set<string>();
  for (const loader of Object.values(loaders)) {
    const [first] = readsOf(loader);
    if (loader.personal && 'table' in first) personalTables.add(first.table);
  }
  for (const [property, loader] of Object.entries(loaders)) {
    const registered = byName.get(loader.name) ?? new RegisteredLoader(loader, personalTables);
    if (registered.declared !== loader) {
      throw new SetupError(`Two loaders are named ${loader.name}, and would read each other's entries.`);
    }
    byName.set(loader.name, registered);
    byProperty.set(property, registered);
  }
  return byProperty;
}
