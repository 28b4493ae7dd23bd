import { sales } from '../sales/index.js';
import { type Development, readSettings, type Settings, startServer } from '../server/index.js';
import { isLocal, SetupError } from '../core/index.js';
import { developmentSecret, startPrivateServices } from './services/index.js';
import { stopSignal } from './signals.js';
import { signToken } from './token.js';

export async function dev(): Promise<void> {
  const root = process.cwd();
  const settings = developmentSettings(root);
  const development = {
    userToken: await signToken(settings, 'developer', { expiresIn: '30d' }),
    adminToken: await signToken(settings, 'admin', { expiresIn: '30d', admin: true }),
    tokenFor: (user: string) => signToken(settings, user, { expiresIn: '30d' }),
  };
  const services = await startPrivateServices({
    root,
    postgres: !settings.DATABASE_URL,
    redis: !(settings.REDIS_URL ?? settings.REDIS_SENTINELS ?? settings.REDIS_CLUSTER_NODES),
    say: console.log,
  }).catch((cause: Error) => {
    // Their messages say what to do, and a stack would bury that.
    throw new SetupError(cause.message, { cause });
  });
  try {
    settings.DATABASE_URL ??= services.databaseUrl;
    settings.REDIS_URL ??= services.redisUrl;
    const server = await startServer({ features: sales, settings, development });
    const stopping = stopSignal();
    console.log(welcome(server.url, development, services.databaseUrl));
    await stopping;
    await server.stop();
  } finally {
    await services.stop();
  }
}

function developmentSettings(root: string): Settings {
  const settings = readSettings({ LOG_LEVEL: 'warn', ...process.env });
  if (!isLocal(settings.HOST)) {
    console.log('HOST is ignored: dev hands out tokens, so it serves on loopback only.');
    settings.HOST = '127.0.0.1';
  }
  if (settings.JWKS_URL) console.log('JWKS_URL is ignored: dev signs its own tokens.');
  return { ...settings, JWKS_URL: undefined, JWT_SECRET: settings.JWT_SECRET ?? developmentSecret(root) };
}

const welcome = (url: string, { userToken, adminToken }: Development, privateDatabase?: string): string => `
Breakwater is ready. Ctrl-C stops it.

  GraphiQL     ${url}/graphql
  Sale page    ${url}/sale
  Desk         ${url}/admin
  Console      ${url}/console
${privateDatabase ? `  Database     psql "$(cat .breakwater/database-url)"\n` : ''}
To watch a rush on the console, run \`npx breakwater rehearse\` in this folder.

Send a token as the header "Authorization: Bearer <token>".

  User token   ${userToken}

  Admin token  ${adminToken}
`;
