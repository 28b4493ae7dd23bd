import { readFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { Migrator } from '@mikro-orm/migrations';
import { MikroORM, PostgreSqlConnection } from '@mikro-orm/postgresql';
import pg, { type Client, type ClientConfig } from 'pg';
import { postgresOptions } from '../../adapters/index.js';
import { breakwaterTables, SetupError, type Sql } from '../../core/index.js';
import { gather } from '../features/combine.js';
import type { Entity, Feature } from '../features/feature.js';
import { withoutSecrets } from '../observe/log.js';
import type { Settings } from '../settings.js';

/** A Postgres that sleeps when it is idle may take longer to wake than a request could wait. */
const START_TRIES = 3;

/** Opens the database and does `first` with it. Whatever goes wrong becomes one line that names the setting. */
export async function connectDatabase(
  settings: Settings,
  features: readonly Feature[],
  first: (orm: MikroORM) => Promise<unknown>,
): Promise<MikroORM> {
  // npm shares the host's MikroORM with us, and this server's pool and migrations are made for knex.
  if (!('getKnex' in PostgreSqlConnection.prototype)) {
    throw new SetupError(
      'breakwater/server needs MikroORM 6, and 7 is installed. Install @mikro-orm/postgresql@6, or use the plugin useBreakwater, which runs on both.',
    );
  }
  const url = settings.DATABASE_URL;
  if (!url)
    throw new SetupError('DATABASE_URL must be set, as in postgres://user:password@host:5432/database.');
  let orm: MikroORM | undefined;
  try {
    orm = await withoutOrmEnvironment(() => openDatabase(url, settings, features));
    await first(orm);
    return orm;
  } catch (error) {
    await orm?.close(true);
    if (error instanceof SetupError) throw error;
    // The driver's message starts with the statement, and ends with what Postgres said.
    const reason = withoutSecrets((error as Error).message, settings).replace(/\s+/g, ' ');
    throw new SetupError(`The database at DATABASE_URL cannot be used: ${reason.slice(-300)}`);
  }
}

/** For a command that runs without a server: connects, runs one statement for up to 30 minutes, and disconnects. */
export async function queryDatabase<Row extends object>(settings: Settings, statement: Sql): Promise<Row[]> {
  let rows: Row[] = [];
  const orm = await connectDatabase(settings, [], (opened) =>
    opened.em.fork().transactional(async (em) => {
      await em.execute(`set local statement_timeout = '30min'`);
      rows = await em.execute<Row[]>(statement.sql, statement.values);
    }),
  );
  await orm.close();
  return rows;
}

/** Lends a connection outside the pool, for work that may take long. It is cut when `signal` aborts. */
export async function withOwnConnection<T>(
  orm: MikroORM,
  signal: AbortSignal,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const { connection } = orm.config.get<'driverOptions', { connection: ClientConfig }>('driverOptions');
  // The client's errors also reject the query that meets them. Without a listener, they would end the process.
  const client = new pg.Client({ ...connection, query_timeout: 0 }).on('error', () => undefined);
  const cut = (): void => void client.connection.stream.destroy();
  signal.addEventListener('abort', cut);
  try {
    await client.connect();
    return await work(client);
  } finally {
    signal.removeEventListener('abort', cut);
    void client.end();
  }
}

async function openDatabase(
  url: string,
  settings: Settings,
  features: readonly Feature[],
): Promise<MikroORM> {
  const { DATABASE_POOL_SIZE: max, DATABASE_PASSWORD_FILE: file } = settings;
  const { dbName, driverOptions } = postgresOptions(url, {
    password: file ? () => readPassword(file) : undefined,
  });
  const { connectionTimeoutMillis } = driverOptions.connection as ClientConfig;
  // MikroORM knows a migration by its name alone, so of two with one name the second would never run.
  gather(features, 'migration', ({ migrations = [] }) => migrations.map(({ name }) => [name, name]));
  const migrationsList = features.flatMap(({ migrations = [] }) => migrations);
  const silent = (): void => {};
  const orm = await MikroORM.init({
    entities: features.flatMap(({ entities = [] }) => Object.values<Entity>(entities)),
    discovery: { disableDynamicFileAccess: true, warnWhenNoEntities: false },
    dbName,
    connect: false,
    ensureDatabase: false,
    pool: { min: 0, max, acquireTimeoutMillis: connectionTimeoutMillis },
    // knex would print each failed connection to the console. Every such failure also reaches its caller.
    driverOptions: {
      ...driverOptions,
      log: { warn: silent, error: silent, deprecate: silent, debug: silent },
    },
    extensions: [Migrator],
    migrations: { migrationsList, snapshot: false, silent: true, disableForeignKeys: false },
    schemaGenerator: { skipTables: [...breakwaterTables], disableForeignKeys: false },
  });
  await orm.em.getDriver().connect();
  let check = await orm.checkConnection();
  const isLate = (): boolean => !check.ok && /timeout|no answer/i.test(check.reason);
  for (let tries = 1; tries < START_TRIES && isLate(); tries++) check = await orm.checkConnection();
  if (check.ok) return orm;
  await orm.close(true);
  const reason = isLate()
    ? `timeout, in each of ${START_TRIES} tries of ${connectionTimeoutMillis} ms.`
    : check.reason || (check.error as NodeJS.ErrnoException).code;
  throw new SetupError(`DATABASE_URL: could not connect to Postgres: ${reason}`, { cause: check.error });
}

/** Spaces may belong to a password, but the line's end that an editor or `echo` adds does not. */
async function readPassword(file: string): Promise<string> {
  const text = await readFile(file, 'utf8').catch((cause: Error) => {
    throw new Error(`DATABASE_PASSWORD_FILE cannot be read: ${cause.message}`, { cause });
  });
  const password = text.replace(/^\uFEFF|[\r\n]+$/g, '');
  if (!password) throw new Error('DATABASE_PASSWORD_FILE is empty.');
  return password;
}

/** MikroORM lets its own variables, and a .env file in the working folder, overrule what it is given. */
async function withoutOrmEnvironment<T>(work: () => Promise<T>): Promise<T> {
  const hidden = Object.entries(process.env).filter(([name]) => name.startsWith('MIKRO_ORM_'));
  for (const [name] of hidden) delete process.env[name];
  process.env.MIKRO_ORM_ENV = devNull;
  try {
    return await work();
  } finally {
    delete process.env.MIKRO_ORM_ENV;
    Object.assign(process.env, Object.fromEntries(hidden));
  }
}
