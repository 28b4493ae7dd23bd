import { maxOf } from './limits.js';

/** Roughly its length as JSON. Past the limit on an answer, it counts no further. */
export function lengthOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 5;
  // This is what will be written, and the object itself may be a graph with cycles.
  if ('toJSON' in value) return JSON.stringify(value)?.length ?? 0;
  let length = 0;
  const isList = Array.isArray(value);
  for (const key of isList ? value.keys() : Object.keys(value)) {
    length += (isList ? 1 : (key as string).length) + lengthOf((value as Record<string, unknown>)[key]);
    if (length > maxOf('answer')) break;
  }
  return length;
}
