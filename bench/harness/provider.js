// An identity provider: its tokens, and its keys on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { PUBLIC_KEY, signatureOf } from './signer.js';

const ISSUER = 'https://login.example/';
const AUDIENCE = 'breakwater';
const KEY_ID = 'benchmark-key-00000001';

const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const HEADER = encode({ alg: 'RS256', typ: 'JWT', kid: KEY_ID });

/** About 790 bytes, with the claims that a provider's access token has. Its times are fixed, so it can be kept. */
export function tokenFor(sub, roles) {
  const claims = {
    iss: ISSUER,
    sub,
    aud: AUDIENCE,
    iat: 1_700_000_000,
    exp: 4_000_000_000,
    azp: 'q7Zr2LwXc9TnV4bKs8YdHm3F',
    scope: 'openid profile email offline_access',

    name: `Visitor ${sub}`,
    email: `${sub}@mail.example`,
    email_verified: true,
    roles,
  };
  const signed = `${HEADER}.${encode(claims)}`;
  return `${signed}.${signatureOf(signed)}`;
}

/** Serves the keys until this process ends, and gives the settings that point a server at them. */
export async function startProvider() {
  const keys = JSON.stringify({ keys: [{ ...PUBLIC_KEY, kid: KEY_ID }] });
  const server = createServer((_request, response) =>
    response.writeHead(200, { 'content-type': 'application/json', connection: 'close' }).end(keys),
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    JWKS_URL: `http://127.0.0.1:${server.address().port}/keys`,
    JWT_ISSUER: ISSUER,
    JWT_AUDIENCE: AUDIENCE,
  };
}
