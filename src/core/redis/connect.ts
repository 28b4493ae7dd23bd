import { Cluster, type ClusterNode, Redis, type RedisOptions } from 'ioredis';

/** A URL, ioredis options (those with `sentinels` too), or the seed nodes of a Cluster. */
export type RedisTarget = string | RedisOptions | { cluster: ClusterNode[]; options?: RedisOptions };

const reconnectDelayMs = (attempt: number): number => Math.min(attempt * 50, 500);

// By default ioredis queues commands for over a minute while Redis is down, and sends them again after a
// reconnect. A cache wants them to fail at once. The timeouts are only a backstop to the store's deadline.
const failFast = {
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
  connectTimeout: 2000,
  commandTimeout: 3000,
  socketTimeout: 3000,
  disconnectTimeout: 200,
} satisfies RedisOptions;

/** A client with the settings that Breakwater needs. It connects in the background, and reconnects for ever. */
export function connectRedis(target: RedisTarget): Redis | Cluster {
  if (typeof target === 'object' && 'cluster' in target) {
    return new Cluster(target.cluster, {
      enableOfflineQueue: false,
      enableAutoPipelining: true,
      clusterRetryStrategy: reconnectDelayMs,
      maxRedirections: 3,
      slotsRefreshInterval: 2000,
      redisOptions: { ...failFast, ...target.options },
    });
  }
  const options = {
    ...failFast,
    enableOfflineQueue: false,
    retryStrategy: reconnectDelayMs,
    sentinelRetryStrategy: reconnectDelayMs,
    sentinelCommandTimeout: 1000,
    failoverDetector: true,
    // A primary that was demoted keeps its connections, and refuses their writes.
    reconnectOnError: (error: Error) => error.message.includes('READONLY'),
  } satisfies RedisOptions;
  return typeof target === 'string' ? new Redis(target, options) : new Redis({ ...options, ...target });
}
