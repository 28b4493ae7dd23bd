import type { webcrypto } from 'node:crypto';
import { createVerifier } from 'fast-jwt';
import { GraphQLError } from 'graphql';
import { errors, type JWTPayload, jwtVerify } from 'jose';
import { boundedMap, postgresNow, unauthenticated } from '../../core/index.js';
import type { Settings } from '../settings.js';
import type { ProviderKeys } from './provider.js';
import { type SignatureCheck, signatureCheck } from './signature.js';

const MAX_TOKEN_HEADERS = 100;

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

export function secretVerifier(secret: string, settings: Settings): Verifier {
  const { JWT_ISSUER } = settings;
  const verify: (token: string) => JWTPayload = createVerifier({
    key: secret,
    algorithms: ['HS256'],
    allowedIss: JWT_ISSUER,
    // It checks a claim's value only when the token has that claim.
    requiredClaims: JWT_ISSUER ? ['iss'] : [],
    // It can be given no clock, so `inTime` checks these.
    ignoreExpiration: true,
    ignoreNotBefore: true,
  });
  return (token) => {
    try {
      return inTime(verify(token), settings);
    } catch (error) {
      if (error instanceof GraphQLError) throw error;
      throw refusal(false, /\b(iss|exp|nbf) claim/.exec((error as Error).message)?.[1]);
    }
  };
}

/** The claims of a token whose signature is good, unless jose might refuse them for more than their times. */
function plainClaims(token: string, { JWT_ISSUER }: Settings): JWTPayload | undefined {
  try {
    const [, payload, , extra] = token.split('.');
    const claims = JSON.parse(Buffer.from(payload!, 'base64url').toString()) as JWTPayload;
    const { iss, iat = 0, sub } = claims;
    // U+FFFD may stand for bytes that are not UTF-8, and two users' ids could then become one.
    const isPlain = extra === undefined && typeof iat === 'number' && !sub!.includes('\ufffd');
    return isPlain && (!JWT_ISSUER || iss === JWT_ISSUER) ? claims : undefined;
  } catch {
    return undefined;
  }
}

/**
 * jose judges the first token with each header: it finds the key, fetching if it must, and checks the algorithm and
 * the key's strength. Later tokens with that same header are checked against that key directly, until the keys are
 * fetched again or expire. Any token that fails this way goes to jose as well, so that every refusal is jose's.
 */
export function providerVerifier(keys: ProviderKeys, settings: Settings): Verifier {
  const expected = { issuer: settings.JWT_ISSUER, clockTolerance: settings.JWT_CLOCK_TOLERANCE_SECONDS };
  const byHeader = boundedMap<{ check: SignatureCheck; keySet: object }>(MAX_TOKEN_HEADERS);

  async function verifyInFull(token: string, header: string, keySet?: object): Promise<JWTPayload> {
    try {
      const options = { ...expected, currentDate: new Date(postgresNow()) };
      const { payload, protectedHeader, key } = await jwtVerify(token, keys.keyFor, options);
      // `keySet` is from before the wait. If a fetch has replaced it meanwhile, this entry is never used.
      const check = signatureCheck(key as webcrypto.CryptoKey, protectedHeader.alg);
      if (keySet && check) byHeader.set(header, { check, keySet });
      return inTime(payload, settings);
    } catch (error) {
      if (error instanceof GraphQLError) throw error;
      const claim = error instanceof errors.JWTClaimValidationFailed ? error.claim : undefined;
      throw refusal(error instanceof errors.JWTExpired, claim);
    }
  }

  return (token) => {
    const header = token.slice(0, token.indexOf('.'));
    const keySet = keys.currentSet();
    const known = byHeader.get(header);
    if (!known || known.keySet !== keySet) return verifyInFull(token, header, keySet);
    return known.check(token).then((isSigned) => {
      const claims = isSigned && plainClaims(token, settings);
      return claims ? inTime(claims, settings) : verifyInFull(token, header, keySet);
    });
  };
}
