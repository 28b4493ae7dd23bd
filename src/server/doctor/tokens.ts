import type { GraphQLError } from 'graphql';
import { decodeJwt, decodeProtectedHeader, type JWTPayload } from 'jose';
import { SetupError } from '../../core/index.js';
import { audiencesOf, claimAt, isEmailUnverified, roleNamesOf } from '../auth/claims.js';
import { keysSetting, remoteKeys } from '../auth/provider.js';
import { createTokens, type Tokens } from '../auth/tokens.js';
import type { Settings } from '../settings.js';
import { fail, type Finding, ok, quiet, reasonOf, runChecks, type Verdict, warn } from './finding.js';

/** Claims are other people's text, and may hold a terminal's control codes. */
const shown = (value: unknown): string =>
  (JSON.stringify(value) ?? 'nothing').replace(/[\p{Cc}\p{Cf}]/gu, '?').slice(0, 300);

export function examineTokens(settings: Settings, token: string | undefined): Promise<Finding[]> {
  let tokens: Tokens | undefined;
  return runChecks(settings, {
    Tokens() {
      tokens = createTokens(settings, quiet);
      const { claim, admin, payments } = roleNamesOf(settings);
      const issuer = settings.JWT_ISSUER ? shown(settings.JWT_ISSUER) : 'any issuer';
      const audience = audiencesOf(settings).map(shown).join(' or ') || 'any audience';
      return [
        ok(`From ${issuer}, for ${audience}.`),
        ok(
          `In the claim ${shown(claim)}, ${shown(admin)} is an admin and ${shown(payments)} a payment service.`,
        ),
      ];
    },
    Keys: () =>
      keysSetting(settings) ? keys(settings) : settings.JWT_SECRET ? ok('JWT_SECRET, for HS256.') : [],
    '--token'() {
      if (token === undefined) return [];
      return tokens
        ? judgeToken(token, tokens, settings)
        : warn('Not checked until the settings above are right.');
    },
  });
}

async function keys(settings: Settings): Promise<Verdict[]> {
  const name = keysSetting(settings)!;
  const remote = remoteKeys(settings);
  try {
    await remote.reload();
  } catch (error) {
    if (error instanceof SetupError) throw error;
    const advice = `Check ${name}, and that this machine reaches the provider.`;
    return [fail(`They cannot be fetched: ${reasonOf(error, settings)} ${advice}`)];
  }
  const count = remote.jwks()!.keys.filter(({ use = 'sig', kty }) => use === 'sig' && kty !== 'oct').length;
  if (count > 0) return [ok(`The provider publishes ${count} for signatures.`)];
  return [fail('The provider publishes none for signatures. Have it sign with RS256 or ES256.')];
}

async function judgeToken(typed: string, tokens: Tokens, settings: Settings): Promise<Verdict[]> {
  const token = typed.replace(/^["'\s]*(authorization:\s*)?(bearer\s+)?|["'\s]/gi, '');
  let claims: JWTPayload, alg: unknown, kid: unknown;
  try {
    claims = decodeJwt(token);
    ({ alg, kid } = decodeProtectedHeader(token));
  } catch {
    return [
      fail('It is not a signed JWT. Some providers give one only when the client asks for an audience.'),
    ];
  }
  try {
    const { id, roles = [], name, email } = (await tokens.verify(`Bearer ${token}`)).caller;
    const what = roles.includes('admin')
      ? 'an admin'
      : roles.includes('payments')
        ? 'a payment service'
        : 'a user';
    return [
      ok(`It is ${what}: ${shown(id)}, with the roles ${shown(roles)}.`),
      ok(`Its name is ${shown(name)}, and its email ${shown(email)}.`),
      ...(claims.email && isEmailUnverified(claims)
        ? [warn('Its email is left out, as the provider has not verified it.')]
        : []),
      claims.exp === undefined
        ? warn('It never expires. Give it an "exp".')
        : ok(`It lasts until ${timeOf(claims.exp)}.`),
      ...(what === 'a user' ? rolesElsewhere(claims, settings) : []),
    ];
  } catch (error) {
    const { message, extensions } = error as GraphQLError;
    if (extensions.code === 'UNAVAILABLE') return [fail(message)];
    return [fail(`It is refused. ${message} ${explain(message, { ...claims, alg, kid }, settings)}`.trim())];
  }
}

const timeOf = (seconds: unknown): string => new Date(Number(seconds) * 1000).toJSON() ?? shown(seconds);

/** Says why a token was refused. The server's own refusal is vaguer, because strangers get it too. */
function explain(refusal: string, token: JWTPayload, settings: Settings): string {
  const { JWT_ISSUER, JWT_AUDIENCE, JWT_SECRET } = settings;
  if (refusal.includes('expired')) return `That was at ${timeOf(token.exp)}. Get a new one.`;
  if (refusal.includes('guest')) return 'To let guests sign up and buy, set JWT_ALLOW_GUESTS=on.';
  if (refusal.includes('"nbf"'))
    return `It begins at ${timeOf(token.nbf)}. Check both clocks, or raise JWT_CLOCK_TOLERANCE_SECONDS.`;
  if (refusal.includes('"sub"')) return 'Have the provider add that claim.';
  if (refusal.includes('"aud"')) {
    const named =
      token.aud === undefined
        ? `has none, and is for the client ${shown(token.client_id)}`
        : `is for ${shown(token.aud)}`;
    return `It ${named}, and JWT_AUDIENCE is ${shown(JWT_AUDIENCE)}. Ask the provider for that audience, or add this one.`;
  }
  if (JWT_ISSUER && token.iss !== JWT_ISSUER)
    return `It is from ${shown(token.iss)}, and JWT_ISSUER is ${shown(JWT_ISSUER)}. They must be exactly the same.`;
  if (refusal.includes('"')) return 'It must be a number of seconds.';
  return JWT_SECRET
    ? `It must be signed with HS256 and JWT_SECRET, and says ${shown(token.alg)}.`
    : `None of the provider's keys signed it: it says ${shown(token.alg)}, by the key ${shown(token.kid)}.`;
}

/** The usual mistake: the roles are there, under another claim. */
function rolesElsewhere(claims: JWTPayload, settings: Settings): Verdict[] {
  const { claim } = roleNamesOf(settings);
  const pathsIn = (holder: unknown, depth: number): string[] =>
    typeof holder !== 'object' || holder === null || Array.isArray(holder) || depth === 0
      ? []
      : Object.entries(holder).flatMap(([name, value]) => [
          name,
          ...pathsIn(value, depth - 1).map((path) => `${name}.${path}`),
        ]);
  const others = pathsIn(claims, 3).filter((path) => /(roles?|groups|permissions)$/i.test(path));
  if (
    Array.isArray(claimAt(claims, claim)) ||
    (settings.JWT_ROLES_CLAIM && claimAt(claims, claim)) ||
    others.length === 0
  )
    return [];
  return [
    warn(
      `It has no list at ${shown(claim)}. If its roles are in ${others.map(shown).join(' or ')}, set JWT_ROLES_CLAIM to that.`,
    ),
  ];
}
