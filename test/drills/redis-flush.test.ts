/**
 * At full length: `FLUSHALL` under 200 readers of 10,000 activities, and sign-ups, with the in-process caches all but
 * off.
 *
 * What must hold: No request fails. Two pools of 4 and two pollers make at most 10 connections.
 */
import * as assert from 'uvu/assert';
import { createDatabase, dedicatedRedis, suite } from '../support/index.js';
import { fieldOf, inParallel, readActivity, signUp, times } from './kit/calls.js';
import { addActivities } from './kit/data.js';
import { count, figure, sized, timed } from './kit/figures.js';
import { startLoops } from './kit/loops.js';
import { startPair } from './kit/redis-checks.js';

const test = suite('Redis is flushed');

const ACTIVITIES = sized(200, 10_000);
const READERS = sized(50, 200);
const POOL_SIZE = 4;

test('under load no request fails, and Postgres gets no more connections than pools and pollers', async () => {
  const [database, redis] = await Promise.all([createDatabase(), dedicatedRedis()]);
  const ids = await addActivities(database, ACTIVITIES);
  const [onSale] = (await addActivities(database, 1, { capacity: 1_000_000 })) as [string];
  // With next to no memory of their own, or the instances would hardly notice.
  const pair = await startPair(database, {
    REDIS_URL: redis.url,
    DATABASE_POOL_SIZE: String(POOL_SIZE),
    MEMORY_CACHE_ENTRIES: '1',
    RESPONSE_CACHE_MB: '1',
  });

  let [turn, slowestMs, mostConnections] = [0, 0, 0];
  async function read() {
    const [id, instance] = [ids[turn++ % ids.length]!, pair[Math.round(Math.random())]!];
    // A variable that nothing uses keeps finished responses from answering.
    const unique = { gql: (query: string) => instance.gql(query, { id, turn }) };
    const [elapsedMs, answer] = await timed(() => readActivity(unique, id));
    assert.equal(fieldOf(answer), { title: 'Yoga', remaining: 100 });
    slowestMs = Math.max(slowestMs, elapsedMs);
  }
  await inParallel(ids, READERS, read);
  slowestMs = 0;

  const watcher = startLoops([
    async () => {
      const [now] = await database.query(`select count(*)::int, pg_sleep(0.005) from pg_stat_activity
        where datname = current_database() and application_name = 'breakwater'`);
      mostConnections = Math.max(mostConnections, now!.count);
    },
  ]);
  const readers = startLoops(times(READERS, () => read));
  const writers = startLoops(
    times(6, (index) => async () => {
      const call = await signUp(crypto.randomUUID(), onSale);
      assert.is(fieldOf(await call(pair[index % 2]!)).outcome, 'OK');
    }),
  );
  const keys = await redis.client.dbsize();
  assert.ok(keys >= ACTIVITIES, `only ${keys} keys were in use`);
  await redis.flush();
  const [refillMs] = await timed(() => readers.more(ACTIVITIES + READERS));
  await Promise.all([readers.stop(), writers.stop(), watcher.stop()]);

  assert.ok((await redis.client.dbsize()) >= ACTIVITIES, 'Redis was not refilled');
  assert.ok(mostConnections > pair.length);
  count('Redis flushed: most Postgres connections', mostConnections, pair.length * (POOL_SIZE + 1));
  figure('Redis flushed: keys lost', keys);
  figure('Redis flushed: until every key has been read again', refillMs, 'ms');
  figure('Redis flushed: slowest read', slowestMs, 'ms');
});

test.run();
