import type { Logger } from '../support/logger.js';
import type { Filters } from './bloom.js';
import { flightLayer } from './flights.js';
import type { Answer, Batch, Layer } from './layer.js';
import type { Memory } from './memory.js';
import { mutexLayer } from './mutex.js';
import { refreshLayer } from './refresh.js';
import { type Read, sharedBatches } from './shared-batches.js';
import { redisLayer, type SharedParts } from './shared.js';

export interface ReadPath {
  cached: Layer;
  uncached: (batch: Batch) => Promise<Answer>[];
}

interface Parts extends SharedParts {
  read: Read;
  memory: Memory;
  filters?: Filters;
  logger: Logger;
}

/** The layers between a request's DataLoader and Postgres, from the last to be asked to the first. */
export function readPath(parts: Parts): ReadPath {
  const { read, memory, filters, changes, clock, logger } = parts;
  const postgres = sharedBatches(read, changes, clock);
  const mutex = mutexLayer(postgres, parts);
  const redis = redisLayer(mutex, parts);
  const flights = flightLayer(redis, changes, clock);
  const bloom = filters?.layer(flights) ?? flights;
  // A refresh is no flight: readers who may be served the expired value would join it, and wait.
  const cached = refreshLayer(memory.layer(bloom), memory.layer(redis), clock, logger);
  return { cached, uncached: postgres };
}
