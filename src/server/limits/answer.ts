import type { ExecutionResult } from 'graphql';
import { lengthOf } from './length.js';
import { maxOf, overLimit } from './limits.js';
import { outOfMemory } from './memory.js';
import type { Stop } from './meter.js';

const MAX_OUTLINED_LENGTH = 200;
/** A mutation has at most this many fields, and each may have failed for a reason of its own. */
const MAX_KEPT_ERRORS = maxOf('aliases');

/** What a payload says of itself, such as its outcome. */
const outline = (value: unknown, depth = 0): unknown =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && depth < 2
    ? Object.fromEntries(Object.entries(value).map(([name, field]) => [name, outline(field, depth + 1)]))
    : typeof value !== 'object' && lengthOf(value) <= MAX_OUTLINED_LENGTH
      ? value
      : null;

/** The answer of an operation that was stopped at a limit. A mutation has happened, so it keeps its outcome. */
export function cutShort({ data, errors = [] }: ExecutionResult, by: Stop, wrote: boolean): ExecutionResult {
  const error = by === 'memory' ? outOfMemory('operations') : overLimit(by);
  if (!wrote) {
    error.extensions.http ??= { status: 503 };
    return { errors: [error] };
  }
  delete error.extensions.http;
  const ofOutline = errors.filter(({ path = [] }) => path.length <= 2).slice(0, MAX_KEPT_ERRORS);
  return { data: outline(data) as never, errors: [...ofOutline, error] };
}
