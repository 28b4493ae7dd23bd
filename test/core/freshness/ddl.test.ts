/** DDL fires no trigger, and must still outdate what is cached. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { fingerprintsSql } from '../../../src/core/change-log/fingerprint.js';
import { firstTriggerSql } from '../../support/first-format.js';
import { defineLoader, live, sql, trackTableSql, upgradeSql } from '../../../src/core/index.js';
import { createDatabase, eventually, onCleanup, sharedRedis, suite } from '../../support/index.js';
import { documentedGrants } from '../../support/roles.js';
import { namesBy, shopDatabase, startHost } from '../hosts/host.js';
import { stored } from '../library.js';

const test = suite('DDL');

const failureOf = (work) => work.then(assert.unreachable, ({ message }) => message);
const becomes = (read, expected) => eventually(async () => assert.equal(await read(), expected) ?? true);

const TABLES = `create type colour as enum ('Red', 'Blue'); create type finish as enum ('Gold');
  create domain trims as finish[]; create type kit as (trims trims);
  create table bike (id int not null, name colour, kit kit) partition by list (id);
  create table bike_1 partition of bike for values in (1);
  create table bike_2 partition of bike for values in (2);
  create table bike_3 (like bike); insert into bike_3 values (3, 'Red');
  insert into bike values (1, 'Red'), (2, 'Blue');
  create table stock (id int, units int); create table other (id int)`;

let databases = 0;

/** Neither the owner nor the instances' role is a superuser. */
async function restrictedDatabase() {
  const database = await createDatabase({ empty: true });
  const [owner, app] = ['owner', 'app'].map((name) => `${database.name}_${name}_${databases++}`);
  await database.query(`create role ${owner}; create role ${app} login password 'p';
    grant create on database ${database.name} to ${owner}; alter schema public owner to ${owner}`);
  const run = (...statements) => database.query([`set local role ${owner}`, ...statements.flat()].join(';'));
  await run(documentedGrants(app), upgradeSql(), TABLES, trackTableSql({ table: 'bike' }));
  const url = Object.assign(new URL(database.url), { username: app, password: 'p' }).href;
  return { ...database, url, run };
}

test('the fingerprint changes with all DDL that can change a value, with no other, and waits for no lock', async () => {
  const database = await restrictedDatabase();
  const reader = await database.connect();
  await reader.query('set lock_timeout = 500; set jit = off');
  const { text, values } = fingerprintsSql(['"stock"'], ['"bike"', '"absent"."table"']);
  const read = async () => JSON.stringify((await reader.query(text, values)).rows);
  const changes = async (ddl) => {
    const before = await read();
    await (/^vacuum|concurrently/.test(ddl) ? database.query(ddl) : database.run(ddl));
    return (await read()) !== before;
  };
  for (const ddl of [
    `update bike set name = 'Blue'`,
    'vacuum (freeze, analyze) bike',
    'create index on bike_1 (name)',
    `alter table other add name text; truncate other; create type unused as enum ('a')`,
    'create temp table scratch (id int) on commit drop',
    upgradeSql().join(';'),
  ])
    assert.not.ok(await changes(ddl), ddl.slice(0, 80));
  const attach = 'alter table bike attach partition bike_3 for values in (3)';
  for (const ddl of [
    `${attach}; alter table bike detach partition bike_3`,
    attach,
    'alter table bike detach partition bike_3 concurrently',
    'truncate bike_1',
    'drop table bike_1',
    `alter type colour rename value 'Red' to 'Pink'`,
    `alter type finish rename value 'Gold' to 'Brass'`,
    'alter type kit rename attribute trims to extras',
    'alter table bike add size int default 26',
    'alter table bike alter size type int using size + 1',
    'alter table bike rename size to inches',
    'alter table bike enable row level security',
    'create policy shown on bike using (true)',
    'alter policy shown on bike using (id > 2)',
    'drop policy shown on bike',
    'alter table bike_2 disable trigger change_log; alter table bike_2 enable always trigger change_log',
    'alter table stock alter units type int using 0',
    'drop trigger change_log on bike',
    trackTableSql({ table: 'bike' }).join(';'),
  ])
    assert.ok(await changes(ddl), ddl.slice(0, 80));

  const [before, busy] = [await read(), await database.connect()];
  await busy.query('begin; lock table bike, stock; alter table bike drop inches');
  assert.is(await read(), before);
  await busy.query('rollback');
});

