import { generateKeyPairSync, sign as signBytes } from 'node:crypto';
import { exportJWK, generateKeyPair, importJWK, type JWTPayload, SignJWT, UnsecuredJWT } from 'jose';
import * as assert from 'uvu/assert';
import { signatureCheck } from '../../src/server/auth/signature.js';
import { digestOf } from '../../src/server/auth/token-cache.js';
import { JWT_SECRET, onCleanup, suite } from '../support/index.js';
import { onLoopback, provider, tokensFor, verdict } from './identity.js';
import { serveHere } from './in-process.js';
import { codeOf, serve } from './support.js';

const test = suite('tokens');

const sign = (claims: object, alg = 'HS256', secret = JWT_SECRET) =>
  new SignJWT(claims as JWTPayload).setProtectedHeader({ alg }).sign(Buffer.from(secret));

test('a verified token is known until it expires', async () => {
  const tokens = tokensFor({ JWT_SECRET });
  const exp = Math.floor(Date.now() / 1000) + 60;
  const header = `bearer  ${await sign({ sub: 'ada', roles: ['admin', 7], exp })}`;
  assert.is(tokens.known(digestOf(header), Date.now()), undefined);
  assert.equal((await tokens.verify(header)).caller, { id: 'ada', roles: ['admin'] });
  assert.is(tokens.known(digestOf(header), exp * 1000 - 1)?.caller.id, 'ada');
  assert.is(tokens.known(digestOf(header), exp * 1000), undefined);
});

test('a name and an email are taken when they can be stored, and never refuse a token', async () => {
  const tokens = tokensFor({ JWT_SECRET });
  const callerOf = async (claims: object) =>
    (await tokens.verify(`Bearer ${await sign({ sub: 'ada', ...claims })}`)).caller;
  const plain = { id: 'ada', roles: [] };
  const ada = { name: 'Ada Ł. 🏃', email: 'ada@shop.example' };
  assert.equal(await callerOf({ ...ada, name: ` ${ada.name}\n` }), { ...plain, ...ada });
  for (const bad of [null, 7, ['Ada'], {}, '', ' ', 'a\0', '\ud800', 'x'.repeat(321)])
    assert.equal(await callerOf({ name: bad, email: bad }), plain);
});

test('a wrong signature, algorithm, time or user is UNAUTHENTICATED', async () => {
  const tokens = tokensFor({ JWT_SECRET });
  const bad = [
    'nonsense',
    '',
    new UnsecuredJWT({ sub: 'ada' }).encode(),
    await sign({ sub: 'ada' }, 'HS256', `another ${JWT_SECRET}`),
    await sign({ sub: 'ada' }, 'HS512'),
    await sign({ sub: 'ada', exp: 1 }),
    await sign({ sub: 'ada', exp: '4000000000' }),
    await sign({ sub: 'ada', exp: null }),
    await sign({ sub: 'ada', nbf: Date.now() }),
    ...(await Promise.all([undefined, '', 7, 'a\0', '\ud800', 'x'.repeat(256)].map((sub) => sign({ sub })))),
  ];
  for (const token of bad) assert.is(await verdict(tokens, token), 'UNAUTHENTICATED', token);
  assert.is(await verdict(tokens, await sign({ sub: '🏃'.repeat(255) })), '🏃'.repeat(255));
});

test('the issuer and the audience are checked when set', async () => {
  const tokens = tokensFor({ JWT_SECRET, JWT_ISSUER: 'login', JWT_AUDIENCE: 'shop' });
  assert.is(await verdict(tokens, await sign({ sub: 'ada', iss: 'login', aud: ['blog', 'shop'] })), 'ada');
  for (const claims of [{ iss: 'login' }, { iss: 'login', aud: 'blog' }, { iss: 'other', aud: 'shop' }]) {
    assert.is(await verdict(tokens, await sign({ sub: 'ada', ...claims })), 'UNAUTHENTICATED');
  }
});

