import { setTimeout as sleep } from 'node:timers/promises';
import { type EntityManager, IsolationLevel, type MikroORM } from '@mikro-orm/postgresql';
import {
  type Logger,
  MIGRATION_SETTINGS,
  privateTablesSql,
  SetupError,
  upgradeSql,
} from '../../core/index.js';
import type { Feature } from '../features/feature.js';
import { createLogger } from '../observe/log.js';
import { readSettings, type Settings } from '../settings.js';
import { connectDatabase } from '../stores/database.js';
import { refuseEarlierInstances } from './earlier-instances.js';
import { buildIndexes } from './indexes.js';
import { pendingFence, type Run } from './oldest-version.js';
import { privateTables } from './private-tables.js';

export const OLDEST_POSTGRES = 14;

/** While DDL waits for a table, every later statement on that table waits too. So DDL waits briefly, and tries again. */
const LOCK_WAIT_MS = 150;
const PAUSE_MS = 1000;
const MAX_TRIES = 500;
const LOCK_FAILURES = ['55P03', '40P01'];

/** An index build waits for every older transaction, and a start must not. Queries are only slower without the index. */
const INDEX_WAIT_MS = 5000;

const IF_INSTALLED = `select where to_regclass('change_log_epoch') is not null`;

interface Migrating {
  logger?: Logger;
  /** The tables of the features that declare `privateTables` are closed to the web's roles. */
  features?: readonly Feature[];
  maxTries?: number;
  /** For a server: indexes that take over `indexWaitMs` are built while it serves, until this aborts. */
  stopped?: AbortSignal;
  indexWaitMs?: number;
}

/** Brings the database up to date for these features, as `startServer` does before it serves. */
export async function migrate(
  features: readonly Feature[],
  settings: Settings = readSettings(process.env, ['DATABASE_URL']),
): Promise<void> {
  const logger = createLogger(settings);
  await (
    await connectDatabase(settings, features, (orm) => applyMigrations(orm, { logger, features }))
  ).close();
}

/** Applies the pending migrations, all or none, and then builds the indexes that they list. */
export async function applyMigrations(orm: MikroORM, options: Migrating = {}): Promise<void> {
  const { logger, maxTries = MAX_TRIES, stopped, indexWaitMs = INDEX_WAIT_MS } = options;
  await checkServer(orm.em.fork());
  for (let tries = 1; ; tries++) {
    const reason = await tryMigrations(orm, options);
    if (!reason) break;
    if (tries >= maxTries) {
      throw new SetupError(
        `A migration did not get its lock in ${tries} tries. End the transaction that holds it: ${reason}`,
      );
    }
  }
  const built = buildIndexes(orm, logger, stopped);
  if (!stopped) return built;
  await Promise.race([built, sleep(indexWaitMs, undefined, { ref: false })]);
  built.catch((err: unknown) => stopped.aborted || logger?.error({ err }, 'An index is missing'));
}

/**
 * Instances that start together migrate one at a time. Gives the reason if a lock could not be had. Each try is a
 * transaction of its own, because the index build that holds that lock may be waiting for this one to end.
 */
function tryMigrations(orm: MikroORM, { logger, features = [] }: Migrating): Promise<string | undefined> {
  // The connection's transaction, not the entity manager's, which would leave async hooks on for the process.
  const connection = orm.em.getConnection();
  return connection.transactional(
    async (transaction) => {
      const run: Run = (sql) => connection.execute(sql, [], 'all', transaction);
      await run(MIGRATION_SETTINGS);
      await run(`select pg_advisory_xact_lock(hashtext('breakwater migrations'))`);
      await run(`set local lock_timeout = ${LOCK_WAIT_MS}; savepoint untouched`);
      try {
        const fence = await pendingFence(run);
        if (fence.length > 0 && (await run(IF_INSTALLED)).length > 0)
          await refuseEarlierInstances(run, logger);
        for (const statement of [...upgradeSql(), ...fence]) await run(statement);
        await orm.migrator.up({ transaction });
        // Again, because a migration may have changed the type of a tracked column, which its trigger must follow.
        const closing = privateTablesSql(privateTables(orm, features));
        for (const statement of [...upgradeSql(), ...closing]) await run(statement);
        return undefined;
      } catch (error) {
        // The migrator wraps what a migration throws.
        const { code = '', message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
        if (!LOCK_FAILURES.includes(code)) throw error;
        const reason = message.replace(/\s+/g, ' ').slice(0, 200);
        await run('rollback to savepoint untouched');
        logger?.warn({ reason }, 'A migration is waiting for a lock');
        // The advisory lock is kept during the pause. Otherwise several instances would keep the table blocked
        // between them.
        await sleep(PAUSE_MS);
        return reason;
      }
    },
    // At a stricter default level, the snapshot would date from before the wait for the lock.
    { isolationLevel: IsolationLevel.READ_COMMITTED },
  );
}

async function checkServer(em: EntityManager): Promise<void> {
  const { standby, version } = await em.execute<{ standby: boolean; version: number }>(
    `select pg_is_in_recovery() as standby, current_setting('server_version_num')::int / 10000 as version`,
    [],
    'get',
  );
  if (version < OLDEST_POSTGRES) {
    throw new SetupError(
      `DATABASE_URL names Postgres ${version}; version ${OLDEST_POSTGRES} or later is needed.`,
    );
  }
  if (standby) throw new SetupError('DATABASE_URL names a standby; it must name the primary.');
}
