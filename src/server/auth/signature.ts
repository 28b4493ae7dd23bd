import { constants, KeyObject, verify, type VerifyKeyObjectInput, type webcrypto } from 'node:crypto';

/** Whether a token was signed with one key. It reads neither the header nor the claims, and never rejects. */
export type SignatureCheck = (token: string) => Promise<boolean>;

/** By the first two letters of an algorithm's name. */
const SCHEMES: Record<string, Omit<VerifyKeyObjectInput, 'key'> | undefined> = {
  RS: { padding: constants.RSA_PKCS1_PADDING },
  PS: { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: constants.RSA_PSS_SALTLEN_DIGEST },
  ES: { dsaEncoding: 'ieee-p1363' },
  Ed: {},
};

/** Node's decoder skips any other character, which would give one token many spellings. */
const BASE64URL = /^[\w-]+$/;

/**
 * The check runs in Node's thread pool, because in the main thread it takes a fifth of a first visit. jose uses the
 * pool too, but its way there through WebCrypto costs the main thread more than the signature would.
 */
export function signatureCheck(
  cryptoKey: webcrypto.CryptoKey,
  algorithm: string,
): SignatureCheck | undefined {
  const scheme = SCHEMES[algorithm.slice(0, 2)];
  if (!scheme) return undefined;
  const key = { ...scheme, key: KeyObject.from(cryptoKey) };
  const digest = algorithm.startsWith('Ed') ? null : `sha${algorithm.slice(2)}`;
  return (token) =>
    new Promise((resolve) => {
      const lastDot = token.lastIndexOf('.');
      const signature = token.slice(lastDot + 1);
      if (!BASE64URL.test(signature)) return resolve(false);
      const signed = Buffer.from(token.slice(0, lastDot));
      try {
        verify(digest, signed, key, Buffer.from(signature, 'base64url'), (error, isGood) =>
          resolve(!error && isGood),
        );
      } catch {
        // Node throws at once for an ECDSA signature of the wrong length.
        resolve(false);
      }
    });
}
