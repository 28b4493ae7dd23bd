/** Tokens checked in the test's own process, and a stand-in provider that signs whatever it is given. */
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { createTokens, type Tokens } from '../../src/server/auth/tokens.js';
import { createLogger } from '../../src/server/observe/log.js';
import { readSettings } from '../../src/server/settings.js';
import { onCleanup } from '../support/cleanup.js';

export function tokensFor(env: NodeJS.ProcessEnv) {
  const settings = readSettings(env);
  const logs: string[] = [];
  return { ...createTokens(settings, createLogger(settings, { write: (line) => logs.push(line) })), logs };
}

/** The user followed by the roles, or else the error's code. */
export async function verdict(tokens: Tokens, token: string): Promise<string> {
  try {
    const { id, roles } = (await tokens.verify(`Bearer ${token}`)).caller;
    return [id, ...roles!].join(' ');
  } catch (error) {
    return error.extensions.code;
  }
}

export async function onLoopback(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onCleanup(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** `path` is that of its issuer. */
export async function provider(path = '') {
  const { publicKey, privateKey } = await generateKeyPair('ES256');
  const keys = [{ ...(await exportJWK(publicKey)), kid: 'current' }];
  const state = { up: true, fetches: 0 };
  const origin = await onLoopback((request, response) => {
    state.fetches++;
    const body = {
      '/keys': { keys },
      [`${path.replace(/\/$/, '')}/.well-known/openid-configuration`]: { issuer, jwks_uri: url },
    }[request.url!];
    response.writeHead(state.up ? (body ? 200 : 404) : 503).end(JSON.stringify(body));
  });
  const [issuer, url] = [origin + path, `${origin}/keys`];
  return {
    state,
    issuer,
    url,
    env: { JWKS_URL: url, JWT_ISSUER: issuer, JWT_AUDIENCE: 'shop' },
    sign: (claims: object, kid = 'current', key = privateKey) =>
      new SignJWT({ iss: issuer, aud: 'shop', ...claims })
        .setProtectedHeader({ alg: 'ES256', kid })
        .sign(key),
  };
}
