import type { PoolConfig } from 'pg';
import { connectionFor } from '../postgres/options.js';
import { type PostgresSettings, TIMEOUTS } from '../postgres/settings.js';
import { parseUrl } from '../postgres/url.js';

/** These are for Prisma's command line, which reads the same URL. pg ignores them. */
const PRISMA_PARAMETERS = /(?<=[?&])(schema|connection_limit|pool_timeout|pgbouncer)=[^&]*/g;

/** To pg, every sslmode but `disable` checks the certificate, and a host that comes from pg must not lose that. */
const withStrictTls = (url: string): string =>
  url.includes('uselibpqcompat=') ? url : `${url}${url.includes('?') ? '&' : '?'}uselibpqcompat=false`;

/**
 * Fills in what a host's settings leave open. As in pg, the connection string counts before the other settings.
 * `TimeZone` and `IntervalStyle` stay the server's, because the host's own queries rely on them.
 */
export function poolConfig(
  { connectionString, ...given }: PoolConfig,
  environment: NodeJS.ProcessEnv,
): { config: PoolConfig; timeouts: PostgresSettings } {
  const url = withStrictTls((connectionString?.trim() || 'postgres://').replace(PRISMA_PARAMETERS, ''));
  const variables = {
    ...environment,
    PGHOST: given.host ?? environment.PGHOST,
    PGUSER: given.user ?? environment.PGUSER,
  };
  const { config, settings } = connectionFor(url, {}, variables);
  const { inUrl } = parseUrl(url, variables);
  const hasTls = Object.keys(inUrl).some((name) => name.startsWith('ssl'));
  const isInUrl = (name: string): boolean =>
    name === 'ssl' ? hasTls : (name === 'database' ? 'dbname' : name) in inUrl;
  const chosen: Record<string, unknown> = Object.fromEntries(
    Object.entries(given).filter(([name, value]) => value !== undefined && !isInUrl(name)),
  );
  if (!hasTls && (given.ssl !== undefined || given.stream))
    Object.assign(config, { ssl: false, stream: undefined, enableChannelBinding: false });

  const timeouts: Record<string, string | number> = {};
  for (const name of Object.keys(TIMEOUTS)) {
    if (name in chosen) timeouts[name] = Number(chosen[name]);
    else if (!(config.options ?? given.options ?? environment.PGOPTIONS)?.includes(name))
      timeouts[name] = settings[name]!;
    // pg would send this setting at login, which a pooler refuses.
    delete chosen[name];
  }
  return { config: { ...config, ...chosen }, timeouts };
}