test('a running instance is fresh after each kind', async () => {
  const off = 'alter table bike disable trigger change_log';
  const cases = [
    [`alter table bike alter name type text using upper(name::text)`, 1, 'Red', 'RED'],
    ['alter table bike attach partition bike_3 for values in (3)', 3, null, 'Red'],
    ['truncate bike_1', 1, 'Red', null],
    [
      'alter table bike enable row level security; create policy shown on bike using (id > 1)',
      1,
      'Red',
      null,
    ],
    [`${off}; update bike set name = 'Blue'; ${off.replace('disable', 'enable')}`, 1, 'Red', 'Blue'],
  ];
  await Promise.all(
    cases.map(async ([ddl, id, before, after]) => {
      const database = await restrictedDatabase();
      const host = await startHost(database, { finishedResponses: true });
      assert.equal([await host.name(id), await host.name(id)], [before, before]);
      await database.run(ddl);
      await becomes(() => host.name(id), after);
      assert.equal(host.breakwater.stats().untrackedTables, []);
    }),
  );
});

test('a start uses what Redis holds, unless DDL ran while all instances were down', async () => {
  const database = await restrictedDatabase();
  const bike = namesBy(sql`select id, name from bike`);
  async function nameAtStart() {
    const host = await startHost(database, { loaders: { bike }, redisPrefix: `${database.name}:` });
    const name = await host.name(1);
    await stored(database);
    await host.breakwater.stop();
    return [name, bike.loads];
  }
  assert.equal(await nameAtStart(), ['Red', 1]);
  assert.equal(await nameAtStart(), ['Red', 1]);
  await database.run(`alter type colour rename value 'Red' to 'Pink'`);
  assert.equal(await nameAtStart(), ['Pink', 2]);
  await database.run('alter table bike detach partition bike_1');
  assert.equal(await nameAtStart(), [null, 3]);
});

test('nothing that reads a table without its trigger is cached, until the trigger is back', async () => {
  const database = await shopDatabase(
    `create table maker (id int primary key, name text); insert into maker values (1, 'Acme')`,
    ...trackTableSql({ table: 'maker' }),
  );
  const bike = namesBy(sql`select id, name from bike`);
  const maker = namesBy(
    sql`select id, name from maker`,
    { table: 'maker', by: 'id', key: 'integer' },
    { name: 'maker' },
  );
  // It does not declare that it reads bike.
  const make = namesBy(sql`select maker.id, (select min(name) from bike) as name from maker`, maker.reads, {
    name: 'make',
  });
  const host = await startHost(database, {
    loaders: { bike, maker, make },
    finishedResponses: true,
    cdnMaxAgeSeconds: 5,
    redisPrefix: `${database.name}:`,
    typeDefs: `extend type Query { maker: Bike @cache(ttlSeconds: 600) make: Bike @cache(ttlSeconds: 600) }
      type Subscription { bike: Bike @cache(ttlSeconds: 600) }`,
    resolvers: {
      Query: {
        maker: (_, __, { loaders }) => loaders.maker.load(1),
        make: (_, __, { loaders }) => loaders.make.load(1),
      },
      Subscription: { bike: live((_, __, { loaders }) => loaders.bike.load(1)) },
    },
  });
  const stats = () => host.breakwater.stats();
  const shown = async () => [
    await host.name(1),
    await host.name(9),
    (await host.ask('{ make { name } }')).name,
  ];
  assert.equal(await shown(), ['Red', null, 'Blue']);
  await eventually(() => stats().filters[0].ready);
  const events = (
    await host.post('subscription { bike { name } }', { accept: 'text/event-stream' })
  ).body.getReader();
  onCleanup(() => events.cancel());
  async function eventWith(name) {
    const late = sleep(5000, undefined, { ref: false }).then(() =>
      Promise.reject(new Error(`No event has ${name}.`)),
    );
    while (!Buffer.from((await Promise.race([events.read(), late])).value).includes(name));
  }
  await eventWith('Red');

  await database.query(
    `create table copy as select * from bike; drop table bike; alter table copy rename to bike`,
  );
  await becomes(() => stats().untrackedTables, ['bike']);
  assert.is(host.said(/trigger is missing or off.*: bike$/).length, 1);
  await host.catchUp();
  await stored(database);
  const { client } = sharedRedis();
  await client.del(await client.keys(`${database.name}:*`));
  assert.equal(await shown(), ['Red', null, 'Blue']);
  await database.query(
    `update bike set name = 'Green' where id = 1; insert into bike values (9, 'a', 'Amber')`,
  );
  assert.equal(await shown(), ['Green', 'Amber', 'Amber']);
  assert.equal(await client.keys(`${database.name}:*`), []);
  assert.is((await host.post('{ bike(id: 1) { name } }')).headers.get('cache-control'), 'no-cache');
  await eventWith('Green');
  await host.ask('{ maker { name } }');
  const loads = maker.loads;
  await host.ask('{ again: maker { name } }');
  assert.is(maker.loads, loads, 'other tables stay cached');

  await database.query(
    ['alter table bike add primary key (id)', ...trackTableSql({ table: 'bike' })].join(';'),
  );
  await becomes(() => stats().untrackedTables, []);
  await host.catchUp();
  assert.equal(await shown(), ['Green', 'Amber', 'Amber']);
  const before = bike.loads + make.loads;
  await shown();
  assert.is(bike.loads + make.loads, before);
});

