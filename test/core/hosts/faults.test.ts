/** Ordinary things that hosts do, each of which either works or is loud. */
import { useOnResolve } from '@envelop/on-resolve';
import { RequestContext } from '@mikro-orm/postgresql';
import * as assert from 'uvu/assert';
import { defineLoader, forbidden, indexBy, inGroups, sql } from '../../../src/core/index.js';
import { suite } from '../../support/index.js';
import { bikeEntity, shopDatabase, startHost } from './host.js';
import { adding } from './mutations.js';

const test = suite('what hosts do');
let database;
let keys = 0;

test.before(async () => void (database = await shopDatabase()));
test.before.each(() =>
  database.query(`delete from bike where id > 2; update bike set name = (array['Red', 'Blue'])[id]`),
);

const names = async () => (await database.query('select name from bike order by id')).map(({ name }) => name);
const tenantOf = ({ request }) => request.headers.get('x-tenant');
const as = (tenant) => ({ 'x-tenant': tenant });

/** A host with one mutation, and the function that calls it with a key of the test's own. */
async function withMutation(resolve, options = {}) {
  const host = await startHost(database, {
    typeDefs: `type Payload { outcome: String replayed: Boolean }
      type Mutation { act(idempotencyKey: String!): Payload @idempotent }`,
    resolvers: { Mutation: { act: resolve } },
    ...options,
  });
  const key = keys++;
  return {
    ...host,
    act: (headers?) => host.ask(`mutation { act(idempotencyKey: "${key}") { outcome replayed } }`, headers),
  };
}

const insert = (em, name = 'New') => em.insert('Bike', { tenant: 'a', name });

function filtered(filters = { tenant: { cond: ({ tenant }) => ({ tenant }), default: true } }) {
  const entity = bikeEntity(filters);
  const batches = [];
  const bike = defineLoader({
    name: 'bike',
    reads: { table: 'bike', by: 'id', key: 'integer' },
    load: async (ids, em) => (batches.push(ids), indexBy(await em.find(entity, ids), ({ id }) => id)),
  });
  return { batches, options: { entity, loaders: { bike }, finishedResponses: true } };
}

function ownEm(initial, orm) {
  const em = orm.em.fork();
  em.setFilterParams('tenant', { tenant: tenantOf(initial) });
  return { em };
}

/** Both tenants ask for both bikes at once, twice. */
async function assertApart(name) {
  for (let round = 0; round < 2; round++) {
    const asked = ['a', 'b'].flatMap((tenant) => [1, 2].map((id) => name(id, as(tenant))));
    assert.equal(await Promise.all(asked), ['Red', null, null, 'Blue']);
  }
}

test('a filter by tenant works with partition and prepare, or with the entity manager of the context', async () => {
  const prepare = async (em, tenant) => em.setFilterParams('tenant', { tenant });
  for (const how of [{ prepare }, { context: ownEm }]) {
    const { batches, options } = filtered();
    const host = await startHost(database, {
      ...options,
      ...how,
      partition: async (context) => tenantOf(context),
    });
    await assertApart(host.name);
    assert.is(batches.flat().length, 4);
    assert.ok(host.breakwater.stats().responses.hits > 0);
    assert.equal(host.said(/filter/), []);
  }
});

test('without a partition, a filter that varies is obeyed and warned of, and nothing is cached or shared', async () => {
  const addsFilter = (initial, orm) => {
    const em = orm.em.fork();
    em.addFilter('tenant', { tenant: tenantOf(initial) });
    return { em };
  };
  for (const [{ batches, options }, context] of [
    [filtered(), ownEm],
    [filtered({}), addsFilter],
    [filtered()],
  ]) {
    const host = await startHost(database, { ...options, context });
    const inRequestContext = (id, headers) =>
      RequestContext.create(host.orm.em, () => {
        host.orm.em.setFilterParams('tenant', { tenant: headers['x-tenant'] });
        return host.name(id, headers);
      });
    await assertApart(context ? host.name : inRequestContext);
    assert.is(batches.length, 8);
    assert.is(host.said(/filter tenant may differ between requests/).length, 1);
  }
});

