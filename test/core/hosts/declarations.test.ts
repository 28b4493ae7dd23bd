/** What a loader declares, against what it really reads and what Postgres really has. */
import * as assert from 'uvu/assert';
import { shapeOf } from '../../../src/core/cache/declarations.js';
import { defineLoader, indexBy, raw, sql, trackTableSql } from '../../../src/core/index.js';
import { eventually, gate, suite } from '../../support/index.js';
import { movableClock, stored } from '../library.js';
import { bikeEntity, namesBy, shopDatabase, startHost } from './host.js';

const test = suite('declarations');
const BY_ID = { table: 'bike', by: 'id', key: 'integer' };
let database;

test.before(async () => {
  database = await shopDatabase(
    `create table maker (id int primary key, name text not null) partition by range (id)`,
    `create table maker_low partition of maker for values from (0) to (10)`,
    `create table loose (id int, name text); create table untracked (id int, name text)`,
    `create table review (bike_id int not null, stars int not null)`,
    `insert into maker values (1, 'M'); insert into loose values (1, 'M'); insert into untracked values (1, 'M')`,
    `create view made as select bike.id, maker.name from bike join maker on maker.id = maker_id`,
    `create materialized view frozen as select * from maker`,
    `create function maker_of(int) returns text language plpgsql as $$ begin return (select name from maker where id = $1); end $$`,
    `create table member (id text primary key, name text); insert into member values ('ada', 'Ada')`,
    ...['maker', 'loose', 'member'].flatMap((table) => trackTableSql({ table })),
    ...trackTableSql({ table: 'review', by: ['bike_id'] }),
  );
});

let renames = 0;
async function rename(table) {
  const name = `Name ${renames++}`;
  await database.query(`update ${table} set name = '${name}'`);
  return name;
}
const joined = (table) =>
  raw(`select bike.id, other.name from bike join ${table} other on other.id = maker_id`);

for (const [how, select] of Object.entries({
  'a join': joined('maker'),
  'a view': sql`select * from made`,
  'a function': sql`select id, maker_of(maker_id) as name from bike`,
})) {
  test(`a table that is read through ${how} is found, and outdates the value on every instance`, async () => {
    const loaders = [namesBy(select), namesBy(select)];
    const options = { redisPrefix: `${database.name}:${renames}-shared:`, finishedResponses: true };
    const [a, b] = await Promise.all(
      loaders.map((bike) => startHost(database, { ...options, loaders: { bike } })),
    );
    const before = await a.name(1);
    await stored(database);
    // The second instance has never run the statement, so only the entry can tell it.
    assert.equal([await b.name(1), await b.name(1), await a.name(1)], [before, before, before]);
    assert.equal(
      loaders.map(({ loads }) => loads),
      [1, 0],
    );

    const after = await rename('maker');
    await Promise.all([a.catchUp(), b.catchUp()]);
    assert.equal([await b.name(1), await a.name(1)], [after, after]);
    assert.is(a.said(/^Loader bike reads table maker, .* now outdates/).length, 1);
  });
}

test('a table whose writes may leave no tag ends the caching, but not the batching', async () => {
  for (const table of ['untracked', 'loose', 'frozen']) {
    const bike = namesBy(joined(table));
    const host = await startHost(database, { loaders: { bike }, finishedResponses: true });
    for (let loads = 1; loads <= 3; loads++) {
      await host.ask('{ a: bike(id: 1) { name } b: bike(id: 2) { name } }');
      assert.is(bike.loads, loads);
    }
    assert.is(host.said(new RegExp(`reads table ${table}, .* no longer cached`)).length, 1);
  }
});

