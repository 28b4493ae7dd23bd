/**
 * Three tenants share ids, users and keys, and row-level security keeps their rows apart. Every value names its
 * tenant, so one that has crossed a partition shows in the answer.
 */
import { once } from 'node:events';
import { get } from 'node:http';
import { Migration } from '@mikro-orm/migrations';
import fc from 'fast-check';
import * as assert from 'uvu/assert';
import {
  defineLoader,
  defineLock,
  indexBy,
  inGroups,
  live,
  sql,
  trackTableSql,
} from '../../src/core/index.js';
import { defineFeature } from '../../src/server/index.js';
import { createDatabase, eventually, onCleanup, sharedRedis, suite, tokenFor } from '../support/index.js';
import { serveHere } from './in-process.js';
import { pathFor } from './support.js';

const test = suite('tenants');
// The last is named so as to pass for the first, should a key not be quoted.
const TENANTS = ['north', 'south', 'north":'];
const USERS = ['1', '2'];
const STOCK = 5;
const LIMIT = 3;

const itemLock = defineLock({ table: 'item', by: 'id', key: 'integer' });

const shop = (role) =>
  defineFeature({
    isRefusal: ({ outcome }) => outcome !== 'OK',
    name: 'shop',
    migrations: [
      {
        name: 'shop',
        class: class extends Migration {
          up() {
            for (const statement of [
              `create table item (tenant text not null, id int not null, label text not null, stock int not null)`,
              `insert into item select tenant, id, '<' || tenant || '>', ${STOCK}
                from unnest(array['${TENANTS.join("', '")}']) tenant, generate_series(1, 2) id`,
              `alter table item enable row level security`,
              `create policy own on item using (tenant = current_setting('app.tenant'))`,
              ...trackTableSql({ table: 'item' }),
              `create role ${role}; grant all on item, idempotency_record to ${role}`,
            ])
              this.addSql(statement);
          }
        },
      },
    ],
    loaders: {
      item: defineLoader({
        name: 'item',
        reads: { table: 'item', by: 'id', key: 'integer' },
        load: async (ids, _em, query) =>
          indexBy(await query(sql`select * from item where id = any(${ids})`), ({ id }) => id),
      }),
    },
    typeDefs: `
      type Item { label: String! stock: Int! }
      type Payload { outcome: String! label: String replayed: Boolean! item: Item @cache(ttlSeconds: 60) }
      type Query {
        item(id: ID!): Item @cache(ttlSeconds: 60)
        inRedis(id: ID!): Item @cache(ttlSeconds: 60, localTtlSeconds: 0)
        own(id: ID!): Item @cache(ttlSeconds: 60, scope: PRIVATE)
        uncached(id: ID!): Item
        limited: Boolean @rateLimit(max: ${LIMIT}, windowSeconds: 600)
      }
      type Mutation {
        relabel(idempotencyKey: String!, id: ID!): Payload @idempotent
        take(idempotencyKey: String!, id: ID!): Payload @idempotent
      }
      type Subscription { itemChanged(id: ID!): Item @cache(ttlSeconds: 60) }`,
    resolvers: {
      Query: { item, inRedis: item, own: item, uncached: item, limited: () => true },
      Payload: { item: ({ id }, _args, context) => item({}, { id }, context) },
      Subscription: { itemChanged: live(item) },
      Mutation: {
        async relabel(_parent, { id }, { em }) {
          const [{ label }] = await em.execute(
            `update item set label = label || '+' where id = ? returning label`,
            [id],
          );
          return { outcome: 'OK', id, label };
        },
        take: inGroups(
          {
            name: 'take',
            locks: ({ id }) => [itemLock(id)],
            read: () => sql`select json_object_agg(id, item) as items from item`,
            decide: ({ items }, claims) => {
              const taken = [];
              const results = claims.map(({ id }) => {
                const isLeft = items[id].stock-- > 0;
                if (isLeft) taken.push(id);
                return { outcome: isLeft ? 'OK' : 'SOLD_OUT', id, label: items[id].label };
              });
              const update = sql`update item set stock = stock - cardinality(array_positions(${taken}::int[], id))
                where id = any(${taken}::int[])`;
              return { results, write: () => [update] };
            },
          },
          ({ id }) => ({ id }),
        ),
      },
    },
  });

function item(_parent, { id }, { loaders }) {
  return loaders.item.load(id);
}

