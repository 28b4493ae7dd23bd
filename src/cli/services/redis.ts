import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOOPBACK } from './ports.js';
import { keptSecret } from './secrets.js';
import { endLeftover, startServer, type Server, type ServerKind } from './server.js';

const REDIS: ServerKind = {
  name: 'Redis',
  ready: /ready to accept connections/i,
  stopSignal: 'SIGTERM',
  crashSignal: 'SIGKILL',
};

export interface RedisOptions {
  /** The server's path, from `ensureRedis`. */
  program: string;
  /** Gets the password, the log and any dump, which a later start on the same folder loads. */
  folder: string;
  /** A free one by default. */
  port?: number;
  /** Further lines of `redis.conf`, by directive. */
  settings?: Record<string, string | number>;
}

export interface RedisServer extends Server {
  url: string;
}

/** It saves nothing by itself: all that Breakwater keeps in Redis can be rebuilt from Postgres. */
export async function startRedis({ program, folder, port, settings }: RedisOptions): Promise<RedisServer> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await endLeftover(REDIS, folder);

  // The password goes in a file, because any user can read a process's arguments.
  const password = keptSecret(join(folder, 'password'));
  const lines = Object.entries({ bind: LOOPBACK, requirepass: password, save: '""', ...settings });
  writeFileSync(join(folder, 'redis.conf'), lines.map((line) => `${line.join(' ')}\n`).join(''), {
    mode: 0o600,
  });

  const args = (chosen: number): string[] => ['./redis.conf', '--port', String(chosen)];
  const server = await startServer(REDIS, { program, args, folder, port });
  return { ...server, url: `redis://:${password}@${LOOPBACK}:${server.port}` };
}
