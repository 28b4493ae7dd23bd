/** Without `isRefusal`, any outcome but OK is rolled back. Nobody may be told of a write that is gone. */
import * as assert from 'uvu/assert';
import { inGroups, trackTableSql } from '../../../src/core/index.js';
import { suite } from '../../support/index.js';
import { shopDatabase } from './host.js';
import { ACT, addBike, adding, atFirstBike, hostWith, MADE, takeAdded } from './mutations.js';

const test = suite('refusals');
let database;

test.before(async () => {
  database = await shopDatabase(
    `create table part (id int primary key) partition by hash (id)`,
    `create table all_parts partition of part for values with (modulus 1, remainder 0)`,
    `insert into part values (1)`,
    `create table spare (id int primary key)`,
    ...trackTableSql({ table: 'spare' }),
    `create function touch(wanted int) returns void language sql
      as 'update bike set maker_id = maker_id where id = wanted'`,
  );
});

const run = (statement) => (em) => em.execute(statement);
const swallowed = (em) => em.execute('insert into part values (1)').catch(() => {});

const WRITES = {
  'an insert': addBike,
  'a new entity': (em) => em.create('Bike', { tenant: 'a', name: 'New' }),
  'a changed entity': async (em) => ((await em.findOne('Bike', 1)).name = 'Changed'),
  'a removed entity': async (em) => em.remove(await em.findOne('Bike', 1)),
  'a function': run('select touch(1)'),
  'a data-modifying WITH': run('with added as (insert into part values (2)) select 1'),
  'a DO block': run('do $$ begin delete from part; end $$'),
  'the first of two statements': run('delete from part; select 1'),
  TRUNCATE: run('truncate part'),
  DDL: run('create table more ()'),
  'a nested transaction': (em) => em.transactional(addBike),
  'an insert before a statement that failed': (em) => addBike(em).then(() => swallowed(em)),
};

const NO_WRITES = {
  nothing: () => {},
  'an entity that is read and persisted': async (em) => em.persist(await em.findOne('Bike', 1)),
  'row and table locks': run('select from bike for update; lock table part'),
  'a lock, and an update of no row': run('select from bike for update; select touch(0)'),
  'a lock, and a delete from an empty tracked table': run('select from bike for update; delete from spare'),
  'a conflict': run('insert into part values (1) on conflict do nothing'),
  'a statement that failed': swallowed,
  'a nested transaction that was rolled back': (em) =>
    em.transactional((inner) => addBike(inner).then(() => Promise.reject(new Error()))).catch(() => {}),
};

for (const [kind, asResolver] of [
  ['a resolver', (resolve) => resolve],
  ['a turn', atFirstBike],
]) {
  test(`${kind} that writes and returns CREATED gets an error that names isRefusal, however it wrote`, async () => {
    let [work, outcome] = [];
    const host = await hostWith(
      database,
      asResolver(async (_parent, _args, { em }) => (await work(em), { outcome })),
    );
    outcome = 'CREATED';
    for (const [name, write] of Object.entries(WRITES)) {
      work = write;
      assert.match(
        String(await host.act()),
        /^Mutation.act wrote .*"CREATED".* rolled back.*isRefusal/,
        name,
      );
    }
    assert.is(host.said(/isRefusal/).length, 1);
    assert.equal(await database.query('select name from bike order by id'), [
      { name: 'Red' },
      { name: 'Blue' },
    ]);

    // Postgres's counts of rows still include the writes above, and those of this success.
    [work, outcome] = [WRITES['a function'], 'OK'];
    assert.equal(await host.act('success' + kind), MADE);
    outcome = 'FULL';
    for (const [name, look] of Object.entries(NO_WRITES)) {
      work = look;
      assert.equal(await host.act(), { outcome: 'FULL', replayed: false }, name);
    }
  });
}

test('with track_counts off, a write is still found, and a lock is still none', async () => {
  let work;
  const host = await hostWith(
    database,
    async (_parent, _args, { em }) => (await work(em), { outcome: 'FULL' }),
    { prepare: run('set local track_counts = off') },
  );
  work = WRITES['a function'];
  assert.match(String(await host.act()), 'isRefusal');
  work = NO_WRITES['row and table locks'];
  assert.equal(await host.act(), { outcome: 'FULL', replayed: false });
});

test("what prepare writes is not the resolver's", async () => {
  const host = await hostWith(database, () => ({ outcome: 'FULL' }), { prepare: addBike });
  assert.equal(await host.act(), { outcome: 'FULL', replayed: false });
});

test('with isRefusal, a refusal that wrote is rolled back and sent', async () => {
  const host = await hostWith(
    database,
    async (_parent, _args, { em }) => (await addBike(em), { outcome: 'FULL' }),
    { isRefusal: ({ outcome }) => outcome === 'FULL' },
  );
  assert.equal([await host.act(), await takeAdded(database)], [{ outcome: 'FULL', replayed: false }, 0]);
});

test('a mutation in groups needs isRefusal to start, whatever its outcomes may be', async () => {
  const act = inGroups(
    adding(() => ({ outcome: 'CREATED' })),
    () => ({}),
  );
  const ofEnum = (values) =>
    `${ACT.replace('outcome: String', 'outcome: Outcome!')} enum Outcome { ${values} }`;
  for (const typeDefs of [ACT, ofEnum('CREATED FULL'), ofEnum('OK CREATED FULL')]) {
    const started = hostWith(database, act, { typeDefs }).then(() => 'started', String);
    assert.match(await started, /SetupError: Mutation.act: inGroups needs isRefusal/);
  }
  const host = await hostWith(database, act, { isRefusal: ({ outcome }) => outcome === 'FULL' });
  assert.equal([await host.act(), await takeAdded(database)], [{ outcome: 'CREATED', replayed: false }, 1]);
});

test("without isRefusal, a job's claim is accepted as OK, and any other outcome is an error", async () => {
  const { breakwater } = await hostWith(database, () => null);
  const settle = (outcome) =>
    breakwater
      .settle(
        adding(() => ({ outcome })),
        {},
      )
      .catch(String);
  assert.match(await settle('CREATED'), /outcome CREATED. Pass isRefusal/);
  assert.equal([await settle('OK'), await takeAdded(database)], [{ outcome: 'OK' }, 1]);
});

test.run();