test('what an earlier serializable transaction read on the same connection is not counted', async () => {
  const bike = namesBy(sql`select id, name from bike`);
  const host = await startHost(database, { loaders: { bike } });
  // Postgres keeps a serializable transaction's predicate locks until those that overlapped it have ended.
  const overlapping = await database.connect();
  await overlapping.query('begin isolation level serializable; select');
  const allRead = gate();
  let unread = host.orm.config.get('pool').max;
  const readUntracked = async (em) => {
    await em.execute('select from untracked');
    if (--unread === 0) allRead.open();
    await allRead;
  };
  await Promise.all(
    Array.from({ length: unread }, () =>
      host.orm.em.fork().transactional(readUntracked, { isolationLevel: 'serializable' }),
    ),
  );

  const names = [await host.name(1), await host.name(1)];
  await overlapping.query('commit');
  assert.equal([names, host.said(/Loader/), bike.loads], [['Red', 'Red'], [], 1]);
});

test("a statement that is new is inspected, also through the ORM and after the loader's first", async () => {
  const Bike = bikeEntity();
  const bike = defineLoader({
    name: 'bike',
    reads: BY_ID,
    async load(ids, em) {
      const rows = ids.includes(2)
        ? await em.execute(`select * from made where id = 2`)
        : await em.find(Bike, ids);
      return indexBy(rows, ({ id }) => id);
    },
  });
  const host = await startHost(database, { entity: Bike, loaders: { bike } });
  assert.is(await host.name(1), 'Red');
  assert.equal(host.said(/Loader/), []);
  await host.name(2);
  const after = await rename('maker');
  assert.is(await host.name(2, { 'cache-control': 'no-cache' }), after);
});

test('a request does not join a load that began before a change to a table that nobody knew it read', async () => {
  const [reached, release] = [gate(), gate()];
  const { load, ...declared } = namesBy(joined('maker'));
  const held = async (...args) => {
    // Without its inspection, the loader is not yet known to read the table.
    const rows = await args[2](sql`select 1`).then(() => load(...args));
    reached.open();
    await release;
    return rows;
  };
  const host = await startHost(database, {
    loaders: { bike: { ...declared, load: held } },
    redis: undefined,
  });
  const first = host.name(1);
  await reached;
  const after = await rename('maker');
  await host.catchUp();
  const second = host.name(1);
  await host.catchUp();
  release.open();
  assert.is.not(await first, after);
  assert.is(await second, after);
});

test('statements that differ only in their literals have one shape', () => {
  const same = [
    `select "t1"."id" from "t1" where id in (1) and name = 'a' and (x, y) in ((1, 2))`,
    `select "t1"."id" from "t1" where id in (20, -3, 4.5) and name = 'it''s "x"' and (x, y) in ((1, 2), (3, 4))`,
    `select "t1"."id" from "t1" where id in ($1, $2) and name = E'\\'' and (x, y) in (($3, $4))`,
  ];
  assert.is(new Set(same.map(shapeOf)).size, 1);
  assert.is.not(shapeOf('select * from sales_2024'), shapeOf('select * from sales_2025'));
  assert.is.not(shapeOf('select * from "2024"'), shapeOf('select * from "2025"'));
});

test('a loader over several tables is outdated by the rows that it declares, and by no others', async () => {
  const select = sql`select id, (select count(*) from review where bike_id = bike.id) || maker_of(1)
    || (select count(*) from untracked) as name from bike`;
  const bike = namesBy(select, [
    BY_ID,
    { table: 'review', by: 'bike_id', key: 'integer' },
    { table: 'maker', any: true },
    { table: 'untracked', changesWithFirst: true },
  ]);
  const host = await startHost(database, { loaders: { bike } });
  const loadsAfter = async (statement) => {
    await database.query(statement);
    await host.name(1, { 'cache-control': 'no-cache' });
    return bike.loads;
  };
  assert.is(await loadsAfter('select'), 1);
  assert.is(await loadsAfter('insert into review values (2, 5)'), 1);
  assert.is(await loadsAfter('insert into review values (1, 5)'), 2);
  assert.is(await loadsAfter(`insert into maker values (2, 'Other')`), 3);
  assert.equal(host.said(/Loader/), []);
});

