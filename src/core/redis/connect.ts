import { Cluster, type ClusterNode, Redis, type RedisOptions } from 'ioredis';
import { SetupError } from '../errors.js';
import { clusterTls, withServerName } from './tls.js';

/** A URL, ioredis options (those with `sentinels` too), or the seed nodes of a Cluster. */
export type RedisTarget = string | RedisOptions | { cluster: ClusterNode[]; options?: RedisOptions };

const URL_PARAMETERS = ['db', 'family', 'username', 'password', 'connectionName', 'keyPrefix'];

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
  if (typeof target === 'object' && 'cluster' in target)
    return connectCluster(target.cluster, target.options);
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
  if (typeof target === 'object') {
    // `tls` may also be the name of one of ioredis's profiles.
    const tls = typeof target.tls === 'object' ? withServerName(target.tls, target.host) : target.tls;
    return new Redis({ ...options, ...target, tls });
  }
  const url = target.trim();
  checkParameters(url);
  // In any letter case: ioredis would take `REDISS://` for a connection in the clear.
  const tls = /^rediss:/i.test(url) ? withServerName({}, addressOf(url).host) : undefined;
  return new Redis(url, { ...options, tls });
}

export function connectCluster(nodes: readonly ClusterNode[], options: RedisOptions = {}): Cluster {
  const secure =
    (typeof options.tls === 'object' &&
      clusterTls(
        nodes.map((node) => (typeof node === 'object' ? node : addressOf(String(node)))),
        options.tls,
      )) ||
    undefined;
  const cluster = new Cluster(secure?.seeds ?? [...nodes], {
    enableOfflineQueue: false,
    enableAutoPipelining: true,
    clusterRetryStrategy: reconnectDelayMs,
    maxRedirections: 3,
    slotsRefreshInterval: 2000,
    ...secure?.options,
    redisOptions: { ...failFast, ...options },
  });
  // By itself it says only that it failed to refresh its slots, and not that a password is wrong.
  return cluster.on('error', (error: Error & { lastNodeError?: Error }) => {
    if (error.lastNodeError) error.message += ` ${error.lastNodeError.message}`;
  });
}

/** ioredis takes any parameter as an option, and as text. So `ssl=true` does nothing, and `tls=false` turns TLS on. */
function checkParameters(url: string): void {
  const names = [...new URLSearchParams(/\?(.*)/s.exec(url)?.[1]).keys()];
  if (names.some((name) => !URL_PARAMETERS.includes(name)))
    throw new SetupError(
      `A Redis URL takes no parameters but ${URL_PARAMETERS.join(', ')}. Use rediss:// for TLS, and connectRedis({ … }) for other options.`,
    );
}

/** As ioredis reads it. A lazy client opens nothing. */
function addressOf(url: string): Pick<RedisOptions, 'host' | 'port' | 'username' | 'password'> {
  const { host, port, username, password } = new Redis(url, { lazyConnect: true }).options;
  return { host, port, ...(password && { username, password }) };
}
