/** What an earlier release stored, in Postgres and in Redis, must mean the same to this one. */
import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { builtRelease, RELEASES } from '../../scripts/last-release.js';
import {
  createDatabase,
  dedicatedRedis,
  eventually,
  type Instance,
  type Json,
  runCommand,
  startInstance,
  suite,
  tokenFor,
} from '../support/index.js';

const test = suite('upgrading from each release');

const ACTIVITY = 'id title description opensAt closesAt capacity remaining status';
const REGISTRATION = 'id userId status createdAt';
const SKU = 'id name priceCents currency perUserLimit holdSeconds opensAt closesAt stock held status';
const PRODUCT = `id name description skus { ${SKU} }`;
const ORDER = 'id userId status quantity unitPriceCents currency createdAt expiresAt';

const PAYLOADS: [mutations: RegExp, selection: string][] = [
  [/^register|Registration$/, `registration { ${REGISTRATION} } activity { ${ACTIVITY} }`],
  [/Orders$/, `orders { ${ORDER} }`],
  [/Waitlist$/, 'entry { id status position }'],
  [/Series$/, 'series { id title perUserLimit }'],
  [/Order$/, `order { ${ORDER} } sku { ${SKU} }`],
  [/Activity$/, `activity { ${ACTIVITY} }`],
  [/Product$/, `product { ${PRODUCT} }`],
  [/Sku$|Stock$/, `sku { ${SKU} }`],
];

const PUBLIC = `{ activities { nodes { ${ACTIVITY} } } products { nodes { ${PRODUCT} } } }`;
const OWN = `{
  viewer { registrations { edges { cursor node { ${REGISTRATION} } } } orders { edges { cursor node { ${ORDER} } } } }
  activities { nodes { viewerRegistration { id } } }
}`;
const ADMINS = `{
  activities { edges { cursor node { registrations { nodes { ${REGISTRATION} } } } } }
  products { edges { cursor node { skus { orders { nodes { ${ORDER} } } } } } }
}`;

interface Write {
  user: string;
  name: string;
  args: string;
  key: string;
}

const tokenOf = (user: string) => tokenFor(user, user === 'admin' ? ['admin'] : []);

function dataOf({ data, errors }: Json): Json {
  assert.equal(errors, undefined, JSON.stringify(errors));
  return data;
}

async function attempt(api: Instance, { user, name, args, key }: Write): Promise<Json> {
  const [, selection] = PAYLOADS.find(([mutations]) => mutations.test(name))!;
  const query = `mutation { ${name}(idempotencyKey: "${key}", ${args}) { outcome replayed ${selection} } }`;
  return api.gql(query, {}, { token: await tokenOf(user) });
}

const send = async (api: Instance, write: Write) => dataOf(await attempt(api, write))[write.name];

async function sendAll(api: Instance, writes: Write[]): Promise<Json[]> {
  const payloads = [];
  for (const write of writes) payloads.push(await send(api, write));
  return payloads;
}

/** All that a guest, each user and an admin can read. Without `no-cache`, it comes through the caches. */
function readAll(api: Instance, headers: Record<string, string> = {}): Promise<Json[]> {
  const read = async (query: string, user?: string) =>
    dataOf(await api.gql(query, {}, { headers, token: user && (await tokenOf(user)) }));
  return Promise.all([
    read(PUBLIC),
    read(ADMINS, 'admin'),
    ...['ann', 'bo', 'cy'].map((user) => read(OWN, user)),
  ]);
}

const readFresh = (api: Instance) => readAll(api, { 'cache-control': 'no-cache' });

