import { readFileSync } from 'node:fs';
import { buildSchema, getNamedType, isLeafType, isObjectType, isRequiredArgument } from 'graphql';
import * as assert from 'uvu/assert';
import { defineLoader, indexBy, sql } from '../../../src/core/index.js';
import { defineFeature } from '../../../src/server/index.js';
import { serveHere } from '../../server/in-process.js';
import { createDatabase, eventually, ROOT, sharedRedis, suite, tokenFor } from '../../support/index.js';
import { addSku, mutate, numbered } from './support.js';

const test = suite('personal data');

const schema = buildSchema(readFileSync(`${ROOT}/schema.graphql`, 'utf8'));

/** Every field of a type that needs no argument, to this depth, so that one which is added later is covered too. */
function everyField(name, depth) {
  const type = schema.getType(name);
  if (!isObjectType(type)) return '__typename';
  const fields = Object.values(type.getFields()).flatMap((field) => {
    const inner = getNamedType(field.type);
    if (field.args.some(isRequiredArgument) || field.name === 'edges') return [];
    if (isLeafType(inner)) return field.name.endsWith('Ids') ? `${field.name}(count: 2)` : field.name;
    const first = field.args.some((arg) => arg.name === 'first') ? '(first: 2)' : '';
    const below = inner.name.endsWith('Connection') ? depth : depth - 1;
    return depth > 0 ? `${field.name}${first} { ${everyField(inner.name, below)} }` : [];
  });
  return fields.join(' ');
}

const ofActivity = (name, statement, options) =>
  defineLoader({
    name,
    reads: { table: 'registration', by: 'activity_id', key: 'uuid' },
    load: async (ids, _em, query) => indexBy(await query(statement(ids)), ({ id }) => id),
    ...options,
  });
const names = (ids) => sql`select activity_id as id, name from registration where activity_id = any(${ids})`;

/** Calls any loader under a policy that would put its value in Redis. */
const load = async (_, { loader, key }, { loaders }) =>
  JSON.stringify(await loaders[loader].load(JSON.parse(key)));
const host = defineFeature({
  name: 'host',
  loaders: {
    declared: ofActivity('declared', names),
    undeclared: ofActivity('undeclared', names, { reads: { table: 'activity', by: 'id', key: 'uuid' } }),
    tally: ofActivity(
      'tally',
      (ids) =>
        sql`select activity_id as id, count(*) from registration where activity_id = any(${ids}) group by 1`,
      { personal: false },
    ),
  },
  typeDefs: `extend type Query {
    open(loader: String!, key: String!): String @cache(ttlSeconds: 60)
    own(loader: String!, key: String!): String @cache(ttlSeconds: 60, localTtlSeconds: 0, scope: PRIVATE)
  }`,
  resolvers: { Query: { open: load, own: load } },
});

async function serve(options) {
  const db = await createDatabase();
  const { url, client } = sharedRedis();
  const env = { DATABASE_URL: db.url, REDIS_URL: url, REDIS_PREFIX: `${db.name}:` };
  const inRedis = async () =>
    Promise.all((await client.keys(`${db.name}:*`)).map(async (key) => `${key} ${await client.get(key)}`));
  return { ...(await serveHere({ env, ...options })), db, inRedis };
}

