/** The Redis that all files share, and dedicated ones that a test may break. */
import { Redis } from 'ioredis';
import { startRedis, type RedisOptions } from '../../src/cli/services/index.js';
import { onCleanup } from './cleanup.js';
import { shared, tempFolder } from './environment.js';
import { signal } from './processes.js';

/** A client that reconnects by itself, and is closed on cleanup. */
export function redisClient(url: string): Redis {
  const client = new Redis(url, {
    retryStrategy: () => 20,
    maxRetriesPerRequest: 250,
    commandTimeout: 10_000,
  });
  // Tests kill servers on purpose. A command still rejects.
  client.on('error', () => {});
  onCleanup(() => client.disconnect());
  return client;
}

/** Other files use it at the same time: keep to a prefix of your own, and never flush it. */
export function sharedRedis(): { url: string; client: Redis } {
  const url = shared().redisUrl;
  return { url, client: redisClient(url) };
}

export type DedicatedRedis = Awaited<ReturnType<typeof dedicatedRedis>>;

/** `settings` are lines of redis.conf. Killed on cleanup. */
export async function dedicatedRedis(settings?: RedisOptions['settings']) {
  const options = { program: shared().redisProgram, folder: tempFolder('redis'), settings };
  let server = await startRedis(options);
  onCleanup(() => server.crash());
  const { url, port } = server;

  // A connection of its own, so that a restart just before cannot make the command run twice or late.
  const command = async (name: string) => {
    const client = redisClient(url);
    await client.call(name).finally(() => client.disconnect());
  };

  return {
    url,
    port,
    client: redisClient(url),
    get pid() {
      return server.pid;
    },
    pause: () => signal(server.pid, 'SIGSTOP'),
    resume: () => signal(server.pid, 'SIGCONT'),
    kill: () => server.crash(),
    flush: () => command('flushall'),
    /** Writes the dump that every later `restart` goes back to. A `flush` leaves it alone. */
    save: () => command('save'),
    /** Kills it if it runs, and starts it on the same port: from the last `save`, or else empty. */
    async restart() {
      await server.crash();
      server = await startRedis({ ...options, port });
    },
  };
}
