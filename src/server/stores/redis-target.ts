import { readFileSync } from 'node:fs';
import { unescape } from 'node:querystring';
import type { RedisOptions } from 'ioredis';
import { type RedisTarget, SetupError } from '../../core/index.js';
import { hostAndPort, type Settings } from '../settings.js';

interface Access {
  username?: string;
  password?: string;
  tls?: { ca?: string };
}

type Name = keyof Settings;

const WAYS: Name[] = ['REDIS_URL', 'REDIS_SENTINELS', 'REDIS_CLUSTER_NODES'];

/** Where the settings say that Redis is, if anywhere. */
export function redisTarget(settings: Settings): RedisTarget | undefined {
  const ways = WAYS.filter((name) => settings[name]);
  if (ways.length > 1) throw new SetupError(`Set only one of ${ways.join(' and ')}.`);
  refuseUnused(settings, ['REDIS_SENTINEL_NAME', 'REDIS_SENTINEL_PASSWORD'], ['REDIS_SENTINELS']);
  refuseUnused(settings, ['REDIS_USERNAME', 'REDIS_PASSWORD', 'REDIS_TLS', 'REDIS_CA_FILE'], WAYS);

  const ca = settings.REDIS_CA_FILE && readCaFile(settings.REDIS_CA_FILE);
  const secure = settings.REDIS_TLS || ca !== undefined || settings.REDIS_URL?.startsWith('rediss:');
  const tls = secure ? { ca } : undefined;
  const options = { username: settings.REDIS_USERNAME, password: settings.REDIS_PASSWORD, tls };

  if (settings.REDIS_CLUSTER_NODES) return { cluster: settings.REDIS_CLUSTER_NODES, options };
  if (settings.REDIS_URL) return singleServer(new URL(settings.REDIS_URL), options);
  if (!settings.REDIS_SENTINELS) return undefined;
  if (!settings.REDIS_SENTINEL_NAME) {
    throw new SetupError('REDIS_SENTINEL_NAME must name the primary that REDIS_SENTINELS watch.');
  }
  return {
    ...options,
    sentinels: settings.REDIS_SENTINELS,
    name: settings.REDIS_SENTINEL_NAME,
    sentinelPassword: settings.REDIS_SENTINEL_PASSWORD,
    sentinelTLS: tls,
    enableTLSForSentinelMode: tls !== undefined,
  };
}

/** Refuses any of `names` that is set, because whoever set it believes that it has an effect. */
function refuseUnused(settings: Settings, names: Name[], needed: Name[]): void {
  const unused = names.find((name) => settings[name]);
  if (unused && !needed.some((name) => settings[name]))
    throw new SetupError(
      `${unused} does nothing without ${needed.join(' or ')}. Set that, or unset ${unused}.`,
    );
}

function singleServer(url: URL, options: Access): RedisOptions {
  // Other clients take ?tls=true or ?ssl=true. To pass over one would be to send the password in the clear.
  if (url.search || url.hash) {
    const [name = ''] = url.searchParams.keys();
    // With an @ further on, the "parameter" is the rest of a password.
    const what =
      /^\w{1,40}$/.test(name) && !(url.search + url.hash).includes('@')
        ? `the parameter ${name}`
        : 'a ? or a #';
    throw new SetupError(
      `REDIS_URL has ${what}, which is not supported. Write redis://user:password@host:6379/0, with rediss:// for TLS and any ? or # in the password percent-encoded.`,
    );
  }
  const db = Number(url.pathname.slice(1));
  if (!Number.isInteger(db) || db < 0)
    throw new SetupError('REDIS_URL must have a database number as its path, or no path.');
  const { host, port } = hostAndPort(url);
  if (!host) throw new SetupError('REDIS_URL must name a host.');
  return {
    host,
    port: port || 6379,
    db,
    username: options.username ?? (unescape(url.username) || undefined),
    password: options.password ?? (unescape(url.password) || undefined),
    tls: options.tls,
  };
}

function readCaFile(path: string): string {
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    throw new SetupError(`REDIS_CA_FILE cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
  if (!text.includes('BEGIN CERTIFICATE')) throw new SetupError('REDIS_CA_FILE must hold PEM certificates.');
  return text;
}
