import { existsSync } from 'node:fs';
import { SignJWT } from 'jose';
import { readSettings, type Settings } from '../app/server/settings.js';
import { isUserId } from '../app/server/tokens.js';
import { SetupError } from '../index.js';
import { developmentSecret } from './services/index.js';

export interface TokenOptions {
  admin?: boolean;
  expiresIn: string;
}

export async function token(user: string, options: TokenOptions): Promise<void> {
  const settings = readSettings(process.env, ['JWT_SECRET', 'JWT_ISSUER', 'JWT_AUDIENCE']);
  if (existsSync('.breakwater')) settings.JWT_SECRET ??= developmentSecret(process.cwd());
  console.log(await signToken(settings, user, options));
}

export function signToken(
  settings: Settings,
  user: string,
  { admin, expiresIn }: TokenOptions,
): Promise<string> {
  const { JWT_SECRET: secret, JWT_ISSUER: iss, JWT_AUDIENCE: aud } = settings;
  if (!secret)
    throw new SetupError('Set JWT_SECRET, or run this in a folder where `breakwater dev` has run.');
  if (!isUserId(user)) throw new SetupError('The user must be text of 1 to 255 characters.');
  const jwt = new SignJWT({ sub: user, roles: admin ? ['admin'] : [], iss, aud });
  try {
    jwt.setExpirationTime(expiresIn.trim().toLowerCase());
  } catch {
    throw new SetupError('--expires-in must be a number and a unit, such as 90s, 15m, 12h or 7d.');
  }
  return jwt.setProtectedHeader({ alg: 'HS256', typ: 'JWT' }).setIssuedAt().sign(Buffer.from(secret));
}
