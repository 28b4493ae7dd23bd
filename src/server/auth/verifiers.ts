import { createVerifier } from 'fast-jwt';
import { GraphQLError } from 'graphql';
import { errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import { postgresNow, unauthenticated } from '../../core/index.js';
import type { Settings } from '../settings.js';

/**
 * Gives the claims of a token whose signature, issuer and times are good. Throws `UNAUTHENTICATED`, or
 * `UNAVAILABLE` when the keys cannot be had.
 */
export type Verifier = (token: string) => JWTPayload | Promise<JWTPayload>;

function refusal(expired: boolean, claim?: string): GraphQLError {
  if (expired) return unauthenticated('The token has expired.');
  return unauthenticated(claim ? `The token's "${claim}" is not accepted.` : 'The token is not valid.');
}

/**
 * By Postgres's clock, so that every instance judges alike. The tolerance is for `nbf` alone, where both libraries
 * would stretch `exp` by it too.
 */
function inTime(claims: JWTPayload, { JWT_CLOCK_TOLERANCE_SECONDS: toleranceSeconds }: Settings): JWTPayload {
  const { exp = Infinity, nbf = -Infinity } = claims;
  const nowSeconds = postgresNow() / 1000;
  if (typeof exp !== 'number') throw refusal(false, 'exp');
  if (typeof nbf !== 'number' || nbf > nowSeconds + toleranceSeconds) throw refusal(false, 'nbf');
  if (exp <= nowSeconds) throw refusal(true);
  return claims;
}

/** Not jose, which sends each HMAC to the thread pool: in a rush, where every token is new, that was the largest cost. */
export function secretVerifier(secret: string, settings: Settings): Verifier {
  const verify = createVerifier({
    key: secret,
    algorithms: ['HS256'],
    allowedIss: settings.JWT_ISSUER,
    // It checks a claim's value only when the token has that claim.
    requiredClaims: settings.JWT_ISSUER ? ['iss'] : [],
    // It can be given no clock, so `inTime` checks these.
    ignoreExpiration: true,
    ignoreNotBefore: true,
  });
  return (token) => {
    try {
      return inTime(verify(token) as JWTPayload, settings);
    } catch (error) {
      if (error instanceof GraphQLError) throw error;
      throw refusal(false, /\b(iss|exp|nbf) claim/.exec((error as Error).message)?.[1]);
    }
  };
}

export function providerVerifier(keys: JWTVerifyGetKey, settings: Settings): Verifier {
  const expected = { issuer: settings.JWT_ISSUER, clockTolerance: settings.JWT_CLOCK_TOLERANCE_SECONDS };
  return async (token) => {
    try {
      const { payload } = await jwtVerify(token, keys, { ...expected, currentDate: new Date(postgresNow()) });
      return inTime(payload, settings);
    } catch (error) {
      if (error instanceof GraphQLError) throw error;
      const claim = error instanceof errors.JWTClaimValidationFailed ? error.claim : undefined;
      throw refusal(error instanceof errors.JWTExpired, claim);
    }
  };
}