test('a partition whose trigger is off, or a child table, stops the caching too', async () => {
  const partitioned = await restrictedDatabase();
  await partitioned.run('alter table bike_2 disable trigger change_log');
  const inherited = await shopDatabase('create table old_bike () inherits (bike)');
  for (const database of [partitioned, inherited]) {
    const host = await startHost(database);
    assert.is(await host.name(2), 'Blue');
    await database.query(`update bike set name = 'Red'`);
    assert.equal([await host.name(2), host.breakwater.stats().untrackedTables], ['Red', ['bike']]);
  }
});

test("a column in a loader's list that the trigger does not track refuses the start", async () => {
  const database = await shopDatabase();
  const start = (list) =>
    startHost(database, {
      loaders: {
        bike: defineLoader({ name: 'bikes', reads: { table: 'bike', list }, load: async () => new Map() }),
      },
    });
  const tracked = { table: 'bike', by: ['id', 'tenant'], list: ['name'] };
  for (const track of [trackTableSql(tracked), [...firstTriggerSql(tracked), ...upgradeSql()]]) {
    await database.query(track.join(';'));
    await start(['id', 'name']);
    assert.match(
      await failureOf(start(['name', 'tenant'])),
      /^Loader bikes lists table bike by tenant, .*by: \['id', 'tenant'\], list: \['name', 'id', 'tenant'\]/,
    );
  }
});

test('upgradeSql gives an old trigger the function that trackTableSql writes', async () => {
  const database = await shopDatabase(
    'create schema shop; create table shop.part (id int, "Day" date, rank int)',
  );
  const functions = () =>
    database.query(`select prosrc, proconfig from pg_proc where proname = 'part_change_log'`);
  for (const columns of [
    {},
    { by: ['Day', 'id'], list: ['rank'] },
    { by: ['rank'], list: [] },
    { by: [], list: ['Day'] },
  ]) {
    const tracked = { table: 'shop.part', ...columns };
    await database.query(trackTableSql(tracked).join(';'));
    const written = await functions();
    await database.query([...firstTriggerSql(tracked), ...upgradeSql()].join(';'));
    assert.equal(await functions(), written);
  }
});

test('a loader by a column whose equal values differ in text refuses the start', async () => {
  const kinds = { sold: 'timestamptz', email: 'citext', code: 'bpchar', price: 'numeric' };
  const database = await shopDatabase(
    'create extension citext; create domain address as citext',
    'alter table bike add sold timestamptz, add email address, add code char(3), add price numeric, add serial numeric(20)',
    ...trackTableSql({ table: 'bike', by: [...Object.keys(kinds), 'serial'] }),
  );
  const startBy = (by) =>
    startHost(database, { loaders: { bike: namesBy(sql`select`, { table: 'bike', by, key: 'text' }) } });
  for (const [by, kind] of Object.entries(kinds))
    assert.match(await failureOf(startBy(by)), `by ${by}, a ${kind}`);
  await startBy('serial');
});

test("a prepare that leads a loader to a tenant's own table is refused, Bloom filter or not", async () => {
  const database = await shopDatabase(
    `create schema b; create table b.bike as select 7 as id, 'Own' as name`,
  );
  const host = await startHost(database, {
    partition: ({ request }) => request.headers.get('tenant'),
    async prepare(em, tenant) {
      if (tenant === 'c') em.schema = 'b';
      else await em.execute(`select set_config('search_path', ?, true)`, [`${tenant}, public`]);
    },
  });
  assert.is(await host.name(1, { tenant: 'a' }), 'Red');
  await eventually(() => host.breakwater.stats().filters[0].ready);
  assert.match(await host.name(7, { tenant: 'b' }), 'search_path in which "bike" is another table');
  assert.match(await host.name(7, { tenant: 'c' }), "sets the entity manager's schema");
});

test.run();