test('a further table that the log would not cover stops the start', async () => {
  const start = (other) =>
    startHost(database, { loaders: { bike: namesBy(sql``, [BY_ID, other]) } }).catch(
      ({ message }) => message,
    );
  assert.match(await start({ table: 'loose', any: true }), /any row of table loose.* NOT NULL/);
  assert.match(
    await start({ table: 'review', by: 'stars', key: 'integer' }),
    /table review, which is not under/,
  );
  assert.throws(() => namesBy(sql``, [{ table: 'bike', list: true }, BY_ID]), /needs of, to find id/);
});

test('a value that ends by the clock is kept by nothing past then', async () => {
  const clock = movableClock();
  const endsAtMs = clock.now() + 5000;
  const bike = namesBy(sql`select id, name from bike`, BY_ID, { endsAt: () => endsAtMs });
  const host = await startHost(database, { loaders: { bike }, clock, finishedResponses: true });
  for (let round = 0; round < 3; round++) await host.name(1);
  assert.is(bike.loads, 1);
  await stored(database);
  clock.advanceSeconds(5);
  await host.name(1);
  assert.is(bike.loads, 2);
});

/** Reads until the audit has reported the loader, and gives what the next read then says. */
async function afterAudit(host, read) {
  await host.catchUp();
  await eventually(async () => (await read(), host.breakwater.stats().audit.mismatches > 0));
  assert.is(host.said(/^Loader bike had a cached value that Postgres does not have/).length, 1);
  assert.is(host.breakwater.stats().loaders.bike.mismatches, 1);
  return read();
}

test('the audit finds a list that is filtered by a column which is not tracked, behind a kept answer too', async () => {
  const bike = defineLoader({
    name: 'bike',
    reads: { table: 'bike', list: true },
    load: async ([tenant], _em, query) =>
      new Map([
        [tenant, (await query(sql`select count(*)::text as name from bike where tenant = ${tenant}`))[0]],
      ]),
  });
  const host = await startHost(database, { loaders: { bike }, auditRate: 1, finishedResponses: true });
  assert.is(await host.name('c'), '0');
  await database.query(`update bike set tenant = 'c' where id = 2`);
  assert.is(await afterAudit(host, () => host.name('c')), '1');
});

test('the audit finds a key that the loader compares otherwise, also when the Bloom filter turned it away', async () => {
  const bike = defineLoader({
    name: 'bike',
    reads: { table: 'member', by: 'id', key: 'text' },
    load: async ([id], _em, query) =>
      new Map([[id, (await query(sql`select name from member where lower(id) = lower(${id})`))[0]]]),
  });
  const host = await startHost(database, { loaders: { bike }, auditRate: 1 });
  await eventually(async () => (await host.name('ada'), host.breakwater.stats().filters[0]?.ready === true));
  assert.is(await afterAudit(host, () => host.name('ADA')), 'Ada');

  const after = await rename('member');
  await eventually(async () => assert.is(await host.name('ADA'), after));
});

test('the audit finds a write that fired no trigger, and the other instances drop the value too', async () => {
  const [host, other] = await Promise.all([startHost(database, { auditRate: 1 }), startHost(database)]);
  await Promise.all([host.name(1), other.name(1)]);
  await database.query(`alter table bike disable trigger user; update bike set name = 'Unseen';
    alter table bike enable trigger user`);
  assert.is(await afterAudit(host, () => host.name(1)), 'Unseen');
  assert.is(await other.name(1, { 'cache-control': 'no-cache' }), 'Unseen');
});

test("a change that races the audit's load is no mismatch", async () => {
  const { load, ...declared } = namesBy(sql`select id, name from bike`);
  let loads = 0;
  const racing = async (...args) => (++loads === 2 && (await rename('bike')), load(...args));
  const host = await startHost(database, { loaders: { bike: { ...declared, load: racing } }, auditRate: 1 });
  await eventually(async () => (await host.name(1), host.breakwater.stats().audit.checked > 0));
  assert.ok(loads > 2);
  assert.is(host.breakwater.stats().audit.mismatches, 0);
});

test.run();
