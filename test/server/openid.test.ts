/** Against a certified OpenID provider, found by its issuer alone. */
import { generateKeyPairSync } from 'node:crypto';
import Provider from 'oidc-provider';
import * as assert from 'uvu/assert';
import { eventually, onCleanup, suite } from '../support/index.js';
import { onLoopback, tokensFor, verdict } from './identity.js';
import { serveHere } from './in-process.js';
import { codeOf } from './support.js';

const test = suite('an OpenID provider');

const AUDIENCE = 'https://api.shop.example';
const GROUPS = { boss: ['Staff'], till: ['Tills'], ada: ['admin'] };

const [oldKey, newKey] = ['old', 'new'].map((kid) => ({
  ...generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' }),
  kid,
}));

async function openIdProvider() {
  const state = { up: true, fetches: 0 };
  let answer;
  const issuer = await onLoopback((request, response) => {
    if (request.url === '/jwks') state.fetches++;
    if (state.up) answer(request, response);
    else request.socket.destroy();
  });

  /** It signs with the first key, and publishes all. */
  function useKeys(...keys: object[]) {
    answer = new Provider(issuer, {
      jwks: { keys },
      clients: Object.keys(GROUPS).map((client_id) => ({
        client_id,
        client_secret: 'secret',
        grant_types: ['client_credentials'],
        redirect_uris: [],
        response_types: [],
      })),
      // It stores nothing for these tokens.
      adapter: class {
        find() {}
      },
      cookies: { keys: ['unused'] },
      ttl: { ClientCredentials: 3600 },
      extraTokenClaims: (_context, token) => ({ access: { groups: GROUPS[token.clientId] } }),
      features: {
        devInteractions: { enabled: false },
        clientCredentials: { enabled: true },
        resourceIndicators: {
          getResourceServerInfo: (_context, audience) => ({ audience, scope: '', accessTokenFormat: 'jwt' }),
        },
      },
    }).callback();
  }
  useKeys(oldKey);

  async function tokenOf(client: string, resource = AUDIENCE): Promise<string> {
    const response = await fetch(`${issuer}/token`, {
      method: 'POST',
      headers: { authorization: `Basic ${btoa(`${client}:secret`)}` },
      body: new URLSearchParams({ grant_type: 'client_credentials', resource }),
    });
    return (await response.json()).access_token;
  }

  const env = {
    JWT_ISSUER: issuer,
    JWT_AUDIENCE: AUDIENCE,
    JWT_ROLES_CLAIM: 'access.groups',
    JWT_ADMIN_ROLE: 'Staff',
    JWT_PAYMENTS_ROLE: 'Tills',
  };
  return { state, env, useKeys, tokenOf };
}

/** jose reads the machine's clock for itself, and Postgres's is carried on by the monotonic one. */
function movableClock() {
  const { now } = Date;
  const monotonic = performance.now.bind(performance);
  let aheadMs = 0;
  Date.now = () => now() + aheadMs;
  performance.now = () => monotonic() + aheadMs;
  onCleanup(() => ([Date.now, performance.now] = [now, monotonic]));
  return (seconds: number) => (aheadMs += seconds * 1000);
}

test('a server that starts during an outage serves, and then gives each token its role', async () => {
  const login = await openIdProvider();
  const [boss, till, ada] = await Promise.all(Object.keys(GROUPS).map((client) => login.tokenOf(client)));
  const elsewhere = await login.tokenOf('boss', 'https://blog.example');
  login.state.up = false;
  const { api, id } = await serveHere({ env: { JWT_SECRET: undefined, ...login.env } });
  const outcome = async (field: string, token: string) =>
    codeOf(await api.gql(`mutation { ${field} { outcome } }`, {}, { token })) ?? 'allowed';
  const create = 'createActivity(idempotencyKey: "a", input: { title: "Run", capacity: 2 })';
  const confirm = `confirmOrder(idempotencyKey: "b", id: "${id}")`;

  assert.is(await outcome(create, boss), 'UNAVAILABLE');
  assert.equal(await api.gql('{ viewer { userId } }'), { data: { viewer: null } });
  login.state.up = true;
  assert.is(await outcome(create, boss), 'allowed');
  assert.is(await outcome(create, till), 'FORBIDDEN');
  assert.is(await outcome(confirm, till), 'allowed');
  assert.is(await outcome(create, ada), 'FORBIDDEN');
  assert.is(await outcome(confirm, ada), 'FORBIDDEN');
  assert.is(await outcome(create, elsewhere), 'UNAUTHENTICATED');
});

test('a new key is fetched when a token names it, and a withdrawn one stops working', async () => {
  const advance = movableClock();
  const login = await openIdProvider();
  const tokens = tokensFor(login.env);
  const before = await login.tokenOf('boss');
  assert.is(await verdict(tokens, before), 'boss admin');

  login.useKeys(newKey, oldKey);
  advance(6);
  assert.is(await verdict(tokens, await login.tokenOf('till')), 'till payments');
  assert.is(login.state.fetches, 2);

  login.useKeys(newKey);
  advance(601);
  assert.is(await verdict(tokens, before), 'UNAUTHENTICATED');
  assert.is(await verdict(tokens, await login.tokenOf('boss')), 'boss admin');
});

test('keys are renewed before they expire, ride out an outage, and are not trusted for ever', async () => {
  const advance = movableClock();
  const login = await openIdProvider();
  const tokens = tokensFor(login.env);
  const unseen = await Promise.all(Array.from({ length: 4 }, () => login.tokenOf('ada')));
  assert.is(await verdict(tokens, unseen[0]!), 'ada');

  advance(400);
  assert.is(await verdict(tokens, unseen[1]!), 'ada');
  await eventually(() => login.state.fetches === 2);
  // An unknown key waits for the fetch that is under way, or finds that it has just ended.
  login.useKeys(newKey, oldKey);
  await verdict(tokens, await login.tokenOf('ada'));

  login.state.up = false;
  advance(400);
  assert.is(await verdict(tokens, unseen[2]!), 'ada');
  await eventually(() => assert.match(tokens.logs.join(), 'the keys at JWT_ISSUER cannot be fetched'));
  advance(201);
  assert.is(await verdict(tokens, unseen[3]!), 'UNAVAILABLE');
  login.state.up = true;
  assert.is(await verdict(tokens, unseen[3]!), 'ada');
});

test.run();
