import { SignJWT } from 'jose';

export const JWT_SECRET = 'a secret for tests only, of more than 32 bytes';

/** Fixed, so that a user who comes back has the same token. */
const EXPIRES_AT_SECONDS = Math.floor(Date.now() / 1000) + 86_400;

/**
 * A token that instances from `startInstance` accept. An admin is `tokenFor('ada', ['admin'])`, a payment service
 * `tokenFor('till', ['payments'])`, and further claims are given as in `tokenFor('ada', [], { name: 'Ada' })`.
 */
export function tokenFor(userId: string, roles: string[] = [], claims: object = {}): Promise<string> {
  return new SignJWT({ roles, ...claims })
    .setProtectedHeader({ alg: 'HS256' })
    .setSubject(userId)
    .setExpirationTime(EXPIRES_AT_SECONDS)
    .sign(new TextEncoder().encode(JWT_SECRET));
}
