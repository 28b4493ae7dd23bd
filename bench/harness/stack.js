import { execFile } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Redis } from 'ioredis';
import * as services from '../../dist/cli/services/index.js';
import { afterOwnExit } from '../../dist/cli/services/watchdog.js';
import { readFixtures, seed, switchTriggers, trackExtraTables } from './data.js';
import { administer } from './postgres.js';
import { startProcess } from './process.js';
import { startProvider } from './provider.js';
import { BREAKWATER_BIN, ROOT } from './servers.js';

const REDIS_DATABASES = 16;

/** Runs `use` with a private Postgres and Redis, seeded, and removes them afterwards. Breakwater also gets `ourEnv`. */
export async function withStack({ say, ourEnv, extraTables = 0 }, use) {
  // Beside the project and not in /tmp, which may be memory: a commit must cost what it really costs.
  const home = services.postgresHome(ROOT);
  const folder = mkdtempSync(join(home, 'bench-'));
  chmodSync(folder, 0o711);
  const keepFolder = afterOwnExit('sleep 2; rm -rf "$1"', [folder]);

  const postgres = await services.startPostgres({
    bin: await services.ensurePostgres(home, say),
    folder: join(folder, 'postgres'),
    // Only its first files go unsynced. The server keeps its durable defaults.
    initdbArgs: ['--no-sync'],
    settings: { max_connections: 200 },
  });
  const redis = await services.startRedis({
    program: await services.ensureRedis(services.stateFolder(ROOT), say),
    folder: join(folder, 'redis'),
  });
  const admin = await administer(postgres.url);
  try {
    return await use(await prepare(admin, redis.url, folder, ourEnv, extraTables));
  } finally {
    await admin.end();
    await Promise.all([postgres.crash(), redis.crash()]);
    rmSync(folder, { recursive: true, force: true });
    keepFolder();
  }
}

async function prepare(admin, redisUrl, folder, ourEnv, extraTables) {
  const provider = await startProvider();
  let deployed = 0;

  /** Fresh processes of one server, with a copy of the data and an empty Redis database to themselves. */
  async function deploy(server, { template, instances = 1, env, flags = [], route = (url) => url, profile }) {
    const REDIS_URL = `${redisUrl}/${deployed++ % REDIS_DATABASES}`;
    const client = new Redis(REDIS_URL);
    await client.flushdb().finally(() => client.disconnect());
    const database = await admin.createDatabase(template);
    if (server.role !== 'breakwater' && !server.keepsTriggers)
      await database.query(switchTriggers('disable'));

    const profiling = profile
      ? ['--cpu-prof', `--cpu-prof-dir=${profile.folder}`, `--cpu-prof-name=${profile.name}`]
      : [];
    const settings = {
      DATABASE_URL: route(database.url),
      REDIS_URL,
      ...provider,
      ...server.env,
      ...env,
      ...(server.role === 'breakwater' && ourEnv),
    };
    const start = () => startProcess([...flags, ...profiling, ...server.args], settings);
    const processes = await Promise.all(Array.from({ length: instances }, start));
    // Breakwater builds its filters and warms its cache behind its first requests.
    await database.settle(300, instances);
    return {
      server,
      database,
      processes,
      /** Where each sequence of requests has got to, so that none repeats. */
      cursors: {},
      async stop() {
        await Promise.all(processes.map((each) => each.stop({ orderly: Boolean(profile) })));
        await database.drop();
      },
    };
  }

  /** The stack, with its `small` data in the tables that the given Breakwater makes. */
  async function migratedBy(bin) {
    const small = await admin.createDatabase();
    await promisify(execFile)(process.execPath, [bin, 'migrate'], {
      env: { PATH: process.env.PATH, DATABASE_URL: small.url },
    });
    await seed(small);
    if (bin === BREAKWATER_BIN) await trackExtraTables(small, extraTables);
    return {
      admin,
      folder,
      small,
      fixtures: await readFixtures(small),
      deploy: (server, options) => deploy(server, { template: small, ...options }),
      migratedBy,
    };
  }

  return migratedBy(BREAKWATER_BIN);
}
