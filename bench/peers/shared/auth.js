import { createPublicKey } from 'node:crypto';
import { createVerifier } from 'fast-jwt';
import { CACHE_ENTRIES } from './cache.js';

/** Breakwater's defaults. */
const WINDOW_MS = 10_000;
const REQUESTS_PER_USER = 2000;

const { JWKS_URL, JWT_ISSUER, JWT_AUDIENCE } = process.env;
const { keys } = await (await fetch(JWKS_URL)).json();

// The provider's key is fetched once and never rotated, so that each check is synchronous.
const verify = createVerifier({
  key: createPublicKey({ key: keys[0], format: 'jwk' }).export({ type: 'spki', format: 'pem' }),
  algorithms: ['RS256'],
  allowedIss: JWT_ISSUER,
  allowedAud: JWT_AUDIENCE,
  cache: CACHE_ENTRIES,
  // By default it hashes every token to look it up.
  cacheKeyBuilder: (token) => token,
});

/** The token's claims. Throws on a bad token. */
export const claimsOf = (authorization) =>
  authorization ? verify(authorization.slice('Bearer '.length)) : null;

const requests = new Map();
setInterval(() => requests.clear(), WINDOW_MS).unref();

/** As `claimsOf`, under the cheapest rate limit there is: a count for each user, in memory. Call it once a request. */
export function callerOf(authorization) {
  const claims = claimsOf(authorization);
  if (!claims) return null;
  const count = (requests.get(claims.sub) ?? 0) + 1;
  requests.set(claims.sub, count);
  if (count > REQUESTS_PER_USER) throw new Error('Too many requests.');
  return claims;
}
