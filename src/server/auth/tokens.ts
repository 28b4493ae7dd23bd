import type { JWTPayload } from 'jose';
import {
  andThen,
  type Caller,
  type Logger,
  postgresNow,
  SetupError,
  unauthenticated,
} from '../../core/index.js';
import type { Settings } from '../settings.js';
import { claimsReader, isGuest } from './claims.js';
import { keysSetting, providerKeys } from './provider.js';
import { digestOf, tokenCache } from './token-cache.js';
import { providerVerifier, secretVerifier, type Verifier } from './verifiers.js';

/** A token is checked again after this long, so that a key which the provider has withdrawn stops working. */
const RECHECK_MS = 10 * 60_000;

export interface VerifiedToken {
  caller: Caller;
  /** Infinity for a token without `exp`. */
  expiresAtMs: number;
}

/** Each call takes the whole `Authorization` header, or its `digestOf`. Times are by Postgres's clock. */
export interface Tokens {
  /** A token that was verified lately and has not expired. */
  known(digest: string, nowMs: number): VerifiedToken | undefined;
  /** Likewise, for the token of a guest who counts as signed out. */
  isKnownGuest(digest: string, nowMs: number): boolean;
  /**
   * Gives undefined for a guest, unless guests are allowed. Fails with `UNAUTHENTICATED`, or with `UNAVAILABLE`
   * when the keys cannot be had. It waits only for a provider's token that is not known.
   */
  identify(header: string, digest: string): VerifiedToken | undefined | Promise<VerifiedToken | undefined>;
  /** For a route that needs a user: as `identify`, but a guest who counts as signed out is `UNAUTHENTICATED`. */
  verify(header: string): VerifiedToken | Promise<VerifiedToken>;
}

function verifierOf(settings: Settings, logger: Logger): { claimsOf: Verifier; ready?: Promise<void> } {
  const { JWT_SECRET: secret } = settings;
  if (secret && settings.JWKS_URL) throw new SetupError('Set only one of JWT_SECRET and JWKS_URL.');
  if (secret) return { claimsOf: secretVerifier(secret, settings) };
  if (!keysSetting(settings))
    throw new SetupError('Set JWT_ISSUER, JWT_SECRET or JWKS_URL, so that tokens can be checked.');
  const keys = providerKeys(settings, logger);
  return { claimsOf: providerVerifier(keys, settings), ready: keys.ready };
}

/** `ready` settles when a provider's keys have been asked for, and rejects if they would come without TLS. */
export function createTokens(settings: Settings, logger: Logger): Tokens & { ready: Promise<void> } {
  const callerOf = claimsReader(settings);
  const { claimsOf, ready = Promise.resolve() } = verifierOf(settings, logger);

  const verified = tokenCache<VerifiedToken & { trustedUntilMs: number; signedOut: boolean }>();

  function admit(digest: string, claims: JWTPayload): VerifiedToken | undefined {
    const caller = callerOf(claims);
    const expiresAtMs = (claims.exp ?? Infinity) * 1000;
    const token = {
      caller,
      expiresAtMs,
      trustedUntilMs: Math.min(expiresAtMs, postgresNow() + RECHECK_MS),
      // Anyone can make any number of guests, and each would have every limit for a user to itself.
      signedOut: !settings.JWT_ALLOW_GUESTS && isGuest(claims),
    };
    verified.set(digest, token);
    return token.signedOut ? undefined : token;
  }

  const known: Tokens['known'] = (digest, nowMs) => {
    const token = verified.get(digest);
    return token && nowMs < token.trustedUntilMs && !token.signedOut ? token : undefined;
  };

  const identify: Tokens['identify'] = (header, digest) => {
    const seen = verified.get(digest);
    if (seen && postgresNow() < seen.trustedUntilMs) return seen.signedOut ? undefined : seen;
    const token = /^bearer\s+(\S+)$/i.exec(header)?.[1];
    if (!token) throw unauthenticated('The Authorization header must be "Bearer", a space and a token.');
    const claims = claimsOf(token);
    return claims instanceof Promise ? claims.then((later) => admit(digest, later)) : admit(digest, claims);
  };

  return {
    ready,
    known,
    isKnownGuest(digest, nowMs) {
      const token = verified.get(digest);
      return token !== undefined && token.signedOut && nowMs < token.trustedUntilMs;
    },
    identify,
    verify: (header) => andThen(identify(header, digestOf(header)), notGuest),
  };
}

function notGuest(token: VerifiedToken | undefined): VerifiedToken {
  if (!token) throw unauthenticated("The token is a guest's, and a guest counts as signed out.");
  return token;
}
