// RS256 signatures, ten times faster than OpenSSL makes them, because a run needs some 200,000 tokens.
//
// The key's modulus is a product of 79 small primes, so each part of the exponentiation fits in a double. Anyone can
// factor it, and it protects nothing. A verifier sees only a modulus of 2,048 bits and the usual exponent, so it does
// the same work as for a provider's key.
import { checkPrimeSync, createHash } from 'node:crypto';

const EXPONENT = 65_537;
const HEX_DIGITS = 512;
/** What RFC 8017 puts before a SHA-256 digest: padding, then the algorithm's identifier. */
const PREFIX = `0001${'ff'.repeat(202)}003031300d060960864801650304020105000420`;

/** Leaves out a prime that is 1 more than a multiple of the exponent, which would then have no inverse. */
function primesBelow(limit, count) {
  const found = [];
  for (let candidate = limit - 1; found.length < count; candidate -= 2)
    if (candidate % EXPONENT !== 1 && checkPrimeSync(BigInt(candidate))) found.push(candidate);
  return found;
}

// Exact for a modulus below 2^26, and several times faster than `%` on doubles.
const reduce = (value, modulus) => value - Math.floor(value / modulus) * modulus;

function power(base, exponent, modulus) {
  let result = 1;
  for (; exponent > 0; exponent >>= 1, base = reduce(base * base, modulus))
    if (exponent & 1) result = reduce(result * base, modulus);
  return result;
}

const primes = [...primesBelow(2 ** 26, 78), ...primesBelow(2 ** 20, 1)];
const modulus = primes.reduce((product, prime) => product * BigInt(prime), 1n);

const parts = primes.map((prime) => {
  const big = BigInt(prime);
  const others = modulus / big;
  // The private exponent is (k × (prime - 1) + 1) / EXPONENT, for the k that makes that whole.
  const k = EXPONENT - power((prime - 1) % EXPONENT, EXPONENT - 2, EXPONENT);
  return {
    prime,
    big,
    exponent: (k * (prime - 1) + 1) / EXPONENT,
    prefix: Number((BigInt(`0x${PREFIX}`) << 256n) % big),
    // 1 modulo this prime and 0 modulo every other, for the Chinese remainder theorem.
    basis: others * BigInt(power(Number(others % big), prime - 2, prime)),
  };
});

const toBase64 = (number) =>
  Buffer.from(number.toString(16).padStart(HEX_DIGITS, '0'), 'hex').toString('base64url');

export const PUBLIC_KEY = { kty: 'RSA', alg: 'RS256', use: 'sig', n: toBase64(modulus), e: 'AQAB' };

export function signatureOf(text) {
  const digest = BigInt(`0x${createHash('sha256').update(text).digest('hex')}`);
  let signature = 0n;
  for (const { prime, big, exponent, prefix, basis } of parts)
    signature += basis * BigInt(power((prefix + Number(digest % big)) % prime, exponent, prime));
  return toBase64(signature % modulus);
}