test('partition: () => null says that there are no tenants, and undefined is an error', async () => {
  const { batches, options } = filtered({ live: { cond: () => ({}), args: false, default: true } });
  const host = await startHost(database, {
    ...options,
    partition: ({ request }) => (request.headers.has('x-tenant') ? undefined : null),
  });
  assert.equal([await host.name(1), await host.name(1), batches.length], ['Red', 'Red', 1]);
  assert.equal(host.said(/filter/), []);
  assert.match(await host.name(1, as('a')), /A partition must be null or a string .* got undefined/);
});

test("no shared cache may keep a partition's answer, and the host's own work names its partition", async () => {
  const prepare = (em, tenant) => em.execute(`select set_config('app.tenant', ?, true)`, [String(tenant)]);
  const host = await startHost(database, {
    partition: tenantOf,
    prepare,
    finishedResponses: true,
    cdnMaxAgeSeconds: 5,
  });
  const query = '{ bike(id: 1) { name } }';
  assert.is((await host.post(query, as('a'))).headers.get('cache-control'), 'private, no-cache');
  await host.catchUp();
  const key = JSON.stringify([query, undefined, undefined]);
  assert.equal(
    ['a', 'b', undefined].map((tenant) => host.breakwater.finished(key, tenant) !== undefined),
    [true, false, false],
  );
  const setting = async (_em, run) =>
    (await run(sql`select current_setting('app.tenant')`))[0].current_setting;
  const { read, write } = host.breakwater;
  assert.equal(
    [await read(setting, 'a'), await write(setting, 'b'), await read(setting)],
    ['a', 'b', 'null'],
  );
});

test("a write keeps the filter of the host's entity manager", async () => {
  const { options } = filtered();
  const renameAll = async (_parent, _args, { em }) => (
    await em.nativeUpdate('Bike', {}, { name: 'Mine' }),
    {}
  );
  await (await withMutation(renameAll, { ...options, context: ownEm })).act(as('b'));
  assert.equal(await names(), ['Red', 'Mine']);
});

test("one user's key is one for each partition, and those stored without partitions still replay under null", async () => {
  const resolve = (_parent, _args, { em }) => insert(em).then(() => ({}));
  const before = await withMutation(resolve);
  keys--;
  const after = await withMutation(resolve, { partition: tenantOf });
  const replays = [before.act, after.act, ...['a', 'b', 'a'].map((tenant) => () => after.act(as(tenant)))];
  const replayed = [];
  for (const act of replays) replayed.push((await act()).replayed);
  assert.equal(replayed, [false, true, false, false, true]);
});

test('a service that uses orm.em writes inside the transaction', async () => {
  let outcome = 'FULL';
  const host = await withMutation(async () => (await insert(host.orm.em), { outcome }), {
    isRefusal: ({ outcome }) => outcome === 'FULL',
  });
  await host.act();
  assert.equal(await names(), ['Red', 'Blue']);
  outcome = 'OK';
  await Promise.all([host.act(), host.act()]);
  assert.equal(await names(), ['Red', 'Blue', 'New']);
});

const inOneGroup = (result) => inGroups(adding(result), () => ({}));
const inTransaction =
  (result) =>
  async (_parent, _args, { em }) => (await insert(em), result());

test('an error that is returned is taken for thrown', async () => {
  for (const resolver of [inTransaction, inOneGroup]) {
    const host = await withMutation(
      resolver(() => new Error('No.')),
      { isRefusal: () => false },
    );
    assert.equal([await host.act(), await host.act(), await names()], ['No.', 'No.', ['Red', 'Blue']]);
  }
});

test('isRefusal says which outcomes are kept', async () => {
  for (const resolver of [inTransaction, inOneGroup]) {
    const isRefusal = ({ outcome }) => outcome === 'REFUSED';
    const host = await withMutation(
      resolver(() => ({ outcome: 'CREATED' })),
      { isRefusal },
    );
    assert.equal(
      [(await host.act()).replayed, await host.act()],
      [false, { outcome: 'CREATED', replayed: true }],
    );
  }
  assert.equal(await names(), ['Red', 'Blue', 'New', 'New']);
});

const GUARDED = {
  typeDefs: `directive @auth(role: String) repeatable on OBJECT | INTERFACE | FIELD_DEFINITION
    interface Secret @auth(role: "i") { code: Int }
    type Safe implements Secret @auth(role: "t") { code: Int @auth(role: "f") @auth(role: "g") }
    extend type Query { safe: Safe }
    type Mutation { open(idempotencyKey: String!): Boolean @idempotent @auth(role: "f") }`,
  resolvers: { Query: { safe: () => ({ code: 7 }) }, Mutation: { open: () => true } },
};

