import { SetupError } from '../errors.js';
import type { Query } from '../postgres/database.js';
import type { Plain } from '../support/plain.js';
import { canonicalKey, type KeyType, type KeyTypes } from './keys.js';
import type { EntityManager, OrmInstance } from '../postgres/orm.js';

/** The rows whose column `by` equals the key. */
export interface ReadsColumn<T extends KeyType = KeyType> {
  table: string;
  by: string;
  key: T;
}

/** Some of the rows with one value in a column, such as a page of them. `of` finds that value in the key. */
export interface ReadsWithinColumn<K> extends ReadsColumn {
  of: (key: K) => string | number;
}

/** Which rows a table has, and their order. The value must hold ids and sort columns only. */
export interface ReadsList {
  table: string;
  /** For `trackSql`, name the columns that the list is sorted or filtered by. `true` stands for them all. */
  list: true | readonly string[];
}

/** Any of a table's rows, so that every change to the table outdates the value. */
export interface ReadsAny {
  table: string;
  any: true;
}

/** A table outside the log, which is written only in transactions that also change what the loader reads first. */
export interface ReadsAlongside {
  table: string;
  changesWithFirst: true;
}

/** Something that is not under the change log. It may be wrong for as long as it is cached. */
export interface ReadsUntracked {
  cachedByTimeAlone: true;
}

export type Reads<K> = ReadsColumn | ReadsWithinColumn<K> | ReadsList | ReadsAny | ReadsUntracked;

/** One of a loader's further tables. A column without `of` is compared with the key itself. */
export type AlsoReads<K> = Reads<K> | ReadsAlongside;

/** Key checks and the Bloom filter follow the first. */
type OneOrMore<First, K> = First | readonly [First, ...AlsoReads<K>[]];

/**
 * Loads many keys, ideally with one statement. It gives a map, where a missing key is "not found"; or, as for
 * DataLoader, an array in the keys' order, where an error fails its key alone.
 */
export type BatchFunction<K, V> = (
  keys: K[],
  em: EntityManager,
  query: Query,
) => PromiseLike<ReadonlyMap<K, V> | ArrayLike<V | Error | null | undefined>>;

interface Declaration<R, K, V> {
  /** Names its entries in Redis and its series in metrics. */
  name: string;
  /** Keeps two deployments from reading each other's entries. By default it follows the text of `load`. */
  version?: number;
  reads: OneOrMore<R, NoInfer<K>>;
  load: BatchFunction<K, V>;
  /**
   * Says that its values depend on the keys and the partition alone, so that one batch may serve many requests
   * under any policy. Without it, only loads under a `PUBLIC` `@cache` share a batch.
   */
  shared?: boolean;
  /**
   * Its keys and values are personal data, so they never go to Redis, where nothing could erase them. Saying so
   * marks its first table: every loader that reads that table is personal too, unless it says `false`.
   */
  personal?: boolean;
  /** When a value becomes wrong by the clock alone, in milliseconds since 1970. Nothing keeps it past then. */
  endsAt?(value: Plain<NoInfer<V>>): number | null | undefined;
}

/** `Input` is what resolvers pass; `K` is what the batch function gets once that has been checked. */
export interface Loader<Input, K, V> extends Declaration<Reads<K>, K, V> {
  /** Never set: it only carries the type. */
  readonly input?: Input;
}

/** A loader whose declaration follows from the ORM's metadata. The test kit has no ORM. */
export interface EntityLoader<Input, K, V> {
  readonly name: string;
  declare(orm: OrmInstance | undefined): Loader<Input, K, V>;
}

/* eslint-disable @typescript-eslint/no-explicit-any -- keys are both taken and given, so `unknown` fits no loader */
export type DeclaredLoader = Loader<any, any, any>;
export type AnyLoader = DeclaredLoader | EntityLoader<any, any, any>;
/* eslint-enable @typescript-eslint/no-explicit-any */

export type Declared<L> = L extends { declare(orm: never): infer D } ? D : L;

/** One loader as a resolver sees it: batched for the request, and cached as the field's `@cache` says. */
export interface RequestLoader<Input, V> {
  load(key: Input): Promise<V | null>;
  loadMany(keys: readonly Input[]): Promise<(V | null)[]>;
  /** This and the next two are DataLoader's, and affect this request alone. */
  clear(key: Input): this;
  clearAll(): this;
  prime(key: Input, value: V | null | Error): this;
}

/** An error in a batch's array is thrown, never given. A row with a name and a message is no error. */
type WithoutErrors<V> = V extends Error ? ('stack' extends keyof V ? never : V) : V;

