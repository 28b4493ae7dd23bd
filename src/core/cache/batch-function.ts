import type { Session } from '../postgres/database.js';
import { findNotJson } from '../support/not-json.js';
import type { Key, RegisteredLoader } from './registered-loader.js';

/** Calls a loader's batch function, and gives each key's value, or the error that fails that key alone. */
export async function callBatchFunction(
  loader: RegisteredLoader,
  keys: readonly Key[],
  { em, query }: Session,
): Promise<unknown[]> {
  const found: unknown = await loader.declared.load(
    keys.map((key) => key.value),
    em,
    query,
  );
  const values = inOrderOf(keys, found, loader);
  for (const value of values) {
    const problem = value instanceof Error ? undefined : findNotJson(value, 'value');
    if (problem) throw new TypeError(`Loader ${loader.declared.name} must give plain JSON, but ${problem}.`);
  }
  return values;
}

function inOrderOf(keys: readonly Key[], found: unknown, { declared, column }: RegisteredLoader): unknown[] {
  if (found instanceof Map) {
    // The driver may give an integer column as a number, a string or a bigint.
    const byText = column && new Map([...found].map(([key, value]) => [String(key), value]));
    return keys.map((key): unknown => (byText ? byText.get(key.text) : found.get(key.value)));
  }
  if (Array.isArray(found) && found.length === keys.length) return found;
  const got = Array.isArray(found) ? `an array of length ${found.length}` : typeof found;
  throw new TypeError(
    `Loader ${declared.name} must return a Map from key to value, or an array of length ${keys.length} in the keys' order, got ${got}.`,
  );
}
