/** What one request's loads may share with another's. */
import { AsyncLocalStorage } from 'node:async_hooks';
import * as assert from 'uvu/assert';
import { entityLoader } from '../../../src/adapters/index.js';
import { defineLoader, indexBy, sql, trackTableSql } from '../../../src/core/index.js';
import { eventually, sharedRedis, suite } from '../../support/index.js';
import { bikeEntity, namesBy, shopDatabase, startHost } from './host.js';

const test = suite('sharing');
const session = new AsyncLocalStorage();

let db;
test.before(async () => {
  db = await shopDatabase(
    ...['a', 'b'].flatMap((tenant) => [
      `create schema ${tenant}`,
      `create table ${tenant}.bike (like bike including indexes)`,
      `insert into ${tenant}.bike values (1, '', 'One of ${tenant}'), (7, '', 'Seven of ${tenant}')`,
      ...trackTableSql({ table: `${tenant}.bike` }),
    ]),
  );
});

/** A host whose loader shows a bike only to the tenant in AsyncLocalStorage. `seen` has the tenant of each batch. */
async function hostWithSessions(directive, { shared, ...options } = {}) {
  const seen = [];
  const own = defineLoader({
    name: 'own',
    shared,
    reads: { table: 'bike', by: 'id', key: 'integer' },
    async load(ids, _em, query) {
      const tenant = session.getStore();
      seen.push(tenant);
      const rows = await query(
        sql`select id, name from bike where id = any(${ids}) and tenant = coalesce(${tenant}, tenant)`,
      );
      return indexBy(rows, ({ id }) => id);
    },
  });
  const host = await startHost(db, {
    typeDefs: `extend type Query { own: String ${directive} }`,
    resolvers: { Query: { own: async (_, __, { loaders }) => (await loaders.own.load(1))?.name } },
    loaders: { own },
    ...options,
  });
  const as = (tenant, user = tenant) => session.run(tenant, () => host.ask('{ own }', { 'x-user': user }));
  return { ...host, seen, as };
}

const PAIRS = Array.from({ length: 20 }, () => ['a', 'b']).flat();
const OWN = PAIRS.map((tenant) => (tenant === 'a' ? 'Red' : null));
const PRIVATE = '@cache(ttlSeconds: 60, staleSeconds: 600, scope: PRIVATE)';

// The host has two connections for reads, so most of these wait at the gate for a stranger's load to end.
for (const directive of ['', PRIVATE, '@cache(ttlSeconds: 60, localTtlSeconds: 0, scope: PRIVATE)']) {
  test(`a batch sees its own request's AsyncLocalStorage under ${directive || 'no policy'}`, async () => {
    const prepared = [];
    const { as, seen } = await hostWithSessions(directive, {
      prepare: () => void prepared.push(session.getStore()),
    });
    assert.equal(await Promise.all(PAIRS.map((tenant, index) => as(tenant, `user ${index}`))), OWN);
    assert.equal(seen.toSorted(), PAIRS.toSorted());
    assert.equal(prepared.toSorted(), PAIRS.toSorted());
  });
}

test('visitors who are signed out share nothing that is PRIVATE', async () => {
  const { as } = await hostWithSessions(PRIVATE, { user: () => null });
  assert.equal([await as('a'), await as('b')], ['Red', null]);
  assert.equal(await Promise.all(PAIRS.map((tenant) => as(tenant))), OWN);
});

test('a PRIVATE value is cached for its user, and neither audited nor refreshed in the background', async () => {
  let aheadMs = 0;
  const clock = { now: () => Date.now() + aheadMs, monotonic: () => performance.now() };
  const { as, seen, breakwater } = await hostWithSessions(PRIVATE, { auditRate: 1, clock });
  assert.equal([await as('b'), await as('b'), await as('b')], [null, null, null]);
  assert.equal([await as('a'), await as('a')], ['Red', 'Red']);
  assert.equal(seen, ['b', 'a']);
  aheadMs = 100_000;
  assert.is(await as('a'), 'Red');
  assert.equal(seen, ['b', 'a', 'a']);
  assert.is(breakwater.stats().loaders.own.refreshes, 0);
});

for (const [directive, shared] of [
  ['@cache(ttlSeconds: 60)', undefined],
  ['', true],
  [PRIVATE, true],
]) {
  test(`a batch is shared, and sees no request, under ${directive || 'no policy'} with shared: ${shared}`, async () => {
    const { as, seen } = await hostWithSessions(directive, { shared, redis: undefined });
    const answers = await Promise.all(PAIRS.map((tenant) => as(tenant)));
    assert.equal([...new Set(answers)], ['Red']);
    assert.equal(seen, [undefined]);
  });
}

test("a request's own batch has its entity manager's filters, within a partition too", async () => {
  const entity = bikeEntity();
  const { ask } = await startHost(db, {
    entity,
    typeDefs: 'extend type Query { own: Bike }',
    resolvers: { Query: { own: (_, __, { loaders }) => loaders.bike.load(1) } },
    loaders: { bike: entityLoader(entity) },
    partition: () => null,
    context({ request }, orm) {
      const em = orm.em.fork();
      em.addFilter('mine', { tenant: request.headers.get('x-user') });
      return { em };
    },
  });
  const answers = await Promise.all(PAIRS.map((user) => ask('{ own { name } }', { 'x-user': user })));
  assert.equal(
    answers.map((bike) => bike?.name ?? null),
    OWN,
  );
});

