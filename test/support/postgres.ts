/** A migrated Postgres of a test's own, to crash, pause, rewind or fail over. */
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { QueryResultRow } from 'pg';
import { handOver, postgresAccount } from '../../src/cli/services/account.js';
import { startPostgres, type PostgresOptions } from '../../src/cli/services/index.js';
import { run } from '../../src/cli/services/run.js';
import { onCleanup } from './cleanup.js';
import { shared, tempFolder } from './environment.js';
import { eventually } from './eventually.js';
import { childrenOf, signal } from './processes.js';
import { copyContents, TEST_SETTINGS } from './runner/prepared-postgres.js';
import { queryOnce, sqlFor, uniqueName, withDatabase } from './sql.js';
import { statementsOf } from './statements.js';

type Settings = PostgresOptions['settings'];
export type DedicatedPostgres = Awaited<ReturnType<typeof dedicatedPostgres>>;

/** Has `url`, `query`, `connect` and `statements`, like a `Database`. Ended on cleanup. */
export async function dedicatedPostgres(settings?: Settings) {
  const folder = tempFolder('postgres');
  await copyContents(shared().preparedFolder, folder);
  const primary = await control(folder, uniqueName(), settings);
  // A name of its own gives its instances a Redis prefix of their own.
  const rename = `alter database breakwater rename to ${primary.name}`;
  await queryOnce(withDatabase(primary.url, 'postgres'), rename);

  return Object.assign(primary, {
    /** Copies its present state, without stopping it, for `restore`. */
    copy: () => baseBackup(primary.url, folder),
    /** Crashes it, puts a copy in place of its data, and starts it on the same port. */
    async restore(copy: string) {
      await primary.crash();
      rmSync(join(folder, 'data'), { recursive: true });
      await copyContents(copy, folder);
      await primary.restart();
    },
    /** A streaming standby on another port, with the same password. */
    async standby() {
      const backup = await baseBackup(primary.url, folder, '--write-recovery-conf');
      const standby = await control(backup, primary.name, settings);
      return Object.assign(standby, standbyControls(primary.url, standby.url));
    },
  });
}

async function control(folder: string, name: string, settings: Settings) {
  const options = { bin: shared().postgresBin, folder, settings: { ...TEST_SETTINGS, ...settings } };
  let server = await startPostgres(options);
  let paused: number[] = [];
  const { port } = server;
  const url = withDatabase(server.url, name);
  const { connect } = sqlFor(url);

  const resume = () => {
    for (const pid of paused.reverse()) signal(pid, 'SIGCONT');
    paused = [];
  };
  const crash = () => {
    resume();
    return server.crash();
  };
  onCleanup(crash);

  return {
    name,
    url,
    port,
    /** A new connection for each call, so it works straight after a restart. */
    query: <Row = QueryResultRow>(sql: string, params?: unknown[]) => queryOnce<Row>(url, sql, params),
    connect,
    statements: statementsOf(url),
    get pid() {
      return server.pid;
    },
    /** An immediate shutdown: the next start goes through crash recovery. */
    crash,
    /** Freezes all its processes. Connections stay open, and nothing answers. */
    pause() {
      // The postmaster first, so that it forks no child after they are listed.
      signal(server.pid, 'SIGSTOP');
      paused = [server.pid, ...childrenOf(server.pid)];
      for (const pid of paused) signal(pid, 'SIGSTOP');
    },
    resume,
    /** Stops it cleanly if it runs, and starts it on the same port. */
    async restart() {
      resume();
      await server.stop();
      server = await startPostgres({ ...options, port });
    },
  };
}

async function baseBackup(url: string, source: string, ...flags: string[]): Promise<string> {
  const folder = tempFolder('backup');
  const data = join(folder, 'data');
  mkdirSync(data, { mode: 0o700 });
  handOver(data, postgresAccount());
  copyFileSync(join(source, 'password'), join(folder, 'password'));

  const { hostname, port, username, password } = new URL(url);
  const env = { PGHOST: hostname, PGPORT: port, PGUSER: username, PGPASSWORD: password };
  const args = ['--pgdata', data, '--checkpoint=fast', '--no-sync', '--no-manifest', ...flags];
  await run(join(shared().postgresBin, 'pg_basebackup'), args, { ...postgresAccount(), env });
  return folder;
}

function standbyControls(primaryUrl: string, url: string) {
  const holds = async (condition: string, params?: unknown[]) =>
    (await queryOnce(url, `select ${condition} as holds`, params))[0]!.holds === true;
  return {
    /** Resolves once it has replayed all that the primary has committed so far. */
    async caughtUp() {
      const [now] = await queryOnce(primaryUrl, 'select pg_current_wal_flush_lsn() as lsn');
      await eventually(() => holds('pg_last_wal_replay_lsn() >= $1', [now!.lsn]));
    },
    /** Stops following the primary, so that a promotion loses what is committed from here on. */
    async detach() {
      await queryOnce(url, `alter system set primary_conninfo = ''`);
      await queryOnce(url, 'select pg_reload_conf()');
      await eventually(() => holds('not exists (select from pg_stat_wal_receiver)'));
    },
    async promote() {
      if (!(await holds('pg_promote()'))) throw new Error('The standby was not promoted within a minute.');
    },
  };
}
