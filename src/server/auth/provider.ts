// An identity provider's public keys: where they are, and whose tokens they would let in.
import {
  createRemoteJWKSet,
  customFetch,
  errors,
  type FetchImplementation,
  type JWKSCacheInput,
  jwksCache,
  type JWTVerifyGetKey,
  type RemoteJWKSet,
} from 'jose';
import { isLocal, type Logger, SetupError, unavailable } from '../../core/index.js';
import type { Settings } from '../settings.js';

const TIMEOUT_MS = 2000;
const COOLDOWN_MS = 5000;
const MAX_AGE_MS = 10 * 60_000;
const FAULTS_OF_THE_TOKEN = [
  errors.JWKSNoMatchingKey,
  errors.JWKSMultipleMatchingKeys,
  errors.JOSENotSupported,
];

/** The setting by which a provider's keys are found, if they are. */
export function keysSetting({
  JWT_SECRET,
  JWKS_URL,
  JWT_ISSUER,
}: Settings): 'JWKS_URL' | 'JWT_ISSUER' | undefined {
  if (JWKS_URL) return 'JWKS_URL';
  return JWT_ISSUER && !JWT_SECRET ? 'JWT_ISSUER' : undefined;
}

/** Providers sign for many tenants and applications with the same keys. */
function requireIssuerAndAudience(settings: Settings): void {
  const missing = (['JWT_ISSUER', 'JWT_AUDIENCE'] as const).filter((name) => !settings[name]).join(' and ');
  const who = settings.JWT_ISSUER ? 'application' : 'tenant';
  if (missing)
    throw new SetupError(
      `Set ${missing}: otherwise another ${who} of the same provider can make an admin's token.`,
    );
}

/** Whoever can answer in the provider's place can put in a key of their own. */
export function requireTls(url: URL, subject: string): URL {
  if (url.protocol === 'https:' || (url.protocol === 'http:' && isLocal(url.hostname))) return url;
  throw new SetupError(
    `${subject} must start with https://, unless it is on this machine: without TLS, anyone on the way can pose as the provider.`,
  );
}

export function discoveryUrl(issuer: string): URL {
  if (!/^https?:\/\/[^?#@]+$/i.test(issuer) || !URL.canParse(issuer))
    throw new SetupError("JWT_ISSUER must be the provider's URL, unless JWT_SECRET or JWKS_URL is set.");
  return requireTls(new URL(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`), 'JWT_ISSUER');
}

/**
 * OpenID discovery. It is repeated for each fetch of the keys, so the provider may move them. jose's `options`
 * follow no redirect, so none can lead to an address without TLS.
 */
const throughDiscovery =
  (issuer: string): FetchImplementation =>
  async (url, options) => {
    const response = await fetch(url, options);
    const text = await response.text();
    if (response.status !== 200) throw new Error(`${url} answered ${response.status}.`);
    const { issuer: named, jwks_uri: keysUrl } = JSON.parse(text) as Record<string, unknown>;
    if (named !== issuer)
      throw new Error(
        `The provider calls itself ${JSON.stringify(named)}, and JWT_ISSUER must be exactly that.`,
      );
    if (typeof keysUrl !== 'string' || !URL.canParse(keysUrl)) throw new Error(`${url} has no "jwks_uri".`);
    const subject = 'The "jwks_uri" of the provider at JWT_ISSUER';
    // A provider elsewhere has no business naming a port on this machine.
    if (url.startsWith('https:') && new URL(keysUrl).protocol !== 'https:')
      throw new SetupError(`${subject} must start with https://, as JWT_ISSUER does.`);
    return fetch(requireTls(new URL(keysUrl), subject), options);
  };

/** Fetches nothing until it is used. */
export function remoteKeys(
  { JWKS_URL, JWT_ISSUER = '' }: Settings,
  cache: JWKSCacheInput = {},
): RemoteJWKSet {
  const options = { cooldownDuration: COOLDOWN_MS, cacheMaxAge: MAX_AGE_MS, [jwksCache]: cache };
  if (JWKS_URL)
    return createRemoteJWKSet(requireTls(new URL(JWKS_URL), 'JWKS_URL'), {
      ...options,
      timeoutDuration: TIMEOUT_MS,
    });
  return createRemoteJWKSet(discoveryUrl(JWT_ISSUER), {
    ...options,
    timeoutDuration: 2 * TIMEOUT_MS,
    [customFetch]: throughDiscovery(JWT_ISSUER),
  });
}

export interface ProviderKeys {
  keyFor: JWTVerifyGetKey;
  /**
   * The set that `keyFor` would look in, which is a new object after each fetch, or undefined if it has expired.
   * Call it for each token: it also starts the renewal of an old set.
   */
  currentSet(): object | undefined;
  /** Settles with the first fetch. It rejects if the provider is set up unsafely, and not if it is down. */
  ready: Promise<void>;
}

export function providerKeys(settings: Settings, logger: Logger): ProviderKeys {
  requireIssuerAndAudience(settings);
  const fetched: { uat?: number; jwks?: object } = {};
  const keys = remoteKeys(settings, fetched as JWKSCacheInput);
  const warn = (err: unknown): void =>
    logger.warn({ err }, `the keys at ${keysSetting(settings)} cannot be fetched`);

  // From half their age, behind the requests. Otherwise a second's outage as they expire would stop a sale.
  let triedAtMs = Date.now();
  function renew(nowMs: number): void {
    if (nowMs - (fetched.uat ?? 0) < MAX_AGE_MS / 2 || nowMs - triedAtMs < COOLDOWN_MS) return;
    triedAtMs = nowMs;
    keys.reload().catch(warn);
  }
  // A wrong address is then in the log at the start, not at the first sign-in.
  const first = keys.reload();
  first.catch(warn);
  const ready = first.catch((error: unknown) => {
    if (error instanceof SetupError) throw error;
  });
  // The start may fail for another reason before it awaits this.
  ready.catch(() => undefined);

  const keyFor: JWTVerifyGetKey = (header, token) =>
    keys(header, token).catch((error: unknown) => {
      if (FAULTS_OF_THE_TOKEN.some((kind) => error instanceof kind)) throw error;
      warn(error);
      throw unavailable("The identity provider's keys cannot be fetched, so the token cannot be checked.");
    });

  function currentSet(): object | undefined {
    renew(Date.now());
    return keys.fresh ? fetched.jwks : undefined;
  }
  return { keyFor, currentSet, ready };
}
