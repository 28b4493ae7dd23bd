import { randomUUID } from 'node:crypto';
import * as assert from 'uvu/assert';
import { type Dev, startDev } from '../../browser/support.js';
import {
  createDatabase,
  type Database,
  eventually,
  type Instance,
  type Proxy,
  startInstance,
  startProxy,
  suite,
  tokenFor,
} from '../../support/index.js';
import { SAMPLE_ACTIVITY_ID, SAMPLE_SKU_ID } from '../../../src/sales/demo/sample-data.js';

const TOKEN_ROUTES = ['/graphiql/setup', '/sign-in/setup', '/sale/guest?id=1'];

const test = suite('the routes behind the pages');
let db: Database, postgres: Proxy, dev: Dev, api: Instance, admin: string;

test.before(async () => {
  db = await createDatabase();
  postgres = await startProxy(db.url);
  [dev, api] = await Promise.all([
    startDev({ DATABASE_URL: db.url }),
    startInstance({ DATABASE_URL: postgres.url }),
  ]);
  admin = await tokenFor('ada', ['admin']);
});

const report = async () => JSON.parse((await api.request('/console/data', { token: admin })).text);

test('dev gives tokens only to its own pages, on a loopback name', async () => {
  const strangers: Record<string, string>[] = [
    { host: `rebound.example:${dev.port}`, 'sec-fetch-site': 'same-origin' },
    { host: '127.0.0.1.rebound.example' },
    { origin: 'http://localhost:1' },
    { 'sec-fetch-site': 'same-site' },
  ];
  for (const path of TOKEN_ROUTES) {
    assert.match((await dev.request(path, { headers: { host: `LocalHost:${dev.port}` } })).text, 'eyJ');
    for (const headers of strangers) assert.not.match((await dev.request(path, { headers })).text, 'eyJ');
  }
});

test('a guest is never anyone but a guest', async () => {
  const { token } = JSON.parse((await dev.request('/sale/guest?id=admin')).text);
  assert.is((await dev.gql('{ viewer { userId } }', {}, { token })).data.viewer.userId, 'guest-admin');
  assert.is((await dev.request('/console/data', { token })).status, 403);
  assert.is((await dev.request('/sale/guest?id=%00')).status, 400);
});

test('serve has no tokens and no sale page', async () => {
  for (const path of TOKEN_ROUTES) assert.not.match((await api.request(path)).text, 'eyJ');
  for (const path of ['/sale', '/sale/guest?id=1', '/assets/sale/main.js', '/assets/..%2Fpackage.json']) {
    assert.is((await api.request(path)).status, 404, path);
  }
});

test('the sale page, with all that it loads, is under 60 KB gzipped', async () => {
  const page = await dev.request('/sale');
  let bytes = 0;
  for (const path of ['/sale', ...page.text.match(/\/assets\/[^"]+/g)!]) {
    const { status, headers } = await dev.request(path, { headers: { 'accept-encoding': 'gzip' } });
    assert.equal([status, headers['content-encoding']], [200, 'gzip']);
    bytes += Number(headers['content-length']);
  }
  assert.ok(bytes < 60_000, `${bytes} bytes`);
});

test('pages have a policy, and are compressed and revalidated', async () => {
  const { headers } = await api.request('/console', { headers: { 'accept-encoding': 'br, gzip' } });
  assert.match(String(headers['content-security-policy']), "default-src 'none'; script-src 'self';");
  assert.is(headers['content-encoding'], 'gzip');
  assert.is((await api.request('/console', { headers: { 'if-none-match': headers.etag! } })).status, 304);
  assert.match((await api.request('/console', { headers: { 'accept-encoding': 'gzip;q=0' } })).text, '<html');
});

test("the console's data needs an admin's token, in the header", async () => {
  const refusals = [
    [401, await api.request(`/console/data?token=${admin}`)],
    [401, await api.request('/console/data', { token: `${admin}x` })],
    [403, await api.request('/console/data', { token: await tokenFor('eve') })],
    [400, await api.request('/console/data?seconds=901', { token: admin })],
  ] as const;
  for (const [expected, { status, text }] of refusals) {
    assert.equal([status, /^[^\n{]+\.\n$/.test(text)], [expected, true], text);
  }
  assert.not.match(api.logs.join(), admin);
});

test('outcomes are counted by sale however its id is written, and outlast a hung Postgres', async () => {
  const token = await tokenFor('bob');
  const claim = (field: string, key: string) =>
    api.gql(`mutation { ${field}, idempotencyKey: "${key}") { outcome } }`, {}, { token });
  await claim(`register(activityId: "${SAMPLE_ACTIVITY_ID}"`, 'a');
  await claim(`register(activityId: "${SAMPLE_ACTIVITY_ID.toUpperCase()}"`, 'a');
  await claim(`register(activityId: " ${SAMPLE_ACTIVITY_ID}"`, 'b');
  await claim(`register(activityId: "${randomUUID()}"`, 'c');
  await claim(`placeOrder(skuId: "${SAMPLE_SKU_ID}", quantity: 11`, 'd');

  const claimed = (sales) =>
    Object.fromEntries(
      sales
        .filter(({ outcomes }) => Object.keys(outcomes).length > 0)
        .map(({ title, remaining, outcomes }) => [title, { remaining, ...outcomes }]),
    );
  const expected = {
    'Harbour night run': { remaining: 499, OK: 1, REPLAYED: 1, ALREADY_REGISTERED: 1 },
    'Storm jacket, Medium': { remaining: 500, LIMIT_REACHED: 1 },
  };
  await eventually(async () => assert.equal(claimed((await report()).sales), expected));

  postgres.swallow();
  await eventually(async () => {
    const { sales, salesAreCurrent, fleet } = await report();
    assert.equal([claimed(sales), salesAreCurrent], [expected, false]);
    assert.ok(fleet.samples.at(-1).pollAgeMs > 250);
  });
});

test.run();
