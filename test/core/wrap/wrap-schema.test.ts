/** `wrapSchema`, under graphql's own `execute` and `subscribe`. */
import { AsyncLocalStorage } from 'node:async_hooks';
import { buildSchema } from 'graphql';
import * as assert from 'uvu/assert';
import { directiveTypeDefs, live } from '../../../src/core/index.js';
import { eventually, gate, startProxy, suite } from '../../support/index.js';
import { BIKE, shopDatabase } from '../hosts/host.js';
import { startPlain } from './plain.js';

const test = suite('wrapSchema');
const RED = { bike: { name: 'Red' } };

let db;
let nextId = 10;
test.before(async () => void (db = await shopDatabase()));

async function newBike(name) {
  const id = nextId++;
  await db.query(`insert into bike (id, tenant, name) values (${id}, 'a', '${name}')`);
  return { id, rename: (to) => db.query(`update bike set name = '${to}' where id = ${id}`) };
}

test('a value is loaded once, with any context or none, and plain fields keep no resolver', async () => {
  const { ask, bike, schema } = await startPlain(db);
  for (const context of [undefined, null, 7, Object.freeze({}), Object.create(null)])
    assert.equal(await ask('{ bike(id: 1) { name } }', context), RED);
  assert.is(bike.loads, 1);
  assert.is(schema.getType('Bike').getFields().name.resolve, undefined);
});

test('no-cache shows a commit at once, wherever the context has its request', async () => {
  const { ask } = await startPlain(db);
  const { id, rename } = await newBike('0');
  const headers = { 'cache-control': 'no-cache' };
  const contexts = [
    { request: { headers: new Headers(headers) } },
    { req: { headers } },
    { reply: { request: { headers } } },
  ];
  for (const [index, context] of [...contexts, ...contexts].entries()) {
    await rename(index);
    assert.equal(await ask(`{ bike(id: ${id}) { name } }`, context), { bike: { name: `${index}` } });
  }
});

test('operations of different users at once share one context, and nothing is stored on it', async () => {
  const session = new AsyncLocalStorage();
  const bothBegun = gate();
  const given = [];
  const { ask } = await startPlain(db, {
    user: async (context) => (given.push(context), session.getStore()),
    typeDefs: 'type Me { id: ID } extend type Query { me: Me }',
    resolvers: {
      Query: { me: async () => (await bothBegun, {}) },
      Me: {
        id(_me, _args, context) {
          context.loaders = context.loaders || {};
          return context.caller().id;
        },
      },
    },
  });
  const context = {};
  const answers = ['ann', 'bob'].map((user) =>
    session.run(user, ask, '{ a: me { id } b: me { id } }', context),
  );
  await eventually(() => given.length >= 2);
  bothBegun.open();
  assert.equal(await Promise.all(answers), [
    { a: { id: 'ann' }, b: { id: 'ann' } },
    { a: { id: 'bob' }, b: { id: 'bob' } },
  ]);
  assert.equal(
    given.map((each) => each === context),
    [true, true],
  );
  assert.equal(Reflect.ownKeys(context), []);
});

test("a class's private fields, the host's writes and its callable values work under every directive", async () => {
  class Context {
    user = 'ann';
    notes = '';
    #visits = 0;
    #db = Object.assign(() => 'called', { raw: 'raw' });
    visit() {
      return ++this.#visits;
    }
    get db() {
      return this.#db;
    }
  }
  const ID = Symbol('id');
  const use = (_parent, _args, context) => {
    context.notes += context.visit();
    if (!(ID in context)) Object.defineProperty(context, ID, { value: 1, configurable: false });
    const copy = { ...context };
    return [context instanceof Context, context.db(), context.db.raw, copy.user, copy.caller().id].join();
  };
  const { ask } = await startPlain(db, {
    typeDefs: `extend type Query { plain: String cached: String @cache(ttlSeconds: 9) }
      type Mutation { write(idempotencyKey: String!): String @idempotent }`,
    resolvers: { Query: { plain: use, cached: use }, Mutation: { write: use } },
  });
  const context = new Context();
  const said = 'true,called,raw,ann,ann';
  assert.equal(await ask('{ plain cached again: plain }', context), {
    plain: said,
    cached: said,
    again: said,
  });
  for (const _attempt of [1, 2])
    assert.equal(await ask('mutation { write(idempotencyKey: "k") }', context), { write: said });
  assert.equal([context.notes, context[ID]], ['1234', 1]);
});

