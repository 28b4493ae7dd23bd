// What a token's claims mean, once its signature has been checked.
import type { JWTPayload } from 'jose';
import { type Caller, isStorableText, SetupError, unauthenticated } from '../../core/index.js';
import type { Settings } from '../settings.js';

/** The longest address that mail allows. */
const MAX_DESCRIPTION_LENGTH = 320;

export const isUserId = (value: unknown): value is string =>
  typeof value === 'string' && value !== '' && [...value].length <= 255 && isStorableText(value);

/** Split at commas alone: an audience may have a space in it. */
export const audiencesOf = ({ JWT_AUDIENCE = '' }: Settings): string[] =>
  JWT_AUDIENCE.split(',').flatMap((audience) => audience.trim() || []);

/** Where a token has its roles, and what its issuer calls ours. */
export function roleNamesOf(settings: Settings): { claim: string; admin: string; payments: string } {
  const { JWT_ROLES_CLAIM = 'roles', JWT_ADMIN_ROLE, JWT_PAYMENTS_ROLE } = settings;
  if (JWT_ADMIN_ROLE === JWT_PAYMENTS_ROLE)
    throw new SetupError(
      'JWT_ADMIN_ROLE and JWT_PAYMENTS_ROLE must differ, or a payment service is an admin.',
    );
  return { claim: JWT_ROLES_CLAIM, admin: JWT_ADMIN_ROLE, payments: JWT_PAYMENTS_ROLE };
}

/** By its whole name, or else by a dotted path. A step of that may have dots too, as a client's id often has. */
export function claimAt(holder: unknown, path: string): unknown {
  if (typeof holder !== 'object' || holder === null) return undefined;
  const claims = holder as Record<string, unknown>;
  if (Object.hasOwn(claims, path)) return claims[path];
  for (let dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
    const step = path.slice(0, dot);
    const found = Object.hasOwn(claims, step) ? claimAt(claims[step], path.slice(dot + 1)) : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}

/** A claim that only describes the user. One that could not be stored is left out, and the token stays good. */
function described(claim: unknown): string | undefined {
  const text = typeof claim === 'string' ? claim.trim() : '';
  return text !== '' && text.length <= MAX_DESCRIPTION_LENGTH && isStorableText(text) ? text : undefined;
}

/** Some providers write a boolean as a string, as Apple and Cognito do, and a mapper may write a number. */
const isTrue = (claim: unknown): boolean =>
  claim === true || claim === 1 || (typeof claim === 'string' && /^\s*(true|1)\s*$/i.test(claim));

/** A user whom the provider made on request, with no account: by Supabase's, Better Auth's or Firebase's claim. */
export const isGuest = (claims: JWTPayload): boolean =>
  isTrue(claims.is_anonymous) ||
  isTrue(claims.isAnonymous) ||
  claimAt(claims.firebase, 'sign_in_provider') === 'anonymous';

/**
 * Whether the token says that its address may be somebody else's. The first of these claims that it has decides:
 * OpenID's, Better Auth's, Entra's, Supabase's. Many access tokens have none, and their issuer vouches for the address.
 */
export function isEmailUnverified(claims: JWTPayload): boolean {
  const verified =
    claims.email_verified ??
    claims.emailVerified ??
    claims.xms_edov ??
    claimAt(claims.user_metadata, 'email_verified');
  return verified !== undefined && verified !== null && !isTrue(verified);
}

/** The function throws `UNAUTHENTICATED` for a token that is not meant for this server, or names no user. */
export function claimsReader(settings: Settings): (claims: JWTPayload) => Caller {
  const names = roleNamesOf(settings);
  // The whole setting counts too, for an audience that has a comma in it.
  const audiences =
    settings.JWT_AUDIENCE && new Set<unknown>([settings.JWT_AUDIENCE, ...audiencesOf(settings)]);

  function checkAudience({ aud, client_id }: JWTPayload): void {
    if (!audiences) return;
    // Cognito's access tokens have no `aud`. Where there is one, the client's id must not overrule it.
    const named = aud === undefined ? client_id : aud;
    if (!(Array.isArray(named) ? named.some((one) => audiences.has(one)) : audiences.has(named)))
      throw unauthenticated('The token\'s "aud" is not accepted.');
  }

  function rolesOf(claims: JWTPayload): string[] {
    const claim = claimAt(claims, names.claim);
    const claimed = typeof claim === 'string' && settings.JWT_ROLES_CLAIM ? claim.split(' ') : claim;
    const roles: string[] = [];
    if (!Array.isArray(claimed)) return roles;
    for (const role of claimed as unknown[]) {
      if (role === names.admin) roles.push('admin');
      else if (role === names.payments) roles.push('payments');
      // Where ours have other names, the provider's own "admin" is somebody else's.
      else if (typeof role === 'string' && role !== '' && role !== 'admin' && role !== 'payments')
        roles.push(role);
    }
    return roles;
  }

  return (claims) => {
    checkAudience(claims);
    if (!isUserId(claims.sub))
      throw unauthenticated('The token\'s "sub" must be text of 1 to 255 characters.');
    const caller: Caller = { id: claims.sub, roles: rolesOf(claims) };
    const name = described(claims.name);
    const email = described(claims.email);
    if (name) caller.name = name;
    if (email && !isEmailUnverified(claims)) caller.email = email;
    return caller;
  };
}
