/**
 * At full length: 10,000 random ids are asked of a table of 1,000,000 rows. Ids are made on another instance and by
 * SQL. An instance restarts with its filter's scan held back.
 *
 * What must hold: Few statements and Redis keys. Every real id is found, also one inserted behind the scan. The start
 * does not wait for the filter.
 */
import { randomUUID } from 'node:crypto';
import * as assert from 'uvu/assert';
import { createDatabase, type Database, type DedicatedRedis, dedicatedRedis } from '../support/index.js';
import {
  eventually,
  FULL_DRILLS,
  gate,
  type Instance,
  startInstance,
  startProxy,
  suite,
} from '../support/index.js';
import { ADMIN, fieldOf, inParallel, readActivity, times } from './kit/calls.js';
import { addActivities } from './kit/data.js';
import { count, figure, sized, timed } from './kit/figures.js';

const test = suite('Absent ids');

const ROWS = sized(12_000, 1_000_000);
const ABSENT = sized(1000, 10_000);
const FILTER = { filter: 'activity.id' };
const CREATE = `mutation ($key: String!) {
  createActivity(idempotencyKey: $key, input: { title: "New", capacity: 5 }) { activity { id } }
}`;

let database: Database, redis: DedicatedRedis, a: Instance, b: Instance;

const start = (url = database.url) => startInstance({ DATABASE_URL: url, REDIS_URL: redis.url });
const metric = async (instance: Instance, name: string) =>
  (await instance.metrics()).value(`breakwater_bloom_${name}`, FILTER);
const built = (instance: Instance) =>
  eventually(async () => (await metric(instance, 'ready')) === 1, { timeoutMs: 120_000, intervalMs: 50 });
const create = async (instance: Instance): Promise<string> =>
  fieldOf(await instance.gql(CREATE, { key: randomUUID() }, ADMIN)).activity.id;

test.before(async () => {
  [database, redis] = await Promise.all([createDatabase(), dedicatedRedis()]);
  // A bulk load as an operator would do it: a log row for each would only slow it down.
  await database.query(`alter table activity disable trigger change_log;
    insert into activity (title, opens_at) select 'Old', now() - interval '1 day' from generate_series(1, ${ROWS});
    alter table activity enable always trigger change_log;
    analyze activity`);

  [a, b] = await Promise.all([start(), start()]);
  const [buildMs] = await timed(() => Promise.all([built(a), built(b)]));
  figure('From ready until two instances have built their filters', buildMs, 'ms');
});

test('random ids hardly reach Postgres or Redis', async () => {
  await database.statements.reset();
  const [keys, refusals] = [await redis.client.dbsize(), await metric(a, 'refusals_total')];
  await inParallel(
    times(ABSENT, () => randomUUID()),
    20,
    async (id) => assert.is(fieldOf(await readActivity(a, id)), null),
  );
  const letThrough = ABSENT - ((await metric(a, 'refusals_total')) - refusals);

  count(
    '10,000 absent ids: statements on the data tables',
    await database.statements.dataReads(),
    ABSENT / 50,
  );
  count('10,000 absent ids: new Redis keys', (await redis.client.dbsize()) - keys, ABSENT / 50);
  count('10,000 absent ids: let through by the filter', (100 * letThrough) / ABSENT, 1, '%');

  const bytes = await metric(a, 'bytes');
  figure('Filter memory at 1 million ids', bytes / 1e6, 'MB');
  figure('Filter memory at 50 million ids, by proportion', (50 * bytes) / 1e6, 'MB');
});

test('an id just made on another instance, or by plain SQL, is always found', async () => {
  await inParallel(times(sized(30, 500), String), 3, async () => {
    assert.equal(fieldOf(await readActivity(a, await create(b))), { title: 'New', remaining: 5 });
    const [id] = await addActivities(database, 1);
    assert.equal(fieldOf(await readActivity(a, id!)), { title: 'Yoga', remaining: 100 });
  });
  assert.is(await metric(a, 'ready'), 1);
});

test('after a restart it is ready, and finds activities, while the filter is still being built', async () => {
  const [kept, flushed] = [await create(a), await create(a)];
  // Off the first page, which the warm-up would load.
  await addActivities(database, 30);
  await a.kill();
  const proxy = await startProxy(database.url);
  const scanEnds = gate();
  const scanning = proxy.holdAfter((bytes) => /as value from "activity"/.test(String(bytes)), scanEnds);
  const restarted = await start(proxy.url);
  await scanning;

  assert.is(fieldOf(await readActivity(restarted, kept)).title, 'New');
  await redis.flush();
  assert.is(fieldOf(await readActivity(restarted, flushed)).title, 'New');
  // The lowest id there is, so the scan has already passed its place.
  const behind = '00000000-0000-4000-8000-000000000001';
  await database.query(`insert into activity (id, title) values ($1, 'Behind')`, [behind]);
  assert.is(await metric(restarted, 'ready'), 0);

  scanEnds.open();
  await built(restarted);
  assert.is(fieldOf(await readActivity(restarted, behind)).title, 'Behind');
});

if (FULL_DRILLS) {
  test('it starts as fast with a million rows as with none', async () => {
    const urls = [(await createDatabase()).url, database.url];
    const quickestMs = [Infinity, Infinity];
    // In turns, so that whatever else the machine is doing slows both alike.
    for (let run = 0; run < 8; run++) {
      const [elapsedMs, instance] = await timed(() => start(urls[run % 2]));
      quickestMs[run % 2] = Math.min(quickestMs[run % 2]!, elapsedMs);
      await instance.kill();
    }
    figure('Start with no rows', quickestMs[0]!, 'ms');
    figure('Start with 1,000,000 rows', quickestMs[1]!, 'ms', quickestMs[0]! * 1.25);
  });
}

test.run();
