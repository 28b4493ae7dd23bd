import type { ClientConfig } from 'pg';
import { SetupError } from '../errors.js';
import { handshake } from '../internals/pg-handshake.js';
import { DEFAULTS, type PostgresSettings, TIMEOUTS } from './settings.js';
import { tlsFor } from './tls.js';
import { parseUrl } from './url.js';

const CONNECT_TIMEOUT_MS = 2000;
const KEEPALIVE_SECONDS = 10;

export interface PostgresChoices {
  /** Asked for each new connection, in place of the URL's. */
  password?: () => string | Promise<string>;
  /** In place of the timeouts, `TimeZone` and `IntervalStyle`, or beside them. */
  settings?: PostgresSettings;
}

/** The settings for pg. They send nothing at login that a pooler refuses, unless the URL has `options`. */
export function connectionFor(
  url: string,
  { password, settings, ...unknown }: PostgresChoices,
  environment: NodeJS.ProcessEnv,
): { config: ClientConfig; settings: PostgresSettings } {
  if (Object.keys(unknown).length > 0 || (password !== undefined && typeof password !== 'function'))
    throw new SetupError('postgresOptions takes a function as password, and settings, and nothing else.');
  const address = parseUrl(url, environment);
  const { parameters: given } = address;
  const tls = tlsFor(address, environment);
  // pg asks at each login, with its parameters. MikroORM 6 asks once, without, and hands pg the answer.
  const ask = (login?: object): unknown => (login ? password!() : { password: ask });
  const config = {
    host: given.host,
    port: Number(given.port ?? 5432),
    database: given.dbname,
    user: given.user,
    // Left empty, pg looks in PGPASSWORD and the password file.
    password: password ? (ask as () => string) : (given.password ?? ''),
    options: given.options,
    application_name: given.application_name,
    fallback_application_name: given.fallback_application_name ?? 'breakwater',
    connectionTimeoutMillis: Number(given.connect_timeout) * 1000 || CONNECT_TIMEOUT_MS,
    query_timeout: Number(given.query_timeout ?? 0),
    keepAlive: given.keepalives !== '0',
    keepAliveInitialDelayMillis: Number(given.keepalives_idle ?? KEEPALIVE_SECONDS) * 1000,
    ssl: Boolean(tls),
    stream: handshake(tls, given.channel_binding === 'require'),
    enableChannelBinding: Boolean(tls) && given.channel_binding !== 'disable',
  };
  const timeouts = Object.keys(TIMEOUTS).flatMap((name) =>
    given[name] ? [[name, given[name]] as const] : [],
  );
  return { config, settings: { ...DEFAULTS, ...Object.fromEntries(timeouts), ...settings } };
}
