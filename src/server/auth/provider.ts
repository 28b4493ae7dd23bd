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
import { type Logger, SetupError, unavailable } from '../../core/index.js';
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

/** Says what to set, if a provider's tokens that were meant for others would pass. */
export function openToOthers(settings: Settings): string | undefined {
  const missing = (['JWT_ISSUER', 'JWT_AUDIENCE'] as const).filter((name) => !settings[name]).join(' and ');
  if (!keysSetting(settings) || !missing) return undefined;
  const who = settings.JWT_ISSUER ? 'application' : 'tenant';
  const danger = `Set ${missing}: until then, another ${who} of the same provider can make an admin's token.`;
  throw new SetupError(danger);
}

function discoveryUrl(issuer: string): URL {
  if (!/^https?:\/\/[^?#@]+$/i.test(issuer) || !URL.canParse(issuer))
    throw new SetupError("JWT_ISSUER must be the provider's URL, unless JWT_SECRET or JWKS_URL is set.");
  return new URL(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
}

/** OpenID discovery. It is repeated for each fetch of the keys, so the provider may move them. */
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
    const scheme = url.startsWith('https:') ? /^https:/ : /^https?:/;
    if (typeof keysUrl !== 'string' || !scheme.test(keysUrl))
      throw new Error(`${url} has no "jwks_uri", or one without TLS.`);
    return fetch(keysUrl, options);
  };

/** Fetches nothing until it is used. */
export function remoteKeys(
  { JWKS_URL, JWT_ISSUER = '' }: Settings,
  cache: JWKSCacheInput = {},
): RemoteJWKSet {
  const options = { cooldownDuration: COOLDOWN_MS, cacheMaxAge: MAX_AGE_MS, [jwksCache]: cache };
  if (JWKS_URL) return createRemoteJWKSet(new URL(JWKS_URL), { ...options, timeoutDuration: TIMEOUT_MS });
  return createRemoteJWKSet(discoveryUrl(JWT_ISSUER), {
    ...options,
    timeoutDuration: 2 * TIMEOUT_MS,
    [customFetch]: throughDiscovery(JWT_ISSUER),
  });
}

export function providerKeys(settings: Settings, logger: Logger): JWTVerifyGetKey {
  const fetched: { uat?: number } = {};
  const keys = remoteKeys(settings, fetched as JWKSCacheInput);
  const warn = (err: unknown): void =>
    logger.warn({ err }, `the keys at ${keysSetting(settings)} cannot be fetched`);

  // From half their age, behind the requests. Otherwise a second's outage as they expire would stop a sale.
  let triedAtMs = 0;
  function renew(nowMs: number): void {
    if (nowMs - (fetched.uat ?? 0) < MAX_AGE_MS / 2 || nowMs - triedAtMs < COOLDOWN_MS) return;
    triedAtMs = nowMs;
    keys.reload().catch(warn);
  }
  // A wrong address is then in the log at the start, not at the first sign-in.
  renew(Date.now());

  return (header, token) => {
    renew(Date.now());
    return keys(header, token).catch((error: unknown) => {
      if (FAULTS_OF_THE_TOKEN.some((kind) => error instanceof kind)) throw error;
      warn(error);
      throw unavailable("The identity provider's keys cannot be fetched, so the token cannot be checked.");
    });
  };
}
