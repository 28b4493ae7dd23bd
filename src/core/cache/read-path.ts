import type { Follower } from '../freshness/follower.js';
import { NO_SNAPSHOT } from '../freshness/snapshot.js';
import type { Orm } from '../postgres/orm.js';
import type { Logger, WarnOnce } from '../support/logger.js';
import type { Filters } from './bloom.js';
import { newEntry } from './entry.js';
import { flightLayer } from './flights.js';
import { type LoadResult, type Batch, type Layer, observing, route, type LoadOptions } from './layer.js';
import type { Memory } from './memory.js';
import { mutexLayer } from './mutex.js';
import { refresher } from './refresh.js';
import type { Key } from './registered-loader.js';
import { type Read, sharedBatches } from './shared-batches.js';
import { redisLayer, type SharedParts } from './shared.js';

const REFUSED: LoadResult = { entry: newEntry(null, NO_SNAPSHOT, 0), source: 'bloom' };

export interface ReadPath {
  /** Asks memory, then the Bloom filter. Neither gains from a batch, so only other keys go to `batched`. */
  find(
    key: Key,
    options: LoadOptions,
    batched: (key: Key) => Promise<LoadResult>,
  ): LoadResult | Promise<LoadResult>;
  /** For the keys that `find` passed on. */
  cached: Layer;
  uncached: (batch: Batch) => Promise<LoadResult>[];
}

interface Parts extends SharedParts {
  read: Read;
  orm?: Orm;
  memory: Memory;
  follower: Follower;
  filters?: Filters;
  logger: Logger;
  warnOnce: WarnOnce;
}

/** The layers between a resolver and Postgres, from the last to be asked to the first. */
export function readPath(parts: Parts): ReadPath {
  const { read, memory, follower, filters, changes, clock, logger } = parts;
  const postgres = sharedBatches(read, changes, clock, parts.warnOnce, parts.orm);
  const mutex = mutexLayer(postgres, parts);
  const redis = redisLayer(mutex, parts);
  const shared: Layer = (batch) =>
    route(batch, (key) => {
      if (batch.loader.isPersonal) return postgres;
      // Readers would queue for the mutex one by one, each waiting for a value that is never stored.
      if (batch.loader.wasLastUnchecked) return postgres;
      // A user's own value has one reader, so it needs no mutex, and Redis would seldom have it. Its six commands
      // cost more than its share of the statement that answers all who are waiting.
      if (key.isOwned && batch.policy.localTtlSeconds > 0) return postgres;
      // After a change Redis is most likely outdated too. The mutex reads it anyway, which saves a round trip.
      return memory.holdsOutdated(key) ? mutex : redis;
    });
  const flights = flightLayer(shared, changes, clock);
  // A refresh is no flight: readers who may be served the expired value would join it, and wait.
  const reload = observing(shared, ({ entry }, key, { policy }) => memory.keep(key, entry, policy));
  const refreshIfExpired = refresher(reload, clock, logger);

  const cached = observing(flights, ({ entry, source }, key, batch) => {
    memory.keep(key, entry, batch.policy);
    refreshIfExpired(key, entry, batch);
    const passedBy = entry.value === null && source === 'postgres' && filters?.guarding(batch);
    if (passedBy && !passedBy.excludes(key.text)) passedBy.falsePositives++;
  });

  const find: ReadPath['find'] = (key, options, batched) => {
    const entry = memory.find(key, options);
    if (entry) {
      refreshIfExpired(key, entry, options);
      return { entry, source: 'memory' };
    }
    const filter = filters?.guarding(options);
    if (!filter?.excludes(key.text)) return batched(key);
    // The id may have been made on another instance since the last poll, so "no" waits for the next one.
    return follower.catchUp().then(() => {
      if (!filter.excludes(key.text)) return batched(key);
      filter.refusals++;
      return REFUSED;
    });
  };

  return { find, cached, uncached: postgres };
}
