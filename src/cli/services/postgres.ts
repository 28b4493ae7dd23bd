import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { handOver, makePassage, postgresAccount } from './account.js';
import { LOOPBACK } from './ports.js';
import { run } from './run.js';
import { keptSecret } from './secrets.js';
import { endLeftover, startServer, type Server, type ServerKind } from './server.js';

const USER = 'postgres';

const POSTGRES: ServerKind = {
  name: 'Postgres',
  ready: /ready to accept (read.only )?connections/,
  stopSignal: 'SIGINT',
  crashSignal: 'SIGQUIT',
};

export interface PostgresOptions {
  /** The folder of its programs, from `ensurePostgres`. */
  bin: string;
  /** Gets `data/`, the password and the log. A later start on the same folder reuses them. */
  folder: string;
  /** A free one by default. */
  port?: number;
  settings?: Record<string, string | number>;
  /** Created if it is missing. By default, the built-in `postgres`. */
  database?: string;
  /** Further arguments for `initdb`, when there is no data yet. */
  initdbArgs?: string[];
}

export interface PostgresServer extends Server {
  /** Of that database, as a superuser. */
  url: string;
}

export async function startPostgres(options: PostgresOptions): Promise<PostgresServer> {
  const folder = makePassage(options.folder);
  const password = keptSecret(join(folder, 'password'));
  if (dataVersion(folder) === undefined) await initialise(options);
  await clearLeftover(folder);

  const server = await launch(options, { shared_preload_libraries: 'pg_stat_statements' }).catch((error) => {
    // Some systems package the extension separately, and only loading it tells for sure.
    if (String(error).includes('"pg_stat_statements"')) return launch(options, {});
    throw error;
  });
  const address = `postgres://${USER}:${password}@${LOOPBACK}:${server.port}`;
  try {
    if (options.database) await ensureDatabase(`${address}/postgres`, options.database);
  } catch (error) {
    await server.stop();
    throw error;
  }
  return { ...server, url: `${address}/${options.database ?? 'postgres'}` };
}

/** The major version that wrote the data in `folder`, if there is any. */
export function dataVersion(folder: string): number | undefined {
  const file = join(folder, 'data', 'PG_VERSION');
  return existsSync(file) ? parseInt(readFileSync(file, 'utf8')) : undefined;
}

async function initialise({ bin, folder, initdbArgs = [] }: PostgresOptions): Promise<void> {
  // Made under another name, so that an interrupted first start leaves nothing that looks like data.
  const draft = join(folder, 'data.draft');
  const passwordFile = join(folder, 'password');
  const account = postgresAccount();
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { mode: 0o700 });
  handOver(draft, account);
  handOver(passwordFile, account);

  const access = ['--username', USER, '--pwfile', passwordFile, '--auth', 'scram-sha-256'];
  const args = ['--pgdata', draft, '--encoding', 'UTF8', '--no-locale', ...access, ...initdbArgs];
  await run(join(bin, 'initdb'), args, { ...account, env: { PATH: process.env.PATH, LC_ALL: 'C' } });
  renameSync(draft, join(folder, 'data'));
}

async function clearLeftover(folder: string): Promise<void> {
  const ended = await endLeftover(POSTGRES, folder);
  // Postgres takes its old lock file for live if anything has that id now, even an unreaped corpse.
  const lockFile = join(folder, 'data', 'postmaster.pid');
  if (existsSync(lockFile) && parseInt(readFileSync(lockFile, 'utf8')) === ended) rmSync(lockFile);
}

function launch(options: PostgresOptions, preload: Record<string, string>): Promise<Server> {
  const { bin, folder, port } = options;
  const settings = {
    listen_addresses: LOOPBACK,
    unix_socket_directories: '',
    ...preload,
    ...options.settings,
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  return startServer(POSTGRES, {
    program: join(bin, 'postgres'),
    args: (chosen) => ['-D', join(folder, 'data'), '-p', String(chosen), ...flags],
    account: postgresAccount(),
    folder,
    port,
  });
}

async function ensureDatabase(connectionString: string, name: string): Promise<void> {
  const limits = { connectionTimeoutMillis: 10_000, query_timeout: 60_000 };
  const client = new pg.Client({ connectionString, ssl: false, ...limits });
  // A lost connection also fails the query in flight, which is where it is reported.
  client.on('error', () => {});
  await client.connect();
  try {
    const { rowCount } = await client.query('select from pg_database where datname = $1', [name]);
    if (!rowCount) await client.query(`create database ${client.escapeIdentifier(name)}`);
  } finally {
    await client.end();
  }
}
