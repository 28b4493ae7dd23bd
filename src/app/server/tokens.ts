import { GraphQLError } from 'graphql';
import { createRemoteJWKSet, errors, type JWTVerifyGetKey, jwtVerify } from 'jose';
import { LRUCache } from 'lru-cache';
import {
  type Caller,
  isStorableText,
  type Logger,
  SetupError,
  unauthenticated,
  unavailable,
} from '../../index.js';
import type { Settings } from './settings.js';

const CACHE_BYTES = 24 * 1024 * 1024;
const ENTRY_OVERHEAD_BYTES = 250;
/** A token is checked again after this long, so that a key which the provider has withdrawn stops working. */
const RECHECK_MS = 10 * 60_000;
const JWKS_TIMEOUT_MS = 2000;
const JWKS_COOLDOWN_MS = 5000;

export const isUserId = (value: unknown): value is string =>
  typeof value === 'string' && value !== '' && [...value].length <= 255 && isStorableText(value);

export interface Session {
  caller: Caller;
  /** Infinity for a token without `exp`. */
  expiresAtMs: number;
}

/** Both calls take the whole `Authorization` header. */
export interface Tokens {
  /** The session of a token that was verified lately and has not expired. */
  known(header: string, nowMs: number): Session | undefined;
  /** Rejects with `UNAUTHENTICATED`, or with `UNAVAILABLE` when the keys cannot be had. */
  verify(header: string): Promise<Session>;
}

export function createTokens(settings: Settings, logger: Logger): Tokens {
  const { JWT_SECRET: secret, JWKS_URL: jwksUrl, JWT_ISSUER: issuer, JWT_AUDIENCE: audience } = settings;
  if (secret && jwksUrl) throw new SetupError('Set only one of JWT_SECRET and JWKS_URL.');
  const getKey = secret ? secretKey(secret) : jwksUrl && providerKeys(jwksUrl, logger);
  if (!getKey) throw new SetupError('Set JWT_SECRET or JWKS_URL, so that tokens can be checked.');
  const options = { issuer, audience, algorithms: secret ? ['HS256'] : undefined };

  const verified = new LRUCache<string, Session & { trustedUntilMs: number }>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (_session, header) => header.length + ENTRY_OVERHEAD_BYTES,
  });

  return {
    known(header, nowMs) {
      const session = verified.get(header);
      return session && nowMs < session.trustedUntilMs ? session : undefined;
    },
    async verify(header) {
      const token = /^bearer\s+(\S+)$/i.exec(header)?.[1];
      if (!token) throw unauthenticated('The Authorization header must be "Bearer", a space and a token.');
      const { payload } = await jwtVerify(token, getKey, options).catch((error: unknown) => {
        throw error instanceof GraphQLError ? error : unauthenticated(reasonFor(error));
      });
      if (!isUserId(payload.sub))
        throw unauthenticated('The token\'s "sub" must be text of 1 to 255 characters.');

      const claimed: unknown[] = Array.isArray(payload.roles) ? payload.roles : [];
      const caller = { id: payload.sub, roles: claimed.filter((role) => typeof role === 'string') };
      const expiresAtMs = (payload.exp ?? Infinity) * 1000;
      const session = { caller, expiresAtMs, trustedUntilMs: Math.min(expiresAtMs, Date.now() + RECHECK_MS) };
      verified.set(header, session);
      return session;
    },
  };
}

function reasonFor(error: unknown): string {
  if (error instanceof errors.JWTExpired) return 'The token has expired.';
  if (error instanceof errors.JWTClaimValidationFailed)
    return `The token's "${error.claim}" is not accepted.`;
  return 'The token is not valid.';
}

function secretKey(secret: string): JWTVerifyGetKey {
  // Given bytes, jose would import them again for every token.
  const key = crypto.subtle.importKey('raw', Buffer.from(secret), { name: 'HMAC', hash: 'SHA-256' }, false, [
    'verify',
  ]);
  return () => key;
}

function providerKeys(url: string, logger: Logger): JWTVerifyGetKey {
  const keys = createRemoteJWKSet(new URL(url), {
    timeoutDuration: JWKS_TIMEOUT_MS,
    cooldownDuration: JWKS_COOLDOWN_MS,
  });
  const faultsOfTheToken = [
    errors.JWKSNoMatchingKey,
    errors.JWKSMultipleMatchingKeys,
    errors.JOSENotSupported,
  ];
  return (header, token) =>
    keys(header, token).catch((error: unknown) => {
      if (faultsOfTheToken.some((kind) => error instanceof kind)) throw error;
      logger.warn({ err: error }, 'the keys at JWKS_URL cannot be fetched');
      throw unavailable("The identity provider's keys cannot be fetched, so the token cannot be checked.");
    });
}