test("a provider's keys are fetched once, and accept only its tokens", async () => {
  const login = await provider();
  const tokens = tokensFor(login.env);
  const stranger = await generateKeyPair('ES256');
  assert.is(await verdict(tokens, await login.sign({ sub: 'ada' })), 'ada');
  assert.is(
    await verdict(tokens, await login.sign({ sub: 'ada' }, 'current', stranger.privateKey)),
    'UNAUTHENTICATED',
  );
  assert.is(await verdict(tokens, await sign({ sub: 'ada' })), 'UNAUTHENTICATED');
  assert.is(login.state.fetches, 1);
  assert.is(await verdict(tokens, await login.sign({ sub: 'ada' }, 'unknown')), 'UNAUTHENTICATED');
});

const encode = (part: object | Buffer) =>
  (Buffer.isBuffer(part) ? part : Buffer.from(JSON.stringify(part))).toString('base64url');

async function trusting(keys: object[]) {
  const JWKS_URL = await onLoopback((_request, response) => response.end(JSON.stringify({ keys })));
  const tokens = tokensFor({ JWKS_URL, JWT_ISSUER: 'login', JWT_AUDIENCE: 'shop' });
  await tokens.ready;
  return tokens;
}

const ADA = { iss: 'login', aud: 'shop', sub: 'ada' };
const rsa = generateKeyPairSync('rsa', { modulusLength: 2048 });

test('every algorithm passes good tokens and refuses bad ones, before and after its key is known', async () => {
  for (const alg of 'RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519'.split(' ')) {
    const { publicKey, privateKey } = alg[1] === 'S' && alg[0] !== 'E' ? rsa : await generateKeyPair(alg);
    const tokens = await trusting([await exportJWK(publicKey)]);
    const signed = (claims: object) =>
      new SignJWT({ ...ADA, ...claims }).setProtectedHeader({ alg }).sign(privateKey);
    const [header, payload, signature] = (await signed({ sub: 'eve' })).split('.');
    const bad = [
      `${header}.${encode(ADA)}.${signature}`,
      `${header}.${payload}.`,
      `${header}.${payload}.${signature.slice(4)}`,
      `${header}.${payload}.${signature.slice(0, 8)}!${signature.slice(8)}`,
      `${header}.${payload}.${signature}.${signature}`,
      `${encode({ alg: 'none' })}.${payload}.`,
      ...(await Promise.all(
        [{ iss: 'other' }, { iss: ['login'] }, { iss: undefined }, { aud: 'blog' }, { sub: 7 }]
          .concat([{ exp: 1 }, { exp: '4000000000' }, { nbf: 4e9 }, { iat: 'today' }])
          .map(signed),
      )),
    ];
    for (const sub of ['ada', 'bob']) {
      for (const token of bad) assert.is(await verdict(tokens, token), 'UNAUTHENTICATED', `${alg} ${token}`);
      assert.is(await verdict(tokens, await signed({ sub })), sub, alg);
    }
    // jose would make up for a direct check that refused everything, so that is tried alone too.
    const isSigned = signatureCheck(await importJWK(await exportJWK(publicKey), alg), alg);
    assert.equal([await isSigned(await signed({})), await isSigned(bad[0])], [true, false], alg);
  }
});

test('a known key lets in no weak key, unknown extension, broken text, or HMAC made with it', async () => {
  const weak = generateKeyPairSync('rsa', { modulusLength: 1024 });
  const tokens = await trusting([
    { ...(await exportJWK(rsa.publicKey)), kid: 'good' },
    { ...(await exportJWK(weak.publicKey)), kid: 'weak' },
  ]);
  function signed(header: object, claims: object = ADA, { privateKey } = rsa) {
    const text = `${encode({ alg: 'RS256', kid: 'good', ...header })}.${encode(claims)}`;
    return `${text}.${encode(signBytes('sha256', Buffer.from(text), privateKey))}`;
  }
  assert.is(await verdict(tokens, signed({})), 'ada');
  const pem = rsa.publicKey.export({ type: 'spki', format: 'pem' });
  for (const token of [
    signed({ kid: 'weak' }, ADA, weak),
    signed({ crit: ['x'], x: 1 }),
    signed({}, Buffer.from(JSON.stringify({ ...ADA, sub: 'ad\xff' }), 'latin1')),
    await new SignJWT(ADA).setProtectedHeader({ alg: 'HS256', kid: 'good' }).sign(Buffer.from(pem)),
  ]) {
    for (const attempt of [1, 2])
      assert.is(await verdict(tokens, token), 'UNAUTHENTICATED', `${attempt}: ${token}`);
  }
});

