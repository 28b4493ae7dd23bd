import { KeyObject, type webcrypto } from 'node:crypto';
import { type Algorithm, createVerifier } from 'fast-jwt';
import { GraphQLError } from 'graphql';
import { errors, type JWTPayload, jwtVerify } from 'jose';
import { boundedMap, postgresNow, unauthenticated } from '../../core/index.js';
import type { Settings } from '../settings.js';
import type { ProviderKeys } from './provider.js';

/** Their signatures take less time to check than to hand to the thread pool. Those of larger curves take a millisecond. */
const QUICK_ALGORITHMS = /^([RP]S(256|384|512)|ES256|EdDSA)$/;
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

/** Checks a token's signature and issuer in this thread, or throws. */
type QuickCheck = (token: string) => JWTPayload;

/** fast-jwt, because jose sends each signature to the thread pool, which costs more than checking it. */
const quickCheck = (key: string, algorithm: Algorithm, { JWT_ISSUER }: Settings): QuickCheck =>
  createVerifier({
    key,
    algorithms: [algorithm],
    allowedIss: JWT_ISSUER,
    // It checks a claim's value only when the token has that claim.
    requiredClaims: JWT_ISSUER ? ['iss'] : [],
    // It can be given no clock, so `inTime` checks these.
    ignoreExpiration: true,
    ignoreNotBefore: true,
  });

export function secretVerifier(secret: string, settings: Settings): Verifier {
  const verify = quickCheck(secret, 'HS256', settings);
  return (token) => {
    try {
      return inTime(verify(token), settings);
    } catch (error) {
      if (error instanceof GraphQLError) throw error;
      throw refusal(false, /\b(iss|exp|nbf) claim/.exec((error as Error).message)?.[1]);
    }
  };
}

/** The claims, if jose would certainly accept them too. It also checks `iat`, and that the text is valid UTF-8. */
function passed(check: QuickCheck, token: string): JWTPayload | undefined {
  try {
    const claims = check(token);
    const { iat = 0, sub } = claims;
    return typeof iat === 'number' && !sub?.includes('\ufffd') ? claims : undefined;
  } catch {
    return undefined;
  }
}

/**
 * jose judges the first token with each header: it finds the key, fetching if it must, and checks the algorithm and
 * the key's strength. Later tokens with that same header are checked against that key at once, until the keys are
 * fetched again or expire. Any token that fails this way goes to jose as well, so that every refusal is jose's.
 */
export function providerVerifier(keys: ProviderKeys, settings: Settings): Verifier {
  const expected = { issuer: settings.JWT_ISSUER, clockTolerance: settings.JWT_CLOCK_TOLERANCE_SECONDS };
  const byHeader = boundedMap<{ check: QuickCheck; keySet: object }>(MAX_TOKEN_HEADERS);
  // Some providers put a nonce in each header, and to prepare a key takes longer than to use it.
  const byKey = new WeakMap<object, QuickCheck>();

  function checkWith(key: webcrypto.CryptoKey, algorithm: Algorithm): QuickCheck {
    if (!byKey.has(key)) {
      const pem = KeyObject.from(key).export({ type: 'spki', format: 'pem' }).toString();
      byKey.set(key, quickCheck(pem, algorithm, settings));
    }
    return byKey.get(key)!;
  }

  async function verifyInFull(token: string, header: string, keySet?: object): Promise<JWTPayload> {
    try {
      const options = { ...expected, currentDate: new Date(postgresNow()) };
      const { payload, protectedHeader, key } = await jwtVerify(token, keys.keyFor, options);
      // `keySet` is from before the wait. If a fetch has replaced it meanwhile, this entry is never used.
      if (keySet && QUICK_ALGORITHMS.test(protectedHeader.alg))
        byHeader.set(header, {
          check: checkWith(key as webcrypto.CryptoKey, protectedHeader.alg as Algorithm),
          keySet,
        });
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
    const claims = known && known.keySet === keySet && passed(known.check, token);
    return claims ? inTime(claims, settings) : verifyInFull(token, header, keySet);
  };
}
