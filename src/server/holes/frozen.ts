const MAX_DEPTH = 32;
const VALUE_BYTES = 32;

/**
 * Roughly what a value takes in memory, or Infinity unless it is plain data that is frozen throughout. Only such a
 * value may be the parent of many callers' resolvers: on any other, one could leave something for the next to find.
 */
export function sizeIfFrozen(value: unknown, maxBytes: number, depth = 0): number {
  if (typeof value === 'function') return Infinity;
  if (typeof value === 'string') return VALUE_BYTES + value.length;
  if (typeof value !== 'object' || value === null) return VALUE_BYTES;
  const prototype = Object.getPrototypeOf(value) as unknown;
  const isPlain = prototype === Object.prototype || prototype === Array.prototype || prototype === null;
  if (!isPlain || !Object.isFrozen(value) || depth > MAX_DEPTH) return Infinity;

  let bytes = VALUE_BYTES;
  for (const name of Reflect.ownKeys(value)) {
    const property = Object.getOwnPropertyDescriptor(value, name)!;
    bytes += 'value' in property ? sizeIfFrozen(property.value, maxBytes - bytes, depth + 1) : Infinity;
    if (bytes > maxBytes) return Infinity;
  }
  return bytes;
}
