/** What the server refuses, or keeps to itself, when its settings leave something unsaid. */
import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { SignJWT } from 'jose';
import * as assert from 'uvu/assert';
import { connectRedis } from '../../src/core/index.js';
import { guarded } from '../../src/server/pages/guard.js';
import { configureFeatures } from '../../src/server/features/configure.js';
import { readSettings, SETTING_NAMES } from '../../src/server/settings.js';
import { redisTarget } from '../../src/server/stores/redis-target.js';
import { shared } from '../support/environment.js';
import { httpClient, JWT_SECRET, suite, tokenFor } from '../support/index.js';
import { resolveToLoopback } from '../support/lookup.js';
import { onLoopback, provider, tokensFor, verdict } from './identity.js';
import { serveHere } from './in-process.js';
import { codeOf, registerMutation } from './support.js';

const test = suite('exposure');

const sign = (claims: object) =>
  new SignJWT({ sub: 'ada', ...claims }).setProtectedHeader({ alg: 'HS256' }).sign(Buffer.from(JWT_SECRET));

const refusalOf = (env: object) =>
  serveHere({ env }).then(
    () => 'It started.',
    ({ name, message }) => `${name}: ${message}`,
  );

test('keys and discovery without TLS are refused off this machine, before anything is fetched', async () => {
  const name = resolveToLoopback('login.test');
  const login = await provider();
  const [keys, issuer] = [login.url, login.issuer].map((url) => url.replace('127.0.0.1', name));
  const env = { JWT_SECRET: undefined, JWT_AUDIENCE: 'shop', JWT_ISSUER: issuer };
  assert.match(await refusalOf(env), 'SetupError: JWT_ISSUER must start with https://');
  assert.match(await refusalOf({ ...env, JWKS_URL: keys }), 'SetupError: JWKS_URL must start with https://');
  assert.match(
    await refusalOf({ JWT_ISSUER: issuer, OIDC_CLIENT_ID: 'pages' }),
    /JWT_ISSUER must start with https/,
  );
  assert.is(login.state.fetches, 0);

  // With JWKS_URL, the issuer is only a name.
  const tokens = tokensFor({ ...env, JWKS_URL: login.url });
  assert.is(await verdict(tokens, await login.sign({ sub: 'ada', iss: issuer })), 'ada');
});

test('neither discovery nor a redirect can lead to keys without TLS', async () => {
  const login = await provider();
  const keys = login.url.replace('127.0.0.1', resolveToLoopback('login.test'));
  const naming = await onLoopback((_request, response) =>
    response.end(JSON.stringify({ issuer: naming, jwks_uri: keys })),
  );
  const env = { JWT_SECRET: undefined, JWT_AUDIENCE: 'shop' };
  assert.match(await refusalOf({ ...env, JWT_ISSUER: naming }), /^SetupError: The "jwks_uri".*https/);

  const moved = await onLoopback((_request, response) => response.writeHead(302, { location: keys }).end());
  for (const way of [{ JWT_ISSUER: naming }, { JWT_ISSUER: moved }, { JWT_ISSUER: moved, JWKS_URL: moved }]) {
    const token = await login.sign({ sub: 'ada', iss: way.JWT_ISSUER });
    assert.is(await verdict(tokensFor({ ...env, ...way }), token), 'UNAVAILABLE');
  }
  assert.is(login.state.fetches, 0);
});