/** Every mutation at least once. */
async function writeHistory(api: Instance, version: string) {
  const done: Write[] = [];
  const refused: Write[] = [];
  async function write(user: string, name: string, args: string, outcome = 'OK') {
    const sent = { user, name, args, key: `clé ${randomUUID()}` };
    const payload = await send(api, sent);
    assert.equal([name, payload.outcome, payload.replayed], [name, outcome, false]);
    (outcome === 'OK' ? done : refused).push(sent);
    return payload;
  }
  const admin = (name: string, args: string, outcome?: string) => write('admin', name, args, outcome);
  const newActivity = async (input: string) =>
    (await admin('createActivity', `input: { ${input} }`)).activity.id;

  const regatta = await newActivity('title: "Régate", capacity: 1, closesAt: "2101-01-01T05:30:00+05:30"');
  await admin(
    'updateActivity',
    `id: "${regatta}", input: { capacity: 2, description: "Two boats", closesAt: null }`,
  );
  const { registration } = await write('ann', 'register', `activityId: "${regatta}"`);
  await write('bo', 'register', `activityId: "${regatta.toUpperCase()}"`);
  await write('ann', 'cancelRegistration', `id: "${registration.id}"`);
  await write('cy', 'register', `activityId: "${regatta}"`);
  await write('ann', 'register', `activityId: "${regatta}"`, 'SOLD_OUT');
  await write('bo', 'register', `activityId: "${regatta}"`, 'ALREADY_REGISTERED');
  await admin('deleteActivity', `id: "${regatta}"`, 'IN_USE');

  const upcoming = await newActivity('title: "Later", capacity: 5, opensAt: "2101-01-01T00:00:00Z"');
  await write('ann', 'register', `activityId: "${upcoming}"`, 'NOT_OPEN');
  const deleted = await newActivity('title: "Called off", capacity: 5');
  await admin('deleteActivity', `id: "${deleted}"`);
  await write('ann', 'register', `activityId: "${deleted}"`, 'NOT_FOUND');

  const blue = '{ name: "Blue", priceCents: 500, stock: 3, perUserLimit: 2, holdSeconds: 3600 }';
  const { product } = await admin('createProduct', `input: { name: "Flag", skus: [${blue}] }`);
  const sku = product.skus[0].id;
  await admin('updateProduct', `id: "${product.id}", input: { description: "Silk" }`);
  const red = '{ name: "Red", priceCents: 700, currency: "EUR", stock: 1 }';
  const paused = (await admin('addSku', `productId: "${product.id}", input: ${red}`)).sku.id;
  await admin('updateSku', `id: "${paused}", input: { paused: true }`);
  await admin('adjustStock', `skuId: "${sku}", delta: 7`);
  const held = (await write('ann', 'placeOrder', `skuId: "${sku}", quantity: 2`)).order.id;
  const confirmed = (await write('bo', 'placeOrder', `skuId: "${sku}"`)).order.id;
  await admin('confirmOrder', `id: "${confirmed}"`);
  const cancelled = (await write('cy', 'placeOrder', `skuId: "${sku}"`)).order.id;
  await write('cy', 'cancelOrder', `id: "${cancelled}"`);
  await write('ann', 'placeOrder', `skuId: "${sku}"`, 'LIMIT_REACHED');
  await write('ann', 'placeOrder', `skuId: "${paused}"`, 'PAUSED');
  await admin('confirmOrder', `id: "${cancelled}"`, 'ALREADY_CANCELLED');
  await admin('adjustStock', `skuId: "${sku}", delta: -100`, 'IN_USE');
  const withdrawn = (await admin('createProduct', 'input: { name: "Withdrawn" }')).product.id;
  await admin('deleteProduct', `id: "${withdrawn}"`);

  // The mutations and inputs that came with 0.2.0. Most of them have gained optional arguments or fields since.
  if (!version.startsWith('0.1.')) {
    const { series } = await admin('createSeries', 'input: { title: "Talks", perUserLimit: 1 }');
    await admin('updateSeries', `id: "${series.id}", input: { title: "Lectures" }`);
    const asks = `seriesId: "${series.id}", waitlist: IN_ORDER, questions: [{ key: "diet", label: "Diet" }]`;
    const [first, second, full] = [
      await newActivity(`title: "First", capacity: 1, externalId: "first", ${asks}`),
      await newActivity(`title: "Second", capacity: 1, ${asks}`),
      await newActivity(`title: "Full", capacity: 0, ${asks}`),
    ];
    await admin(
      'updateActivity',
      `id: "${full}", input: { seriesId: null, questions: [{ key: "diet", label: "Food" }] }`,
    );
    const answers = 'answers: [{ key: "diet", value: "Fish" }]';
    const { id } = (await write('ann', 'register', `activityId: "${first}", ${answers}`)).registration;
    await write('ann', 'swapRegistration', `id: "${id}", toActivityId: "${second}", ${answers}`);
    await write('bo', 'joinWaitlist', `id: "${full}", ${answers}`);
    const { entry } = await write('cy', 'joinWaitlist', `id: "${full}"`);
    await write('cy', 'leaveWaitlist', `id: "${entry.id}"`);
    await admin('updateProduct', `id: "${product.id}", input: { perUserLimit: 5 }`);
    await admin('updateSku', `id: "${paused}", input: { waitlist: IN_ORDER }`);
    const { orders } = await write('cy', 'placeOrders', `items: [{ skuId: "${sku}" }]`);
    await admin('extendOrder', `id: "${orders[0].id}", seconds: 7200`);
    await admin('confirmOrders', `ids: ["${orders[0].id}"], reference: "pi_1"`);
    await admin('cancelOrder', `id: "${orders[0].id}", restock: false`);
  }

  return { done, refused, regatta, sku, held };
}