test('__resolveType and isTypeOf get the loaders', async () => {
  const isRed = async ({ id }, { loaders }) => (await loaders.bike.load(id)).name === 'Red';
  const { ask } = await startPlain(db, {
    typeDefs: `type Red { id: ID } type Other { id: ID } union Told = Red | Other union Asked = Red | Other
      extend type Query { told: [Told] asked: [Asked] }`,
    resolvers: {
      Query: { told: () => [{ id: 1 }, { id: 2 }], asked: () => [{ id: 2 }, { id: 1 }] },
      Told: { __resolveType: async (...args) => ((await isRed(...args)) ? 'Red' : 'Other') },
      Red: { __isTypeOf: isRed },
      Other: { __isTypeOf: async (...args) => !(await isRed(...args)) },
    },
  });
  assert.equal(await ask('{ told { is: __typename } asked { is: __typename } }'), {
    told: [{ is: 'Red' }, { is: 'Other' }],
    asked: [{ is: 'Other' }, { is: 'Red' }],
  });
});

test('a live subscription follows what its nested fields read, as its own user', async () => {
  const { id, rename } = await newBike('Old');
  const context = { user: 'ann' };
  const { follow } = await startPlain(db, {
    typeDefs: `type View { bike(id: ID!): Bike @cache(ttlSeconds: 60) me: ID } type Subscription { view: View }`,
    resolvers: {
      Subscription: { view: live(() => ({})) },
      View: { ...BIKE.resolvers.Query, me: (_view, _args, { caller }) => caller().id },
    },
  });
  const query = `subscription { view { me bike(id: ${id}) { name } } }`;
  const ann = await follow(query, context);
  const bob = await follow(query, Object.assign(context, { user: 'bob' }));
  for (const name of ['Old', 'New', 'Newer']) {
    if (name !== 'Old') await rename(name);
    assert.equal(
      (await Promise.all([ann(), bob()])).map(({ data }) => data.view),
      ['ann', 'bob'].map((me) => ({ me, bike: { name } })),
    );
  }
});

test("each event of the host's own subscription loads anew", async () => {
  const { id, rename } = await newBike('Old');
  const { follow } = await startPlain(db, {
    typeDefs: 'type Subscription { moved: Bike }',
    resolvers: {
      Subscription: {
        moved: {
          subscribe: async function* () {
            yield* [id, id];
          },
          resolve: (id, _args, { loaders }) => loaders.bike.load(id),
        },
      },
    },
  });
  const next = await follow('subscription { moved { name } }');
  assert.equal(await next(), { data: { moved: { name: 'Old' } } });
  await rename('New');
  assert.equal(await next(), { data: { moved: { name: 'New' } } });
});

test('a value that cannot be confirmed is UNAVAILABLE, in a query and in an event', async () => {
  const proxy = await startProxy(db.url);
  const { ask, follow, breakwater } = await startPlain(proxy, {
    typeDefs: 'type Subscription { bike(id: ID!): Bike @cache(ttlSeconds: 600) }',
    resolvers: { Subscription: { bike: live(BIKE.resolvers.Query.bike) } },
  });
  const next = await follow('subscription { bike(id: 1) { name } }');
  assert.equal(await ask('{ bike(id: 1) { name } }'), RED);
  proxy.refuse();
  await eventually(() => breakwater.stats().pollAgeMs > 250);
  assert.is(await ask('{ bike(id: 1) { name } }'), 'UNAVAILABLE');
  assert.is((await next()).errors[0].extensions.code, 'UNAVAILABLE');
});

test('a schema that is yet to get its resolvers is refused', async () => {
  const { breakwater } = await startPlain(db);
  const bare = buildSchema(directiveTypeDefs + BIKE.typeDefs);
  assert.throws(() => breakwater.wrapSchema(bare), /No root field has a resolver.*schemaTransforms/);
});

test.run();
