/** A resolver may call a service, which no rollback undoes. So a request runs it at most once. */
import * as assert from 'uvu/assert';
import { inTurn, sql } from '../../../src/core/index.js';
import { eventually, gate, startProxy, suite } from '../../support/index.js';
import { shopDatabase, startHost } from './host.js';
import { addBike, atFirstBike, hostWith, MADE, REPLAYED, takeAdded } from './mutations.js';

const test = suite('run once');
let database;

test.before(async () => void (database = await shopDatabase()));

/** A resolver that calls a service, does `work` and adds a bike. */
function calling(work = (_em) => {}) {
  const resolve = async (_parent, _args, { em }) => {
    resolve.calls++;
    await work(em);
    await addBike(em);
    return { outcome: 'OK' };
  };
  return Object.assign(resolve, { calls: 0 });
}

const lockFirstBike = (em) => em.execute('select from bike where id = 1 for update');
const UNAVAILABLE = /Try again/;

async function holdFirstBike() {
  const blocker = await database.connect();
  await blocker.query('begin; select from bike where id = 1 for update');
  return () => blocker.query('commit');
}

const waitedLong = () =>
  eventually(async () => {
    const waiting = await database.query(`select from pg_stat_activity where datname = current_database()
      and wait_event_type = 'Lock' and query_start < now() - interval '200 ms'`);
    return waiting.length > 0;
  });

test('a resolver waits for a lock and runs once, and while it has the share for that, another gives up', async () => {
  const resolve = calling(lockFirstBike);
  const host = await hostWith(database, resolve);
  const release = await holdFirstBike();
  const first = host.act();
  await waitedLong();
  assert.is(resolve.calls, 1);
  assert.match(await host.act('second'), 'waited too long for a lock on a row');
  await release();
  assert.equal([await first, await host.act('second')], [MADE, MADE]);
  assert.equal([resolve.calls, await takeAdded(database)], [3, 2]);
});

test('a turn that names no lock is run again until it has the lock that it meets', async () => {
  const resolve = calling(lockFirstBike);
  const host = await hostWith(
    database,
    inTurn(() => ({ locks: [] }), resolve),
  );
  const release = await holdFirstBike();
  const answers = ['a', 'b', 'c'].map((key) => host.act(`turn ${key}`));
  await eventually(() => resolve.calls > 6);
  await release();
  assert.equal([await Promise.all(answers), await takeAdded(database)], [[MADE, MADE, MADE], 3]);
});

test('after a deadlock or a lost connection the answer is UNAVAILABLE, and the key is unused', async () => {
  for (const fault of [
    'do $$ begin raise deadlock_detected; end $$',
    'select pg_terminate_backend(pg_backend_pid())',
  ]) {
    const resolve = calling((em) => resolve.calls === 1 && em.execute(fault));
    const host = await hostWith(database, resolve);
    assert.match(String(await host.act()), UNAVAILABLE);
    assert.equal([resolve.calls, await host.act(), await takeAdded(database)], [1, MADE, 1]);
  }
});

test("when a commit's reply is lost, a resolver's record is found, and write() is not run again", async () => {
  const proxy = await startProxy(database.url);
  const resolve = calling();
  const host = await hostWith({ ...database, url: proxy.url }, resolve);
  const loseNextCommit = () => void proxy.cutAfter((bytes) => bytes.includes('commit\0'));
  loseNextCommit();
  assert.equal([await host.act(), resolve.calls, await takeAdded(database)], [REPLAYED, 1, 1]);
  loseNextCommit();
  assert.match(await host.breakwater.write(addBike).then(String, String), UNAVAILABLE);
  assert.is(await takeAdded(database), 1);
});

test('a connection that died in the pool is replaced before the work begins', async () => {
  const proxy = await startProxy(database.url);
  const { breakwater } = await startHost({ ...database, url: proxy.url });
  void proxy.cutAfter((bytes) => bytes.includes('begin isolation level read committed\0'));
  assert.equal(await breakwater.write((_em, query) => query(sql`select 1 as one`)), [{ one: 1 }]);
});

for (const [kind, asResolver] of [
  ['a resolver', (resolve) => resolve],
  ['a turn', atFirstBike],
]) {
  test(`${kind} does not run twice at once for a key, on one instance or two, with no Redis`, async () => {
    const release = gate();
    const resolve = calling(() => release);
    const start = () => hostWith(database, asResolver(resolve), { redis: undefined });
    const [a, b] = [await start(), await start()];
    const original = a.act(kind);
    await eventually(() => resolve.calls === 1);
    const duplicates = [a, a, b, b, b].map((host) => host.act(kind));
    await eventually(() => resolve.calls > 1 || b.breakwater.stats().statements.write > 12);
    release.open();
    assert.equal([await original, await Promise.all(duplicates)], [MADE, Array(5).fill(REPLAYED)]);
    assert.equal([resolve.calls, await takeAdded(database)], [1, 1]);
  });
}

test('duplicates that wait hold no connection, and one of them runs when their original fails', async () => {
  const release = gate();
  const resolve = calling(() => resolve.calls === 1 && release.then(() => Promise.reject(new Error('No.'))));
  const host = await hostWith(database, resolve, { redis: undefined });
  const original = host.act();
  await eventually(() => resolve.calls === 1);
  const duplicates = Array.from({ length: 10 }, () => host.act());
  assert.equal([await host.act('another'), resolve.calls], [MADE, 2]);
  release.open();
  assert.equal([await original, await Promise.all(duplicates)], ['No.', [MADE, ...Array(9).fill(REPLAYED)]]);
  assert.is(await takeAdded(database), 2);
});

test.run();
