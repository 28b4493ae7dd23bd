import type { Clock } from '../support/clock.js';
import type { Logger } from '../support/logger.js';
import { type Entry, freshUntil } from './entry.js';
import type { Layer, LoadOptions } from './layer.js';
import type { Key } from './registered-loader.js';

const MAX_REFRESHES = 1000;

/** Is shown each entry that is served. Behind an expired one it runs one load, through `reload`. */
export function refresher(
  reload: Layer,
  clock: Clock,
  logger: Logger,
): (key: Key, entry: Entry, options: LoadOptions) => void {
  const refreshing = new Set<string>();

  return (key, entry, options) => {
    const { loader, policy } = options;
    if (policy.staleSeconds === 0 || options.unconfirmed || options.mustBeFresh) return;
    if (entry.value === null || clock.now() < freshUntil(entry, policy)) return;
    if (refreshing.has(key.id) || refreshing.size >= MAX_REFRESHES) return;
    refreshing.add(key.id);
    loader.stats.refreshes++;
    void reload({ ...options, keys: [key], mustBeFresh: true })[0]!
      .catch((err: unknown) => {
        loader.stats.failedRefreshes++;
        logger.warn({ err, loader: loader.declared.name }, 'A background refresh failed');
      })
      .finally(() => refreshing.delete(key.id));
  };
}