test('a key that a fetch no longer finds verifies no new token', async () => {
  const keys = [{ ...(await exportJWK(rsa.publicKey)), kid: 'old' }];
  const tokens = await trusting(keys);
  const judge = async (sub: string, kid: string) =>
    verdict(
      tokens,
      await new SignJWT({ ...ADA, sub }).setProtectedHeader({ alg: 'RS256', kid }).sign(rsa.privateKey),
    );
  for (const sub of ['ada', 'bob']) assert.is(await judge(sub, 'old'), sub);
  keys[0]!.kid = 'new';
  const { now } = Date;
  onCleanup(() => (Date.now = now));
  Date.now = () => now() + 6000;
  assert.is(await judge('cy', 'new'), 'cy');
  assert.is(await judge('di', 'old'), 'UNAUTHENTICATED');
  Date.now = now;
});

test('while the keys are out of reach a token is UNAVAILABLE, and the signed-out are served', async () => {
  const login = await provider();
  login.state.up = false;
  const { api } = await serve({ JWT_SECRET: undefined, ...login.env });
  const query = '{ viewer { userId } }';
  const token = await login.sign({ sub: 'ada' });
  assert.is(codeOf(await api.gql(query, {}, { token })), 'UNAVAILABLE');
  assert.equal(await api.gql(query, {}, { headers: { authorization: '' } }), { data: { viewer: null } });
  login.state.up = true;
  assert.equal(await api.gql(query, {}, { token }), { data: { viewer: { userId: 'ada' } } });
});

test("the clock's tolerance lets in a token from just ahead, and never an expired one", async () => {
  const login = await provider();
  const now = Math.floor(Date.now() / 1000);
  for (const [env, signer] of [
    [{ JWT_SECRET }, sign],
    [login.env, login.sign],
  ]) {
    const judge = async (times: object, JWT_CLOCK_TOLERANCE_SECONDS?: string) =>
      verdict(tokensFor({ ...env, JWT_CLOCK_TOLERANCE_SECONDS }), await signer({ sub: 'ada', ...times }));
    assert.is(await judge({ nbf: now + 4, iat: now + 4 }), 'ada');
    assert.is(await judge({ nbf: now + 60 }), 'UNAUTHENTICATED');
    assert.is(await judge({ nbf: now + 60 }, '120'), 'ada');
    assert.is(await judge({ exp: now - 1 }, '120'), 'UNAUTHENTICATED');
  }
});

test("a token's times are judged by Postgres's clock, whatever this machine's says", async () => {
  const login = await provider();
  const { now } = Date;
  onCleanup(() => (Date.now = now));
  for (const [env, signer] of [
    [{}, sign],
    [{ JWT_SECRET: undefined, ...login.env }, login.sign],
  ]) {
    const { api } = await serveHere({ env });
    for (const aheadMs of [60_000, -60_000]) {
      Date.now = () => now() + aheadMs;
      const seconds = Math.floor(now() / 1000);
      const judge = async (times: object) =>
        codeOf(
          await api.gql(
            '{ viewer { userId } }',
            {},
            { token: await signer({ sub: `${aheadMs}`, ...times }) },
          ),
        );
      assert.is(await judge({ nbf: seconds, exp: seconds + 30 }), undefined);
      assert.is(await judge({ exp: seconds - 10 }), 'UNAUTHENTICATED');
      assert.is(await judge({ nbf: seconds + 30 }), 'UNAUTHENTICATED');
    }
    Date.now = now;
  }
});

