import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { postgresHome, stateFolder } from './folders.js';
import type { Say } from './install.js';
import { lockFolder } from './lock.js';
import { dataVersion, startPostgres, type PostgresServer } from './postgres.js';
import { ensurePostgres, ensureRedis } from './programs.js';
import { startRedis, type RedisServer } from './redis.js';

export interface PrivateServicesOptions {
  /** The folder that holds `.breakwater/`. */
  root: string;
  postgres: boolean;
  redis: boolean;
  say: Say;
}

export interface PrivateServices {
  databaseUrl?: string;
  redisUrl?: string;
  stop(): Promise<void>;
}

const urlFile = (root: string): string => join(root, '.breakwater', 'database-url');

/** Of the private Postgres that is running in this folder, if one is. Its port changes with each start. */
export const privateDatabaseUrl = (root: string): string | undefined =>
  existsSync(urlFile(root)) ? readFileSync(urlFile(root), 'utf8') : undefined;

/**
 * Starts the services asked for. They end with this process however it ends, so this sets no signal
 * handlers; `stop` ends them cleanly, and waits for it.
 */
export async function startPrivateServices(options: PrivateServicesOptions): Promise<PrivateServices> {
  const { root, say } = options;
  const release = options.postgres || options.redis ? lockFolder(stateFolder(root)) : undefined;
  let postgres: PostgresServer | undefined;
  let redis: RedisServer | undefined;
  const stop = async (): Promise<void> => {
    await Promise.all([postgres?.stop(), redis?.stop()]);
    if (postgres) rmSync(urlFile(root), { force: true });
    release?.();
  };

  try {
    if (options.postgres) postgres = await privatePostgres(root, say);
    if (postgres) writeFileSync(urlFile(root), postgres.url, { mode: 0o600 });
    if (options.redis) redis = await privateRedis(root, say);
  } catch (error) {
    await stop();
    throw error;
  }
  return { databaseUrl: postgres?.url, redisUrl: redis?.url, stop };
}

async function privatePostgres(root: string, say: Say): Promise<PostgresServer> {
  const home = postgresHome(root);
  const state = stateFolder(root);
  if (home !== state) say(`Postgres's user cannot reach ${state}, so its data is kept in ${home}`);
  const folder = join(home, 'postgres');
  const bin = await ensurePostgres(home, say, dataVersion(folder));
  return startPostgres({ bin, folder, database: 'breakwater' });
}

async function privateRedis(root: string, say: Say): Promise<RedisServer> {
  const home = stateFolder(root);
  return startRedis({
    program: await ensureRedis(home, say),
    folder: join(home, 'redis'),
    settings: { maxmemory: '256mb', 'maxmemory-policy': 'allkeys-lru' },
  });
}