test("no field, of the sales or of a host, puts a person's row in Redis", async () => {
  const { db, api, inRedis } = await serve({ features: [host] });
  const [admin, zed] = await Promise.all([
    tokenFor('admin', ['admin']),
    tokenFor('zed-id', [], { name: 'zed-name', email: 'zed-@example.com' }),
  ]);
  const add = async (capacity) => {
    const input = `{ title: "Regatta", capacity: ${capacity}, waitlist: IN_ORDER, questions: [{ key: "diet", label: "Diet" }] }`;
    return (await mutate(api, admin, `createActivity(input: ${input}) { activity { id } }`)).activity.id;
  };
  const [activityId, lineId, { skuId }] = await Promise.all([add(5), add(0), addSku(db)]);
  const answers = `answers: [{ key: "diet", value: "zed-answer" }]`;
  const write = (token, call, payload) => mutate(api, token, `${call} { ${everyField(payload, 1)} }`);
  const { registration } = await write(
    zed,
    `register(activityId: "${activityId}", ${answers})`,
    'RegistrationPayload',
  );
  const { entry } = await write(zed, `joinWaitlist(id: "${lineId}", ${answers})`, 'WaitlistPayload');
  const order = (await mutate(api, zed, `placeOrder(skuId: "${skuId}") { order { id } }`)).order;
  await write(admin, `confirmOrder(id: "${order.id}", reference: "zed-payment")`, 'OrderPayload');
  await numbered(db);

  const nodes = [
    ['Registration', registration.id],
    ['WaitlistEntry', entry.id],
    ['Order', order.id],
    ['Activity', activityId],
    ['Activity', lineId],
    ['Sku', skuId],
  ];
  const page = (within) => ({ within, limit: 5, after: null });
  const keys = {
    registration: registration.id,
    order: order.id,
    waitlistEntry: entry.id,
    confirmedRegistration: { saleId: activityId, userId: 'zed-id' },
    ownOrders: { saleId: skuId, userId: 'zed-id' },
    ownEntry: { saleId: lineId, userId: 'zed-id' },
    registrationsOfUser: page('zed-id'),
    ordersOfUser: page('zed-id'),
    entriesOfUser: page('zed-id'),
    eventPage: { after: 0, limit: 5, ordersOnly: false },
    declared: activityId,
    undeclared: activityId,
    tally: activityId,
  };
  for (const token of [undefined, zed, admin]) {
    for (const [type, id] of nodes) {
      const { data } = await api.gql(
        `{ node(id: "${id}") { ... on ${type} { ${everyField(type, 2)} } } }`,
        {},
        { token },
      );
      if (token === admin) assert.match(JSON.stringify(data), 'zed-id', type);
    }
    const lists = `{ viewer { ${everyField('Viewer', 1)} } events { nodes { ${everyField('Event', 1)} } } }`;
    assert.ok((await api.gql(lists, {}, { token })).data);
    for (const [loader, key] of Object.entries(keys)) {
      const args = `(loader: "${loader}", key: ${JSON.stringify(JSON.stringify(key))})`;
      const { data } = await api.gql(
        `{ open${args} ${loader === 'tally' ? '' : `own${args}`} }`,
        {},
        { token },
      );
      assert.match(data.open, '"id"', loader);
    }
  }

  // Redis is written to in order, and the tally came last.
  await eventually(async () => (await inRedis()).some((stored) => /tally.*"count"/.test(stored)));
  const traces = (await inRedis()).map((stored) => stored.replace('{once:["zed-id"', ''));
  assert.equal(
    traces.filter((stored) => stored.includes('zed-')),
    [],
  );
});

test("an erasure reaches the user's keys in every partition, and nobody else's", async () => {
  const partition = ({ request }) => request.headers.get('x-tenant');
  const { db, api } = await serve({ partition });
  const user = 'zed",\\';
  const create = async (tenant, sub, key = 'key') => {
    const query = `mutation ($key: String!) {
      createSeries(idempotencyKey: $key, input: { title: "Talks", perUserLimit: 1 }) { replayed } }`;
    const options = { token: await tokenFor(sub, ['admin']), headers: { 'x-tenant': tenant } };
    return (await api.gql(query, { key }, options)).data.createSeries.replayed;
  };
  const callers = [
    ['north', user],
    ['so","uth', user],
    ['north', `${user}2`],
    [user, 'bo'],
    ['north', 'bo', user],
  ];
  for (const caller of callers) await create(...caller);

  const erase = async (key) => {
    const query = `mutation ($user: String!) { eraseUser(idempotencyKey: "${key}", userId: $user) { outcome } }`;
    const options = { token: await tokenFor('admin', ['admin']), headers: { 'x-tenant': 'north' } };
    return (await api.gql(query, { user }, options)).data.eraseUser.outcome;
  };
  assert.equal([await erase('first'), await erase('second')], ['OK', 'NOT_FOUND']);
  assert.is((await db.query('select from idempotency_record')).length, 4);
  assert.equal(await Promise.all(callers.map((caller) => create(...caller))), [
    false,
    false,
    true,
    true,
    true,
  ]);
});

test.run();