test('any audience of the list will do, and client_id only where there is no aud', async () => {
  const tokens = tokensFor({ JWT_SECRET, JWT_AUDIENCE: ' shop , Ticket Office,' });
  const judge = async (claims: object) => verdict(tokens, await sign({ sub: 'ada', ...claims }));
  for (const claims of [{ aud: 'shop' }, { aud: ['blog', 'Ticket Office'] }, { client_id: 'shop' }])
    assert.is(await judge(claims), 'ada');
  for (const aud of ['blog', 'Ticket', 'Shop', '', [], null, [['shop']]])
    assert.is(await judge({ aud, client_id: 'shop' }), 'UNAUTHENTICATED', JSON.stringify(aud));
  for (const claims of [{}, { client_id: 'blog' }, { azp: 'shop' }])
    assert.is(await judge(claims), 'UNAUTHENTICATED');

  const aud = 'CN=shop,O=example';
  assert.is(
    await verdict(tokensFor({ JWT_SECRET, JWT_AUDIENCE: aud }), await sign({ sub: 'ada', aud })),
    'ada',
  );
});

test('roles come from the claim that is named, under the names that are given', async () => {
  const renamed = { JWT_ADMIN_ROLE: 'Staff', JWT_PAYMENTS_ROLE: 'till' };
  for (const [env, claims, expected] of [
    [{}, { roles: ['payments', 'editor', 'Admin'] }, 'ada payments editor Admin'],
    [{}, { roles: 'admin' }, 'ada'],
    [{ JWT_ROLES_CLAIM: 'roles' }, { roles: 'editor  admin' }, 'ada editor admin'],
    [{ JWT_ROLES_CLAIM: 'groups' }, { roles: ['admin'] }, 'ada'],
    [{ JWT_ROLES_CLAIM: 'a.b' }, { 'a.b': ['editor'], a: { b: ['admin'] } }, 'ada editor'],
    [{ JWT_ROLES_CLAIM: 'a.shop.example.b' }, { a: { 'shop.example': { b: ['admin'] } } }, 'ada admin'],
    [{ JWT_ROLES_CLAIM: 'a.b' }, { a: null }, 'ada'],
    [{ JWT_ROLES_CLAIM: 'a' }, { a: { admin: true } }, 'ada'],
    [{ JWT_ROLES_CLAIM: 'constructor.name', JWT_ADMIN_ROLE: 'Object' }, {}, 'ada'],
    [renamed, { roles: ['admin', 'payments', 'staff'] }, 'ada staff'],
    [renamed, { roles: ['Staff', 'till'] }, 'ada admin payments'],
    [{ JWT_ADMIN_ROLE: 'root', JWT_PAYMENTS_ROLE: 'admin' }, { roles: ['admin'] }, 'ada payments'],
  ]) {
    const token = await sign({ sub: 'ada', ...claims });
    assert.is(
      await verdict(tokensFor({ JWT_SECRET, ...env }), token),
      expected,
      JSON.stringify([env, claims]),
    );
  }
  assert.throws(() => tokensFor({ JWT_SECRET, JWT_ADMIN_ROLE: 'payments' }), /must differ/);
});

test("a provider's keys without an issuer and an audience stop the start", async () => {
  const { url: JWKS_URL, issuer: JWT_ISSUER } = await provider();
  const JWT_AUDIENCE = 'shop';
  for (const [env, missing] of [
    [{ JWKS_URL }, 'JWT_ISSUER and JWT_AUDIENCE'],
    [{ JWKS_URL, JWT_AUDIENCE }, 'JWT_ISSUER'],
    [{ JWKS_URL, JWT_ISSUER }, 'JWT_AUDIENCE'],
    [{ JWT_ISSUER }, 'JWT_AUDIENCE'],
  ]) {
    assert.throws(() => tokensFor(env), new RegExp(`^Set ${missing}:`));
  }
  assert.equal(tokensFor({ JWT_ISSUER, JWT_AUDIENCE, JWT_ADMIN_ROLE: 'x' }).logs, []);
  assert.throws(
    () => tokensFor({ JWT_ISSUER: 'login', JWT_AUDIENCE }),
    /JWT_ISSUER must be the provider's URL/,
  );
});