test('a Redis setting that would have no effect is refused', () => {
  const url = 'redis://:hunter2@cache.test';
  for (const [env, reason] of [
    [{ REDIS_URL: `${url}?tls=true` }, /^REDIS_URL has the parameter tls.*rediss:/],
    [{ REDIS_URL: `${url}/0?ssl_cert_reqs=required` }, /the parameter ssl_cert_reqs/],
    [{ REDIS_URL: `${url}#insecure` }, /^REDIS_URL has a \? or a #/],
    [{ REDIS_URL: 'redis://app:1?hunter2=x@cache.test' }, /percent-encoded/],
    [{ REDIS_CLUSTER_NODES: 'cache.test?tls=true:6379' }, /^REDIS_CLUSTER_NODES must be host:port/],
    [
      { REDIS_URL: url, REDIS_SENTINEL_NAME: 'main' },
      /^REDIS_SENTINEL_NAME does nothing without REDIS_SENTINELS/,
    ],
    [{ REDIS_PASSWORD: 'hunter2' }, /^REDIS_PASSWORD does nothing without REDIS_URL/],
  ]) {
    const isRight = ({ message }) => reason.test(message) && !message.includes('hunter2');
    assert.throws(() => redisTarget(readSettings(env)), isRight, JSON.stringify(env));
  }
  const own = `${shared().redisUrl}?ssl=true`;
  assert.throws(() => connectRedis(own).disconnect(), /takes no parameters but/);
});

test('without METRICS_TOKEN, /metrics is served to this machine alone', async () => {
  const { api } = await serveHere();
  const status = async (headers) => (await api.request('/metrics', { headers })).status;
  assert.equal(
    [await status({}), await status({ host: 'LocalHost:4000' }), await status({ host: '[::1]' })],
    [200, 200, 200],
  );
  for (const name of [
    'x-forwarded-for',
    'x-forwarded-proto',
    'forwarded',
    'via',
    'x-real-ip',
    'cf-connecting-ip',
    'host',
  ])
    assert.is(await status({ [name]: 'shop.example' }), 404, name);

  // As nginx asks when it is given only proxy_pass.
  const { port, host } = new URL(api.url);
  const socket = connect(Number(port), '127.0.0.1');
  await once(socket, 'connect');
  socket.write(`GET /metrics HTTP/1.0\r\nHost: ${host}\r\nConnection: close\r\n\r\n`);
  assert.match(await text(socket), /^HTTP\/1.1 404[^]*METRICS_TOKEN/);

  // The route alone, so that no test listens off loopback.
  for (const env of [
    { HOST: '0.0.0.0' },
    { HOST: '::' },
    { HOST: '127.0.0.1.example' },
    { TRUST_PROXY: 'on' },
  ]) {
    const ask = async (METRICS_TOKEN) => {
      const route = guarded(
        readSettings({ ...env, METRICS_TOKEN }),
        (_request, response) => void response.end(),
      );
      return (await httpClient(await onLoopback(route)).request('/', { token: 'scraper' })).status;
    };
    assert.equal([await ask(undefined), await ask('scraper')], [404, 200], JSON.stringify(env));
  }
});

test('dev hands its tokens to nobody who comes through a tunnel', async () => {
  const { api } = await serveHere({
    development: { adminToken: 'admin', userToken: 'user' },
    withSales: false,
    features: [{ name: 'hello', typeDefs: 'type Query { hello: Int }' }],
  });
  const tokenIn = async (headers) =>
    JSON.parse((await api.request('/sign-in/setup', { headers })).text).adminToken;
  assert.equal([await tokenIn({}), await tokenIn({ 'x-forwarded-for': '192.0.2.1' })], ['admin', undefined]);
});

test('an address that the provider has not verified is left out', async () => {
  const tokens = tokensFor({ JWT_SECRET });
  const email = 'ada@shop.example';
  const emailOf = async (claims) =>
    (await tokens.verify(`Bearer ${await sign({ email, ...claims })}`)).caller.email;
  const supabase = { user_metadata: { email_verified: false } };
  for (const claims of [
    ...[false, 'false', 'False', 0, ''].map((email_verified) => ({ email_verified })),
    { emailVerified: false },
    { xms_edov: false },
    supabase,
    { email_verified: false, user_metadata: { email_verified: true } },
  ])
    assert.is(await emailOf(claims), undefined, JSON.stringify(claims));
  for (const claims of [
    {},
    { email_verified: 'true' },
    { xms_edov: '1' },
    { email_verified: true, ...supabase },
  ])
    assert.is(await emailOf(claims), email, JSON.stringify(claims));
});

test('a guest is signed out, unless JWT_ALLOW_GUESTS is on', async () => {
  const [strict, open] = await Promise.all([serveHere(), serveHere({ env: { JWT_ALLOW_GUESTS: 'on' } })]);
  const viewer = ({ api }, token) => api.gql('{ viewer { userId } }', {}, { token });
  for (const claims of [
    { is_anonymous: true },
    { is_anonymous: 'true' },
    { isAnonymous: true },
    { firebase: { sign_in_provider: 'anonymous' } },
  ]) {
    const token = await sign({ ...claims, roles: ['admin'] });
    // The second time, the token is known.
    for (const time of ['first', 'second'])
      assert.equal(await viewer(strict, token), { data: { viewer: null } }, time);
    assert.is(codeOf(await strict.api.gql(registerMutation(strict.id), {}, { token })), 'UNAUTHENTICATED');
    assert.is((await strict.api.request('/console/data', { token })).status, 401);
    assert.is((await viewer(open, token)).data.viewer.userId, 'ada');
  }
  for (const claims of [
    { is_anonymous: false },
    { is_anonymous: 'false' },
    { firebase: { sign_in_provider: 'password' } },
  ])
    assert.is((await viewer(strict, await sign(claims))).data.viewer.userId, 'ada');
});

test('guests share the limit of their address', async () => {
  const { api } = await serveHere({
    env: { RATE_LIMIT: 'on', RATE_LIMIT_PER_ADDRESS: '2', RATE_LIMIT_WINDOW_SECONDS: '3600' },
  });
  const ask = async (token) => codeOf(await api.gql('{ __typename }', {}, { token }));
  const codes = [];
  for (const sub of 'abcde') codes.push(await ask(await sign({ sub, is_anonymous: true })));
  assert.ok(codes.includes('RATE_LIMITED'));
  assert.is(await ask(await tokenFor('ada')), undefined);
});

test('a setting in quotes is refused by its name', () => {
  const names = (name) => (error) =>
    error.message.startsWith(`${name} begins and ends with a quote`) && !error.message.includes(JWT_SECRET);
  for (const name of [...SETTING_NAMES, 'PGPASSWORD'])
    for (const value of [`"${JWT_SECRET}"`, `'${JWT_SECRET}'\r`, `“${JWT_SECRET}”`])
      assert.throws(() => readSettings({ [name]: value }), names(name), name);
  assert.is(readSettings({ JWT_SECRET: `"${JWT_SECRET}` }).JWT_SECRET, `"${JWT_SECRET}`);

  // Another program's variable may be in quotes.
  const env = { PS1: '"$ "', SHOP_KEY: `"${JWT_SECRET}"` };
  const configured = (configure) => () => configureFeatures([{ name: 'shop', configure }], env);
  for (const configure of [
    ({ SHOP_KEY }) => ({ start: async () => void SHOP_KEY }),
    (all) => ({ secrets: [{ ...all }.SHOP_KEY] }),
    (all) =>
      void Object.keys(all)
        .filter((name) => name.startsWith('SHOP_'))
        .map((name) => all[name]),
  ])
    assert.throws(configured(configure), names('SHOP_KEY'), String(configure));
  assert.not.throws(configured((all) => void Object.entries(all)));
});

test('the pages ask for offline_access only if OIDC_SCOPE does', async () => {
  const login = await provider();
  const scopeFor = async (OIDC_SCOPE) => {
    const { api } = await serveHere({
      env: { ...login.env, JWT_SECRET: undefined, OIDC_CLIENT_ID: 'pages', OIDC_SCOPE },
    });
    return JSON.parse((await api.request('/sign-in/setup')).text).provider.scope;
  };
  assert.is(await scopeFor(undefined), 'openid profile email');
  assert.is(await scopeFor('openid,  offline_access'), 'openid offline_access');
});

test.run();
