/**
 * Names the first part of `value` that JSON would empty or garble, as in "tags is a Set". In a key, that is
 * also whatever JSON cannot see, since two keys that differ only there would share one entry.
 */
export function findNotJson(value: unknown, role: 'key' | 'value'): string | undefined {
  const found = search(value, role === 'key');
  return found && `${found.path.join('.') || `the ${role}`} is ${found.what}`;
}

interface Found {
  path: string[];
  what: string;
}

function search(value: unknown, isKey: boolean): Found | undefined {
  const what = problemWith(value, isKey);
  if (what) return { path: [], what };
  if (typeof value !== 'object' || value === null || hasToJson(value)) return undefined;
  for (const name of Object.keys(value)) {
    const found = search((value as Record<string, unknown>)[name], isKey);
    if (found) return { ...found, path: [name, ...found.path] };
  }
  return undefined;
}

const hasToJson = (value: object): boolean => typeof (value as Date).toJSON === 'function';

function problemWith(value: unknown, isKey: boolean): string | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : String(value);
  // A key's bigint is written as its digits.
  if (typeof value === 'bigint') return isKey ? undefined : 'a bigint';
  if (typeof value === 'function' || typeof value === 'symbol')
    return isKey ? `a ${typeof value}` : undefined;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return undefined;

  const prototype = Object.getPrototypeOf(value) as object | null;
  if (prototype === Object.prototype || prototype === null)
    return isKey && hasSymbolNames(value) ? 'an object with a symbol for a name' : undefined;
  if (!isKey && ArrayBuffer.isView(value)) return 'bytes';
  if (hasToJson(value)) return undefined;
  // Sets, maps, promises and the like keep their contents where JSON does not look. So may any class.
  const isOpaque = isKey || Object.prototype.toString.call(value) !== '[object Object]';
  return isOpaque ? `a ${value.constructor.name}` : undefined;
}

const hasSymbolNames = (value: object): boolean =>
  Object.getOwnPropertySymbols(value).some((name) => Object.prototype.propertyIsEnumerable.call(value, name));