const tenantOf = ({ request }) => request.headers.get('x-tenant');

for (const [how, options, isCached] of [
  ['no partition', {}, false],
  ['a partition of null', { partition: () => null }, false],
  ['a partition', { partition: tenantOf }, true],
  ['a partition and prepare', { partition: tenantOf, prepare() {} }, true],
]) {
  test(`an entity manager with a tenant's schema reads that schema, with ${how}`, async () => {
    const entity = bikeEntity();
    const { name, said, breakwater, catchUp } = await startHost(db, {
      entity,
      loaders: { bike: entityLoader(entity) },
      context: (initial, orm) => ({ em: orm.em.fork({ schema: tenantOf(initial) ?? undefined }) }),
      ...options,
    });
    const [a, b] = [{ 'x-tenant': 'a' }, { 'x-tenant': 'b' }];
    assert.is(await name(1), 'Red');
    await eventually(() => assert.ok(breakwater.stats().filters[0].ready));
    assert.equal(await Promise.all([name(1, a), name(1, b)]), ['One of a', 'One of b']);
    assert.is(await name(7, a), 'Seven of a', "the Bloom filter knows only public's ids");
    assert.is(said(/schema may differ between requests/).length, isCached ? 0 : 1);

    // The statement has been seen before, but a tenant's table is another each time.
    await db.query(`update b.bike set name = 'Changed' where id = 1`);
    await catchUp();
    const changed = await name(1, b);
    await db.query(`update b.bike set name = 'One of b' where id = 1`);
    assert.is(changed, 'Changed');
  });
}

/** A host whose one field gives what `use` makes of the loader. */
async function hostUsing(loader) {
  let use;
  const { ask } = await startHost(db, {
    typeDefs: 'extend type Query { probe: String @cache(ttlSeconds: 60) }',
    resolvers: { Query: { probe: async (_, __, { loaders }) => JSON.stringify(await use(loaders.any)) } },
    loaders: { any: loader },
  });
  return (key) => ((use = (any) => any.load(key)), ask('{ probe }'));
}

const mapping = (valueOf) =>
  defineLoader({
    name: 'any',
    reads: { cachedByTimeAlone: true },
    load: async (keys) => new Map(keys.map((key) => [key, valueOf(key)])),
  });

test('a key is refused if its text would leave something out', async () => {
  class Range {
    #from = 1;
    from = () => this.#from;
  }
  const load = await hostUsing(mapping(() => 'found'));
  for (const [key, problem] of [
    [{ tags: new Set(['red']) }, 'tags is a Set'],
    [new Map(), 'the key is a Map'],
    [{ any: [{ like: /red/ }] }, 'any.0.like is a RegExp'],
    [{ range: new Range() }, 'range is a Range'],
    [{ where: () => true }, 'where is a function'],
    [{ price: { [Symbol('gt')]: 5 } }, 'price is an object with a symbol for a name'],
    [{ below: Infinity }, 'below is Infinity'],
  ]) {
    assert.is(await load(key), `Loader any takes plain JSON as its key, but ${problem}.`);
  }
  const fromArguments = Object.assign(Object.create(null), { after: undefined, since: new Date(0), id: 1n });
  assert.is(await load(fromArguments), '"found"');

  const byColumn = await hostUsing(namesBy(sql`select id, name from bike`));
  for (const key of [new Set([1]), [1], { id: 1 }])
    assert.is(await byColumn(key), 'Loader bike takes a string or a number as its key, got object.');
});

test('a value is refused if JSON would empty or garble it', async () => {
  const values = {
    'tags is a Set': { tags: new Set(['red']) },
    '1.prices is a Map': [{}, { prices: new Map() }],
    'photo is bytes': { photo: Buffer.from('a') },
    'id is a bigint': { id: 1n },
    'maker is a Promise': { maker: Promise.resolve() },
    'the value is NaN': NaN,
  };
  const load = await hostUsing(mapping((key) => values[key] ?? { at: new Date(0), then: 'waitlist' }));
  for (const problem of Object.keys(values))
    assert.is(await load(problem), `Loader any must give plain JSON, but ${problem}.`);
  assert.is(await load('plain'), '{"at":"1970-01-01T00:00:00.000Z","then":"waitlist"}');
});

test("a personal loader's values are cached in the process, and never in Redis", async () => {
  const bike = namesBy(sql`select id, name from bike`, undefined, { personal: true });
  const redisPrefix = `${db.name}:personal:`;
  const { name } = await startHost(db, { loaders: { bike }, redisPrefix });
  assert.equal([await name(1), await name(1)], ['Red', 'Red']);
  assert.is(bike.loads, 1);
  assert.equal(await sharedRedis().client.keys(`${redisPrefix}*`), []);
});

test.run();
