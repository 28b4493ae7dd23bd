/** What a value becomes once it has been through JSON: read-only, with dates as ISO strings. */
export type Plain<T> = T extends Date
  ? string
  : T extends object
    ? { readonly [K in keyof T]: Plain<T[K]> }
    : T;

export function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) {
    Object.values(value).forEach(deepFreeze);
    Object.freeze(value);
  }
  return value;
}

/** Whether Postgres would store this text as it is: it refuses NUL, and alters half a surrogate pair. */
export const isStorableText = (text: string): boolean => !/[\0\p{Surrogate}]/u.test(text);

function sortedKeys(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return value.toString();
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Whether an object holds only strings, under names that are in order already. */
function isFlatAndSorted(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'string';
  let last = '';
  for (const name in value) {
    if (name < last || typeof (value as Record<string, unknown>)[name] !== 'string') return false;
    last = name;
  }
  return Object.getPrototypeOf(value) === Object.prototype;
}

/** JSON with sorted keys, so that equal values have equal text. A replacer makes that several times slower. */
export const canonicalJson = (value: unknown): string =>
  isFlatAndSorted(value) ? JSON.stringify(value) : JSON.stringify(value, sortedKeys);
