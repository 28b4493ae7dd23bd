import { existsSync } from 'node:fs';
import { SignJWT } from 'jose';
import {
  audiencesOf,
  isUserId,
  keysSetting,
  readSettings,
  roleNamesOf,
  type Settings,
} from '../server/index.js';
import { SetupError } from '../core/index.js';
import { developmentSecret } from './services/index.js';

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

export const SIGNING_SETTINGS: (keyof Settings)[] = [
  'JWT_SECRET',
  'JWT_ISSUER',
  'JWT_AUDIENCE',
  'JWT_ROLES_CLAIM',
  'JWT_ADMIN_ROLE',
  'JWT_PAYMENTS_ROLE',
];

export interface TokenOptions {
  admin?: boolean;
  payments?: boolean;
  role?: string[];
  name?: string;
  email?: string;
  expiresIn: string;
}

export async function token(user: string, options: TokenOptions): Promise<void> {
  const settings = readSettings(process.env, [...SIGNING_SETTINGS, 'JWKS_URL']);
  const remote = keysSetting(settings);
  if (existsSync('.breakwater')) settings.JWT_SECRET ??= developmentSecret(process.cwd());
  if (remote) {
    const why =
      `With ${remote}, the server accepts only tokens that the identity provider has signed, and only the provider ` +
      'has the private key. Get one there, and try it with `breakwater doctor --token`.';
    if (!settings.JWT_SECRET) throw new SetupError(why);
    console.error(`This token is for \`breakwater dev\` alone. ${why}`);
  }
  console.log(await signToken(settings, user, options));
}

export function signToken(
  settings: Settings,
  user: string,
  { admin, payments, role = [], name, email, expiresIn }: TokenOptions,
): Promise<string> {
  const { JWT_SECRET: secret, JWT_ISSUER: iss } = settings;
  if (!secret)
    throw new SetupError('Set JWT_SECRET, or run this in a folder where `breakwater dev` has run.');
  if (!isUserId(user)) throw new SetupError('The user must be text of 1 to 255 characters.');
  const [, amount, unit = ''] = /^([1-9]\d{0,8}) *([smhd])$/.exec(expiresIn.trim().toLowerCase()) ?? [];
  const seconds = Number(amount) * (UNIT_SECONDS[unit] ?? NaN);
  if (!seconds)
    throw new SetupError('--expires-in must be a number and a unit, such as 90s, 15m, 12h or 7d.');
  const iat = Math.floor(Date.now() / 1000);
  const [aud] = audiencesOf(settings);
  const names = roleNamesOf(settings);
  const roles = [...(admin ? [names.admin] : []), ...(payments ? [names.payments] : []), ...role];
  return new SignJWT({ [names.claim]: roles, sub: user, name, email, iss, aud, iat, exp: iat + seconds })
    .setProtectedHeader({ alg: 'HS256', typ: 'JWT' })
    .sign(Buffer.from(secret));
}