const step = fc.record({
  field: fc.constantFrom(
    'item',
    'item',
    'inRedis',
    'own',
    'uncached',
    'limited',
    'relabel',
    'take',
    'take',
    'watch',
  ),
  user: fc.constantFrom(...USERS),
  id: fc.constantFrom(1, 2),
  key: fc.nat(3),
  instance: fc.constantFrom(0, 1),
});

test("no tenant's answer holds another's value", async () => {
  const database = await createDatabase({ empty: true });
  const role = `${database.name}_tenant`;
  const options = {
    features: [shop(role)],
    withSales: false,
    env: {
      DATABASE_URL: database.url,
      REDIS_URL: sharedRedis().url,
      REDIS_PREFIX: `${database.name}:`,
      RATE_LIMIT: 'on',
    },
    partition: async ({ request }) => request.headers.get('x-tenant'),
    prepare: (em, tenant) =>
      em.execute(`select set_config('role', '${role}', true), set_config('app.tenant', ?, true)`, [tenant]),
  };
  const instances = [await serveHere(options), await serveHere(options)];
  const tokens = Object.fromEntries(
    await Promise.all(USERS.map(async (user) => [user, await tokenFor(user)])),
  );
  const heard = Object.fromEntries(TENANTS.map((tenant) => [tenant, []]));
  const streams = [];

  async function run({ field, user, id, key, instance }, tenant) {
    const { api } = instances[instance];
    const headers = { 'x-tenant': tenant };
    if (field === 'watch') {
      const path = pathFor({ query: `subscription { itemChanged(id: ${id}) { label stock } }` });
      const request = get(api.url + path, {
        agent: false,
        headers: { ...headers, accept: 'text/event-stream' },
      });
      onCleanup(() => request.destroy());
      const stream = { tenant, id, text: '' };
      const [response] = await once(request, 'response');
      response
        .setEncoding('utf8')
        .on('error', () => {})
        .on('data', (chunk) => (stream.text += chunk));
      return streams.push(stream);
    }
    const query =
      field === 'limited'
        ? '{ limited }'
        : field === 'relabel' || field === 'take'
          ? `mutation { ${field}(idempotencyKey: "${field} ${id} ${key}", id: ${id}) { outcome label replayed item { label } } }`
          : `{ ${field}(id: ${id}) { label stock } }`;
    const answer = await api.gql(query, {}, { token: tokens[user], headers });
    if (field !== 'limited') assert.equal(answer.errors, undefined);
    heard[tenant].push({ field, user, id, value: answer.data[field] });
  }

  // Every tenant takes each step at the same moment, which is when they could share a batch, a flight or a group.
  for (const steps of fc.sample(fc.array(step, { minLength: 4, maxLength: 4 }), { seed: 11, numRuns: 40 }))
    await Promise.all(steps.flatMap((each) => TENANTS.map((tenant) => run(each, tenant))));

  const tenantsIn = (text) => [
    ...new Set(Array.from(text.matchAll(/<(.*?)>/g), ([, name]) => name.replace('\\', ''))),
  ];
  const rows = await database.query('select * from item');
  for (const [tenant, answers] of Object.entries(heard)) {
    assert.equal(tenantsIn(JSON.stringify(answers)), [tenant]);
    const count = (wanted) => answers.filter(wanted).length;
    assert.ok(count(({ value }) => value?.replayed) > 0);
    for (const user of USERS)
      assert.is(
        count((each) => each.user === user && each.value === true),
        LIMIT,
      );
    for (const { id, label, stock } of rows.filter((row) => row.tenant === tenant)) {
      const made = (field) =>
        count(
          (each) =>
            each.field === field && each.id === id && each.value.outcome === 'OK' && !each.value.replayed,
        );
      assert.equal([label, stock], [`<${tenant}>${'+'.repeat(made('relabel'))}`, STOCK - made('take')]);
    }
  }
  for (const stream of streams) {
    const { label, stock } = rows.find(({ tenant, id }) => tenant === stream.tenant && id === stream.id);
    await eventually(() => assert.match(stream.text, JSON.stringify({ label, stock })));
    assert.equal(tenantsIn(stream.text), [stream.tenant]);
  }
  const metrics = await instances[0].api.request('/metrics');
  assert.match(metrics.text, /^breakwater_cache_entries{cache="responses"} [1-9]/m);
});

test.run();
