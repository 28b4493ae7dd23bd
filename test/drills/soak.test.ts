/**
 * At full length: Sign-ups, viewers and changing documents run for `SOAK_MINUTES`, with small caches.
 *
 * What must hold: The live heap's median grows by at most 5 MB from the middle third to the last.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { createDatabase, eventually, type Json, startInstance, suite, tokenFor } from '../support/index.js';
import { seeded } from './chaos/random.js';
import { limitOn } from './kit/bystanders.js';
import { ADMIN, fieldOf, order, readActivity, signUp, times } from './kit/calls.js';
import { addActivities } from './kit/data.js';
import { documentOf } from './kit/documents.js';
import { addProductsOf } from './kit/largest.js';
import { startLoops } from './kit/loops.js';
import { view } from './kit/viewer.js';

const test = suite('Soak');

const MINUTES = Number(process.env.SOAK_MINUTES ?? 0);
const SOAK_MS = MINUTES * 60_000 || 4000;
const SAMPLES = MINUTES ? 30 : 6;
const VIEWERS = 100;
const PLACES = 1_000_000;
/** Bounded caches fill for minutes, so a short run can show only that nothing grows fast. */
const MAX_GROWTH_MB = MINUTES >= 30 ? 5 : 30;
const LIVE_HEAP = new URL('kit/live-heap.js', import.meta.url).href;
/** Small, so that they are full early and what grows after that is a leak. */
const CACHES = { MEMORY_CACHE_ENTRIES: '2000', MEMORY_CACHE_MB: '4', RESPONSE_CACHE_MB: '4' };

const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;

test('sign-ups, viewers and changing documents leave the live heap level', async () => {
  const db = await createDatabase();
  const activities = await addActivities(db, 5, { capacity: PLACES });
  const { productId, skuId } = await addProductsOf(db, 2, 3);
  const api = await startInstance(
    { DATABASE_URL: db.url, RATE_LIMIT: 'on', ...CACHES },
    { nodeFlags: ['--max-old-space-size=256', '--expose-gc', '--import', LIVE_HEAP] },
  );
  // An instance remembers 50,000 changed tags, which this load would take half an hour to write.
  for (let part = 0; MINUTES && part < 6; part++) {
    await db.query(
      `insert into change_log (tag) select 'activity:' || gen_random_uuid() from generate_series(1, 10000)`,
    );
    await api.gql('{ __typename }', {}, { headers: { 'cache-control': 'no-cache' } });
  }
  const random = seeded(1);
  const ids = { Activity: activities, Product: [productId], Sku: [skuId] };
  const done = { 'sign-ups and orders': 0, reads: 0, 'different documents': 0, subscriptions: 0, events: 0 };
  // With this many users in turn, the caches of tokens and of rate limits level off too.
  const user = () => `user ${done['sign-ups and orders']++ % 5000}`;

  const viewers: (() => void)[] = [];
  async function replaceViewer() {
    const serial = done.subscriptions++;
    const isOwn = serial % 10 === 0;
    const fields = isOwn ? 'remaining viewerRegistration { id }' : 'remaining status';
    const query = `subscription ${isOwn ? `S${serial}` : ''} { activityChanged(id: "${random.pick(activities)}") { ${fields} } }`;
    const token = isOwn ? await tokenFor(`user ${serial % 5000}`) : undefined;
    viewers.push(view(api.url, { query }, ({ data }: Json) => data && done.events++, token));
    if (viewers.length > VIEWERS) viewers.splice(random.below(VIEWERS), 1)[0]!();
  }
  await Promise.all(times(VIEWERS, replaceViewer));

  const every = (ms: number, step: () => Promise<unknown>) => () => Promise.all([step(), sleep(ms)]);
  const succeeds = ({ outcome }: Json) => assert.match(outcome, /^(OK|ALREADY_REGISTERED)$/);
  const loops = startLoops([
    every(100, async () => succeeds(fieldOf(await (await signUp(user(), random.pick(activities)))(api)))),
    every(500, async () => succeeds(fieldOf(await (await order(user(), skuId))(api)))),
    every(50, async () => {
      fieldOf(await readActivity(api, random.pick(activities)));
      done.reads++;
    }),
    every(200, replaceViewer),
    every(250, async () => {
      const query = `query Q${done['different documents']++} { activity(id: "${random.pick(activities)}") { title remaining } }`;
      fieldOf(await api.gql(query));
    }),
    every(1000, async () => {
      limitOn(await api.gql(documentOf(random, 'query', ids), {}, ADMIN));
      done['different documents']++;
    }),
  ]);

  const heapsMb: number[] = [];
  const cpuSeconds = async () => (await api.metrics()).value('process_cpu_seconds_total');
  const [beganMs, beganCpuSeconds] = [performance.now(), await cpuSeconds()];
  for (let sample = 1; sample <= SAMPLES; sample++) {
    const dueAtMs = beganMs + (sample * SOAK_MS) / SAMPLES;
    await loops.until(() => performance.now() >= dueAtMs, SOAK_MS + 60_000);
    // On a busy machine the time can pass with hardly a sign-up, so each sample also waits for viewers to be told.
    const eventsDue = done.subscriptions + sample * VIEWERS;
    await loops.until(() => done.events >= eventsDue);
    process.kill(api.pid, 'SIGUSR2');
    const samples = () => api.logs.filter((line) => line.startsWith('{"heapMb"'));
    heapsMb.push(JSON.parse(await eventually(() => samples()[sample - 1] ?? false)).heapMb);
  }
  await loops.stop();
  const cores = ((await cpuSeconds()) - beganCpuSeconds) / ((performance.now() - beganMs) / 1000);
  for (const close of viewers) close();

  const third = SAMPLES / 3;
  const [middle, last] = [median(heapsMb.slice(third, -third)), median(heapsMb.slice(-third))];
  const rows = {
    minutes: (SOAK_MS / 60_000).toFixed(1),
    ...done,
    "the instance's share of a core": cores.toFixed(2),
    'live heap, median of the middle third': `${middle.toFixed(1)} MB`,
    'live heap, median of the last third': `${last.toFixed(1)} MB`,
    'live heap, each sample in MB': heapsMb.map(Math.round).join(' '),
  };
  console.log(
    ['', ...Object.entries(rows).map(([name, value]) => `| Soak: ${name} | ${value} |`)].join('\n'),
  );
  assert.ok(done.events > done.subscriptions, 'viewers were told of changes');
  assert.ok(last - middle <= MAX_GROWTH_MB, `the live heap grew by ${last - middle} MB`);
  await eventually(async () => {
    const metrics = await api.metrics();
    assert.is(
      metrics.value('breakwater_operations_running') + metrics.value('breakwater_subscriptions_open'),
      0,
    );
  });
});

test.run();
