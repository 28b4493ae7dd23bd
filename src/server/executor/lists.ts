import { maxOf } from '../limits/limits.js';
import type { Meter } from '../limits/meter.js';

/** An iterable may never end, so it is read only to one item past the limit. */
export function itemsOf(iterable: Iterable<unknown>, meter: Meter): readonly unknown[] {
  if (Array.isArray(iterable)) return iterable;
  const items: unknown[] = [];
  const room = meter.stoppedBy ? 0 : maxOf('values') - meter.values;
  for (const item of iterable) if (items.push(item) > room) break;
  return items;
}

const nothing = (): void => undefined;

function ignoreItem(item: unknown): void {
  if (item instanceof Promise) item.then(ignoreItem, nothing);
  else if (Array.isArray(item)) ignore(item, 0);
}

/** For items that will be read later, or never. A promise that is rejected with no handler would end the process. */
export function ignore(items: readonly unknown[], from: number): void {
  for (let index = from; index < items.length; index++) ignoreItem(items[index]);
}