test("an issuer that differs from the provider's by a slash is named in the log", async () => {
  const login = await provider('/');
  const iss = login.issuer.slice(0, -1);
  const tokens = tokensFor({ JWT_ISSUER: iss, JWT_AUDIENCE: 'shop' });
  assert.is(await verdict(tokens, await login.sign({ sub: 'ada', aud: 'shop', iss })), 'UNAVAILABLE');
  assert.match(JSON.parse(tokens.logs[0]!).err.message, `calls itself "${login.issuer}"`);
});

const GUID = '6e74172b-be56-4843-9ff4-e66a39bb12e3';
/** Access tokens as each provider documents them, with the settings that docs/operations.md gives for it. */
const SHAPES = {
  Keycloak: {
    path: '/realms/shop',
    env: { JWT_AUDIENCE: 'breakwater', JWT_ROLES_CLAIM: 'realm_access.roles' },
    user: {
      sub: GUID,
      typ: 'Bearer',
      aud: ['breakwater', 'account'],
      azp: 'storefront',
      scope: 'openid profile email',
      realm_access: { roles: ['offline_access'] },
      resource_access: { account: { roles: ['admin'] } },
    },
    admin: { realm_access: { roles: ['admin'] } },
    foreign: { aud: 'account' },
  },
  Auth0: {
    path: '/',
    env: { JWT_AUDIENCE: 'https://api.shop.example', JWT_ROLES_CLAIM: 'https://shop.example/roles' },
    user: {
      sub: 'auth0|65a1',
      aud: ['https://api.shop.example', 'https://shop.eu.auth0.com/userinfo'],
      azp: 'storefront',
      scope: 'openid admin',
      'https://shop.example/roles': [],
    },
    admin: { 'https://shop.example/roles': ['admin'] },
    foreign: { aud: 'https://other.example' },
  },
  Cognito: {
    path: '/eu-west-1_Example',
    env: { JWT_AUDIENCE: 'webclientid,tillclientid', JWT_ROLES_CLAIM: 'cognito:groups' },
    user: {
      sub: GUID,
      aud: undefined,
      token_use: 'access',
      client_id: 'tillclientid',
      scope: 'openid',
      username: 'admin',
    },
    admin: { 'cognito:groups': ['admin'] },
    foreign: { client_id: 'otherclientid' },
  },
  Entra: {
    path: `/${GUID}/v2.0`,
    env: { JWT_AUDIENCE: GUID, JWT_ADMIN_ROLE: 'Sales.Admin', JWT_PAYMENTS_ROLE: 'Sales.Payments' },
    user: { sub: 'HKZpfaHy-adeOou', aud: GUID, tid: GUID, ver: '2.0', scp: 'access', roles: ['admin'] },
    admin: { roles: ['Sales.Admin'] },
    foreign: { aud: '00000003-0000-0000-c000-000000000000' },
  },
};

for (const [name, { path, env, user, admin, foreign }] of Object.entries(SHAPES)) {
  test(`${name}: a user, an admin, and nobody from another application or tenant`, async () => {
    const login = await provider(path);
    const tokens = tokensFor({ JWT_ISSUER: login.issuer, ...env });
    const judge = async (claims: object) => verdict(tokens, await login.sign({ ...user, ...claims }));
    assert.not.match(await judge({}), /\badmin|UNA/);
    assert.is(await judge(admin), `${user.sub} admin`);
    assert.is(await judge({ ...admin, ...foreign }), 'UNAUTHENTICATED');
    assert.is(await judge({ ...admin, iss: `${login.issuer}other` }), 'UNAUTHENTICATED');
  });
}

test.run();
