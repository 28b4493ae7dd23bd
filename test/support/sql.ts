/** Plain SQL for tests. These connections are left out of pg_stat_statements, so they never spoil a count. */
import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { onCleanup } from './cleanup.js';

export interface Sql {
  url: string;
  /** Gives the rows; of the last statement, if there are several. */
  query<Row = pg.QueryResultRow>(sql: string, params?: unknown[]): Promise<Row[]>;
  /** A client of the test's own, for a transaction or a lock. Closed on cleanup. */
  connect(): Promise<pg.Client>;
}

const settings = (connectionString: string): pg.ClientConfig => ({
  connectionString,
  options: '-c pg_stat_statements.track=none',
  application_name: 'test',
  connectionTimeoutMillis: 30_000,
});

// Tests crash servers on purpose. A query in flight still rejects.
const ignore = () => {};

export function sqlFor(url: string): Sql & { close(): Promise<void> } {
  const pool = new pg.Pool({ ...settings(url), max: 5, allowExitOnIdle: true });
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  return {
    url,
    query: async (sql, params) => [await pool.query(sql, params)].flat().at(-1)!.rows,
    async connect() {
      const client = new pg.Client(settings(url)).on('error', ignore);
      await client.connect();
      // Not awaited: a paused server would never answer the goodbye.
      onCleanup(() => void client.end().catch(ignore));
      return client;
    },
    close: async () => void (pool.ending || pool.end().catch(ignore)),
  };
}

/** Runs one statement on a connection made for it, which no earlier crash can have broken. */
export async function queryOnce<Row = pg.QueryResultRow>(
  url: string,
  sql: string,
  params?: unknown[],
): Promise<Row[]> {
  const client = new pg.Client(settings(url)).on('error', ignore);
  await client.connect();
  try {
    return [await client.query(sql, params)].flat().at(-1)!.rows;
  } finally {
    await client.end();
  }
}

export function withDatabase(url: string, name: string): string {
  return Object.assign(new URL(url), { pathname: `/${name}` }).href;
}

export function uniqueName(): string {
  return `test_${randomBytes(6).toString('hex')}`;
}