test("an async authorize is awaited, for each @auth of a field, its type and that type's interfaces", async () => {
  let roles = 'itfg';
  const authorize = async (_caller, { role }) => {
    await null;
    if (!roles.includes(role)) throw forbidden(`Needs ${role}.`);
  };
  const host = await startHost(database, { ...GUARDED, authorize });
  const open = () => host.ask('mutation { open(idempotencyKey: "guarded") }');
  assert.equal([await host.ask('{ safe { code } }'), await open()], [{ code: 7 }, true]);
  for (const lacking of 'itgf') {
    roles = 'itfg'.replace(lacking, '');
    assert.is(await host.ask('{ safe { code } }'), `Needs ${lacking}.`);
  }
  assert.is(await open(), 'Needs f.');
});

test('a user who is only an id has an empty list of roles, and so fails an optional chain over them', async () => {
  const authorize = (caller, { role }) => caller?.roles?.includes(role);
  const host = await startHost(database, { ...GUARDED, authorize });
  assert.is(await host.ask('{ safe { code } }'), 'You may not use Safe.code.');
});

test("with authorize: 'host', an answer that has @auth is not kept for the next caller", async () => {
  const host = await startHost(database, {
    typeDefs: `directive @auth on FIELD_DEFINITION extend type Bike { id: ID @auth }`,
    authorize: 'host',
    finishedResponses: true,
  });
  for (let round = 0; round < 3; round++) assert.equal(await host.ask('{ bike(id: 1) { id } }'), { id: '1' });
  assert.is(host.breakwater.stats().responses.hits, 0);
});

test('the key may lie inside a Relay input', async () => {
  const relay = (path) => ({
    typeDefs: `input In { clientMutationId: String, name: String!, count: Int } type Out { replayed: Boolean }
      type Mutation { add(input: In!): Out @idempotent(key: "${path}") }`,
    resolvers: { Mutation: { add: (_parent, { input }, { em }) => insert(em, input.name).then(() => ({})) } },
  });
  const host = await startHost(database, relay('input.clientMutationId'));
  const add = (input) => host.ask(`mutation { add(input: { ${input} }) { replayed } }`);
  for (const replayed of [false, true])
    assert.equal(await add('clientMutationId: "r", name: "New"'), { replayed });
  assert.match(await add('clientMutationId: "r", name: "Other"'), /key/i);
  assert.is(
    await add('clientMutationId: "", name: "Empty"'),
    'input.clientMutationId must be 1 to 255 characters long.',
  );
  assert.equal(await names(), ['Red', 'Blue', 'New']);
  for (const [path, problem] of [
    ['input.count', /"input.count" is Int/],
    ['input.name.x', /names no argument/],
  ])
    assert.match(await startHost(database, relay(path)).catch(({ message }) => message), problem);
});

test('@cache is warned of once where neither the field nor any under it loads', async () => {
  const host = await startHost(database, {
    typeDefs: `type Shop { best: Bike } extend type Query {
      idle: Int @cache(ttlSeconds: 60), absent: Int @cache(ttlSeconds: 60), shop: Shop @cache(ttlSeconds: 60) }`,
    resolvers: {
      Query: { idle: async () => 1, absent: () => null, shop: () => ({}) },
      Shop: { best: (_shop, _args, context) => context.loaders.bike.load(1) },
    },
  });
  for (let round = 0; round < 2; round++)
    await host.ask('{ idle absent shop { best { name } } bike(id: 1) { name } }');
  assert.equal(
    host.said(/has @cache/).map((message) => message.split(' ')[0]),
    ['Query.idle'],
  );
});

test('useOnResolve fires once for a field, before Breakwater or after it', async () => {
  for (const order of [(a, b) => [a, b], (a, b) => [b, a]]) {
    const fired = [];
    const onResolve = useOnResolve(({ info }) => void fired.push(info.fieldName));
    const host = await withMutation(
      inOneGroup(() => ({ outcome: 'FULL' })),
      { plugins: (own) => order(own, onResolve), isRefusal: () => true },
    );
    await host.name(1);
    await host.act();
    assert.equal(fired, ['bike', 'name', 'act', 'outcome', 'replayed']);
  }
});

test.run();
