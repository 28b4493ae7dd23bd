import pg, { type Client } from 'pg';
import { VERSION } from '../version.js';

/** Postgres's settings, by name. */
export type PostgresSettings = Readonly<Record<string, string | number>>;

/** With any other value of these, the driver reads a result wrongly, or a statement means something else. */
const FIXED: PostgresSettings = {
  DateStyle: 'ISO',
  extra_float_digits: 1,
  bytea_output: 'hex',
  array_nulls: 'on',
  standard_conforming_strings: 'on',
  transform_null_equals: 'off',
  quote_all_identifiers: 'off',
  gin_fuzzy_search_limit: 0,
  exit_on_error: 'off',
  // The server's database compares it with the oldest version that it allows, whenever the epoch is read.
  'breakwater.version': VERSION,
};

/** An acknowledged commit must be on disk, so `off` is overridden. Every other value is about standbys, and is kept. */
const DURABLE = `case current_setting('synchronous_commit') when 'off' then set_config('synchronous_commit', 'on', `;

export const TIMEOUTS = {
  statement_timeout: 5000,
  lock_timeout: 4000,
  // Below lock_timeout: a paused instance loses a counter's lock before those waiting for it give up.
  idle_in_transaction_session_timeout: 3000,
};

/** For connections that `postgresOptions` makes. A host that makes its own may have chosen others. */
export const DEFAULTS: PostgresSettings = { ...TIMEOUTS, TimeZone: 'UTC', IntervalStyle: 'postgres' };

/** A select list that applies `settings`, and those that are fixed. */
export function applying(settings: PostgresSettings, scope: 'session' | 'transaction'): string {
  const local = scope === 'transaction';
  const calls = Object.entries({ ...settings, ...FIXED }).map(
    ([name, value]) => `set_config(${pg.escapeLiteral(name)}, ${pg.escapeLiteral(String(value))}, ${local})`,
  );
  return [...calls, `${DURABLE}${local}) end`].join(', ');
}

/**
 * Applies settings to the session if it is this connection's alone, and says whether it is. At login Postgres
 * names the backend's process, where a pooler names one that it made up.
 */
export async function applyIfDirect(connection: Client, settings: PostgresSettings): Promise<boolean> {
  const { processID } = connection as Client & { processID: number | null };
  const { rows } = await connection.query(
    `select /* background */ ${applying(settings, 'session')} where pg_backend_pid() = ${Number(processID)}`,
  );
  return rows.length > 0;
}

/** `direct`, or else a select list that each transaction has to begin with. */
export type Route = 'direct' | { applying: string };

const routes = new WeakMap<Client, Route>();

/** Sets a pool's connection up, the first time that it is asked. */
export async function routeOf(connection: Client, settings: PostgresSettings = {}): Promise<Route> {
  let route = routes.get(connection);
  if (route) return route;
  route = (await applyIfDirect(connection, settings))
    ? 'direct'
    : { applying: applying({ ...timeoutsAtLogin(connection), ...settings }, 'transaction') };
  routes.set(connection, route);
  return route;
}

/** The timeouts that the connection sent at login. A pooler that accepted them has been told to ignore them. */
function timeoutsAtLogin(connection: Client): PostgresSettings {
  const { connectionParameters: sent } = connection as Client & { connectionParameters: PostgresSettings };
  return Object.fromEntries(
    Object.keys(TIMEOUTS).flatMap((name) => (sent[name] ? [[name, sent[name]]] : [])),
  );
}

/** For a migration's transaction. It may take minutes, and the instances behind this one wait as long. */
export const MIGRATION_SETTINGS = `select ${applying(
  { ...DEFAULTS, statement_timeout: 0, lock_timeout: 0, idle_in_transaction_session_timeout: '1min' },
  'transaction',
)}`;