export type Loaders<L extends Record<string, AnyLoader>> = {
  readonly [N in keyof L]: Declared<L[N]> extends {
    input?: infer Input;
    load: BatchFunction<infer _K, infer V>;
  }
    ? RequestLoader<Input, Plain<WithoutErrors<V>>>
    : never;
};

/** Declares a loader by what it reads. Its tags, id check and Bloom filter follow from that. */
export function defineLoader<T extends KeyType, V>(
  loader: Declaration<ReadsColumn<T> & { of?: never }, KeyTypes[T], V>,
): Loader<string | number, KeyTypes[T], V>;
export function defineLoader<K, V>(
  loader: Declaration<ReadsWithinColumn<K> | ReadsList | ReadsAny | ReadsUntracked, K, V>,
): Loader<K, K, V>;
export function defineLoader(loader: unknown): unknown {
  const problem = findProblem(loader as DeclaredLoader);
  if (problem) throw new SetupError(`Loader ${(loader as DeclaredLoader).name}: ${problem}.`);
  return loader;
}

export const readsOf = ({ reads }: DeclaredLoader): [Reads<unknown>, ...AlsoReads<unknown>[]] =>
  [reads].flat() as never;

/** Gives each loader its declaration. One that stands under two names stays one. */
export function resolveLoaders(
  loaders: Record<string, AnyLoader>,
  orm: OrmInstance | undefined,
): Record<string, DeclaredLoader> {
  const declared = new Map<AnyLoader, DeclaredLoader>();
  for (const [property, loader] of Object.entries(loaders)) {
    if (declared.has(loader)) continue;
    const { declare, load, reads } = (loader ?? {}) as Partial<
      EntityLoader<never, never, never> & DeclaredLoader
    >;
    if (!declare && !(typeof load === 'function' && reads))
      throw new SetupError(`loaders.${property} must come from defineLoader, got ${typeof loader}.`);
    declared.set(loader, 'declare' in loader ? loader.declare(orm) : loader);
  }
  return Object.fromEntries(Object.entries(loaders).map(([name, loader]) => [name, declared.get(loader)!]));
}

const SHAPES =
  '{ table, by, key }, { table, list: true }, { table, any: true } or { cachedByTimeAlone: true }';

function findProblem(loader: DeclaredLoader): string | undefined {
  const { name, load } = loader;
  if (typeof name !== 'string' || !/^[\w.-]+$/.test(name))
    return 'its name must be letters, digits, _, . or -';
  if (typeof load !== 'function') return `load must be a function, got ${typeof load}`;
  const flag = (['shared', 'personal'] as const).find(
    (each) => ![undefined, true, false].includes(loader[each]),
  );
  if (flag) return `${flag} must be true or false, got ${typeof loader[flag]}`;
  const [first, ...others] = readsOf(loader);
  const problem = [first, ...others].map(problemWith).find(Boolean);
  if (problem) return problem;
  // The key may then be any JSON value, which no column could equal.
  const unmatched = !isPlainColumn(first) && others.find(isPlainColumn);
  return unmatched ? `reads of ${unmatched.table} needs of, to find ${unmatched.by} in the key` : undefined;
}

function problemWith(reads: AlsoReads<unknown>, index: number): string | undefined {
  const { table, by, key, list, any, changesWithFirst, cachedByTimeAlone } = (reads ?? {}) as Partial<
    ReadsColumn & ReadsList & ReadsAny & ReadsAlongside & ReadsUntracked
  >;
  if (cachedByTimeAlone) return undefined;
  if (!table || !(by || list || any || (changesWithFirst && index > 0)))
    return `reads must be ${SHAPES}, got ${JSON.stringify(reads)}`;
  if (by && !Object.hasOwn(canonicalKey, key!))
    return `reads.key must be uuid, integer, bigint or text, got ${JSON.stringify(key)}`;
  return undefined;
}

/** The key is the column's value. */
export const isPlainColumn = (reads: AlsoReads<unknown>): reads is ReadsColumn =>
  'by' in reads && !('of' in reads);

/** Shapes rows for a batch function that finds at most one for each key. */
export const indexBy = <K, V>(rows: readonly V[], keyOf: (row: V) => K): Map<K, V> =>
  new Map(rows.map((row) => [keyOf(row), row]));

/** Shapes rows for a batch function that finds several for each key. Their order is kept. */
export function groupBy<K, V>(rows: readonly V[], keyOf: (row: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const row of rows) {
    const group = groups.get(keyOf(row));
    if (group) group.push(row);
    else groups.set(keyOf(row), [row]);
  }
  return groups;
}