async function startServices(version: string) {
  const bin = join(await builtRelease(version), 'bin', 'breakwater.js');
  const [database, redis] = await Promise.all([createDatabase({ empty: true }), dedicatedRedis()]);
  const env = { DATABASE_URL: database.url, REDIS_URL: redis.url };
  return {
    redis,
    startOld: () => startInstance(env, { bin }),
    startNew: () => startInstance(env),
    async command(name: string) {
      const { code, output } = await runCommand([name], { env });
      assert.is(code, 0, output);
    },
  };
}

async function persisted(api: Instance, query: string, { teach = false } = {}): Promise<Json> {
  const persistedQuery = { version: 1, sha256Hash: createHash('sha256').update(query).digest('hex') };
  const body = JSON.stringify({ ...(teach && { query }), extensions: { persistedQuery } });
  return JSON.parse((await api.request('/graphql', { body })).text);
}

async function upgradeFrom(version: string) {
  const { redis, startOld, startNew, command } = await startServices(version);
  const old = await startOld();
  const { done, refused, regatta, sku, held } = await writeHistory(old, version);
  const state = await readFresh(old);
  // Leaves the old release's entries in Redis, for this one to come across.
  await eventually(async () => assert.equal(await readAll(old), state));
  await eventually(async () => {
    assert.equal(dataOf(await persisted(old, PUBLIC, { teach: true })), state[0]);
    assert.is((await redis.client.keys(`*${createHash('sha256').update(PUBLIC).digest('hex')}*`)).length, 1);
  });
  const replays = await sendAll(old, done);
  assert.ok(replays.every(({ outcome, replayed }) => outcome === 'OK' && replayed));
  const refusals = await sendAll(old, refused);
  assert.is((await old.stop()).code, 0);

  async function assertNothingLost(api: Instance) {
    assert.equal(await readAll(api), state);
    assert.equal(await sendAll(api, done), replays);
    assert.equal(await sendAll(api, refused), refusals);
    const adjustment = done.find(({ name }) => name === 'adjustStock')!;
    const { errors } = await attempt(api, { ...adjustment, args: `skuId: "${sku}", delta: 8` });
    assert.is(errors[0].extensions.code, 'IDEMPOTENCY_KEY_REUSED');
    // A new argument is part of the match once it is given.
    const signUp = done.find(({ name }) => name === 'register')!;
    const withCode = await attempt(api, { ...signUp, args: `${signUp.args}, code: "presale"` });
    assert.is(withCode.errors[0].extensions.code, 'IDEMPOTENCY_KEY_REUSED');
    assert.equal(await readFresh(api), state);
  }

  await command('migrate');
  const withRedis = await startNew();
  await eventually(async () => assert.equal(dataOf(await persisted(withRedis, PUBLIC)), state[0]));
  await assertNothingLost(withRedis);
  // A new process too, so that nothing comes from memory.
  await withRedis.stop();
  await redis.flush();
  const api = await startNew();
  await assertNothingLost(api);

  // What the old release left open can be finished: a hold, and the key of a refusal.
  const admin = (name: string, args: string) => send(api, { user: 'admin', name, args, key: name });
  assert.is((await admin('confirmOrder', `id: "${held}"`)).order.status, 'CONFIRMED');
  await admin('updateActivity', `id: "${regatta}", input: { capacity: 3 }`);
  const soldOut = refused[refusals.findIndex(({ outcome }) => outcome === 'SOLD_OUT')]!;
  const { outcome, replayed, activity } = await send(api, soldOut);
  assert.equal([outcome, replayed, activity.remaining], ['OK', false, 0]);
  await command('check');
}

for (const version of RELEASES)
  test(`this version reads and replays all that ${version} wrote, with its Redis and without`, () =>
    upgradeFrom(version));

test.run();
