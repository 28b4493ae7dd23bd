/** A certified OpenID provider, with TLS. Anyone signs in by giving a name, and "boss" is an admin. */
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { newAuthority } from '../support/certificates.js';
import { onCleanup } from '../support/index.js';

const AUDIENCE = 'https://api.shop.example';
const FORM =
  '<!doctype html><title>Provider</title><link rel="icon" href="data:,"><form method="post"><input name="user" aria-label="User">';

export async function startProvider(site: string, nameOf: (user: string) => string) {
  const authority = newAuthority();
  const { cert, key } = authority.sign('provider', 'IP:127.0.0.1');
  async function listen() {
    const server = createServer({ cert: readFileSync(cert), key: readFileSync(key) }, (request, response) =>
      request.url!.startsWith('/interaction/')
        ? void interact(request, response)
        : void answer(request, response),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onCleanup(() => (server.close(), server.closeAllConnections()));
    return `https://127.0.0.1:${server.address().port}`;
  }
  // As at some providers, tokens come from another origin than the issuer's.
  const [issuer, tokenOrigin] = [await listen(), await listen()];
  const state = { tokenSeconds: 3600, renewals: 0, banned: '', refreshTokens: true, scopes: new Set() };

  const provider = new Provider(issuer, {
    jwks: {
      keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })],
    },
    clients: [
      {
        client_id: 'pages',
        token_endpoint_auth_method: 'none',
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: ['sale', 'admin', 'console'].map((page) => `${site}/${page}`),
      },
    ],
    clientBasedCORS: (_context, origin) => origin === site,
    cookies: { keys: ['for tests only'] },
    claims: { openid: ['sub'], profile: ['name'], email: ['email'] },
    findAccount: (_context, sub) =>
      sub === state.banned ? undefined : { accountId: sub, claims: () => ({ sub, name: nameOf(sub) }) },
    extraTokenClaims: (_context, { accountId: user }) => ({
      name: nameOf(user),
      email: `${user}@shop.example`,
      roles: user === 'boss' ? ['admin'] : [],
    }),
    issueRefreshToken: () => state.refreshTokens,
    ttl: {
      AccessToken: () => state.tokenSeconds,
      IdToken: 3600,
      RefreshToken: 3600,
      Grant: 3600,
      Session: 3600,
      Interaction: 3600,
    },
    features: {
      devInteractions: { enabled: false },
      resourceIndicators: {
        getResourceServerInfo: (_context, audience) => ({
          audience,
          scope: 'profile',
          accessTokenFormat: 'jwt',
        }),
      },
    },
  });
  provider.use(async (context, next) => {
    if (context.path === '/auth') state.scopes.add(context.query.scope);
    await next();
    if (context.oidc?.route === 'discovery') context.body.token_endpoint = `${tokenOrigin}/token`;
  });
  provider.on('grant.success', ({ oidc }) => oidc.params.grant_type === 'refresh_token' && state.renewals++);
  const answer = provider.callback();

  async function interact(request, response) {
    if (request.method === 'GET') return response.writeHead(200, { 'content-type': 'text/html' }).end(FORM);
    const accountId = new URLSearchParams(await text(request)).get('user');
    const grant = new provider.Grant({ accountId, clientId: 'pages' });
    grant.addOIDCScope('openid profile email');
    grant.addResourceScope(AUDIENCE, 'profile');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }

  const settings = {
    JWT_SECRET: undefined,
    JWT_ISSUER: issuer,
    JWT_AUDIENCE: AUDIENCE,
    OIDC_CLIENT_ID: 'pages',
    NODE_EXTRA_CA_CERTS: authority.root,
  };
  return { settings, state };
}
