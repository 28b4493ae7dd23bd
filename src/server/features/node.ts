import type { BreakwaterContext } from '../../core/index.js';
import { keepNothing } from './declarations.js';
import type { NodeFinder } from './feature.js';

/** A Bloom filter is built on its first use, and this query uses the filter of every type. */
export const WARM_FILTERS = 'query WarmFilters { node(id: "00000000-0000-0000-0000-000000000000") { id } }';

/** An id does not say which table it is from, so every type is asked. `unkept` are the types whose answers may not be kept. */
export const nodeResolver =
  (finders: Record<string, NodeFinder>, unkept: readonly string[]) =>
  async (_: unknown, { id }: { id: string }, context: BreakwaterContext): Promise<object | null> => {
    const node = await firstFound(
      Object.entries(finders).map(async ([__typename, find]) => {
        const row = await find(id, context as never);
        return row && { ...row, __typename };
      }),
    );
    // Reading the caller makes every null private. Otherwise Cache-Control would tell another's order from an unknown
    // id.
    if (!node) context.caller();
    if (node ? unkept.includes(node.__typename) : unkept.length > 0) keepNothing(context);
    return node;
  };

/** A hit does not wait for the misses, which may each wait for a poll. After a failure, null would be a guess. */
function firstFound<T>(lookups: Promise<T | null>[]): Promise<T | null> {
  return new Promise((resolve, reject) => {
    const settled = Promise.allSettled(
      lookups.map((lookup) => lookup.then((found) => found && resolve(found))),
    );
    settled.then(() => Promise.all(lookups)).then(() => resolve(null), reject);
  });
}
