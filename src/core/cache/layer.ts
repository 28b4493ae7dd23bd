import type { StatementCount } from '../postgres/database.js';
import type { Tenant } from '../postgres/tenant.js';
import type { Source } from '../stats.js';
import { type Entry, freshUntil, usableUntil } from './entry.js';
import type { Policy } from './policy.js';
import type { Key, RegisteredLoader } from './registered-loader.js';

export interface Batch {
  readonly loader: RegisteredLoader;
  readonly tenant: Tenant;
  /** Other requests' keys may join it. Otherwise it runs by itself, in its own request's async context. */
  readonly isShared: boolean;
  readonly keys: readonly Key[];
}

/** How keys are asked for. */
export interface LoadOptions extends Omit<Batch, 'keys'> {
  readonly policy: Policy;
  /** Postgres is out of reach, and the answer will be marked stale. */
  readonly unconfirmed: boolean;
  /** An expired value will not do: this is its refresh, or no refresh may run behind it. */
  readonly mustBeFresh?: boolean;
}

export interface CachedBatch extends Batch, LoadOptions {}

export interface LoadResult {
  readonly entry: Entry;
  readonly source: Source;
  readonly counted?: StatementCount;
}

/** Gives one promise for each key, so that a key that must wait holds up no other. */
export type Layer = (batch: CachedBatch) => Promise<LoadResult>[];

/** Without Postgres an old value is better than none, so age stops counting. A known change, or its end, still does. */
export const isYoungEnough = (entry: Entry, options: LoadOptions, now: number): boolean =>
  now < options.loader.endOf(entry.value) &&
  (options.unconfirmed || now < (options.mustBeFresh ? freshUntil : usableUntil)(entry, options.policy));

/** For each key, `choose` gives the answer or the layer to ask. Each layer is asked once, for all its keys. */
export function route(
  batch: CachedBatch,
  choose: (key: Key, index: number) => Promise<LoadResult> | Layer,
): Promise<LoadResult>[] {
  if (batch.keys.length === 1) {
    const only = choose(batch.keys[0]!, 0);
    return typeof only === 'function' ? only(batch) : [only];
  }
  const choices = batch.keys.map(choose);
  const [first] = choices;
  if (typeof first === 'function' && choices.every((choice) => choice === first)) return first(batch);
  for (const layer of choices) {
    if (typeof layer !== 'function') continue;
    const indexes = choices.flatMap((choice, index) => (choice === layer ? [index] : []));
    const answers = layer({ ...batch, keys: indexes.map((index) => batch.keys[index]!) });
    for (const [position, index] of indexes.entries()) choices[index] = answers[position]!;
  }
  return choices as Promise<LoadResult>[];
}

/** The answers of a step that cannot start until something has been awaited. */
export const later = (batch: Batch, answers: Promise<Promise<LoadResult>[]>): Promise<LoadResult>[] =>
  batch.keys.map((_key, index) => answers.then((all) => all[index]!));

/** A layer that shows each of `next`'s answers to `see` on the way back. */
export const observing =
  (next: Layer, see: (answer: LoadResult, key: Key, batch: CachedBatch) => void): Layer =>
  (batch) =>
    next(batch).map((pending, index) =>
      pending.then((answer) => {
        see(answer, batch.keys[index]!, batch);
        return answer;
      }),
    );
