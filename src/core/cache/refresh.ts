import type { Clock } from '../support/clock.js';
import type { Logger } from '../support/logger.js';
import { freshUntil } from './entry.js';
import { type Layer, observing } from './layer.js';

const MAX_REFRESHES = 1000;

/** When `next` serves an expired value, runs one load through `reload` behind it. */
export function refreshLayer(next: Layer, reload: Layer, clock: Clock, logger: Logger): Layer {
  const refreshing = new Set<string>();

  const serveAndRefresh = observing(next, ({ entry }, key, batch) => {
    const { loader, policy } = batch;
    if (entry.value === null || clock.now() < freshUntil(entry, policy)) return;
    if (refreshing.has(key.id) || refreshing.size >= MAX_REFRESHES) return;
    refreshing.add(key.id);
    loader.stats.refreshes++;
    void reload({ ...batch, keys: [key], mustBeFresh: true })[0]!
      .catch((err: unknown) => {
        loader.stats.failedRefreshes++;
        logger.warn({ err, loader: loader.declared.name }, 'A background refresh failed');
      })
      .finally(() => refreshing.delete(key.id));
  });

  return (batch) => (batch.policy.staleSeconds > 0 && !batch.unconfirmed ? serveAndRefresh : next)(batch);
}
