/**
 * At full length: Redis is down at the start, hung by `SIGSTOP`, killed, or behind a proxy that drops its traffic or
 * cuts a reply. A marker is left that nobody frees.
 *
 * What must hold: Ten callers on two instances get exactly the right counts and replays throughout. Afterwards each
 * instance reads from Redis what the other loaded.
 */
import * as assert from 'uvu/assert';
import { createDatabase, type Database, type DedicatedRedis, dedicatedRedis } from '../support/index.js';
import { gate, type Proxy, startProxy, suite } from '../support/index.js';
import { fieldOf, NO_CACHE, order, readProduct } from './kit/calls.js';
import { addProducts, addSku, assertOnlyOrder } from './kit/data.js';
import { figure, timed } from './kit/figures.js';
import { breakerIs, type Pair, startPair, startTraffic, untilShared } from './kit/redis-checks.js';

const test = suite('Redis is out');
let database: Database, redis: DedicatedRedis, proxy: Proxy, pair: Pair;

test.before(async () => {
  [database, redis] = await Promise.all([createDatabase(), dedicatedRedis()]);
  proxy = await startProxy(redis.url);
  await redis.kill();
  pair = await startPair(database, { REDIS_URL: proxy.url });
});

test('instances that start while Redis is down serve, and use it when it comes', async () => {
  const traffic = await startTraffic(database, pair);
  assert.is((await pair[0].request('/readyz')).status, 200);
  await breakerIs('open', 'redis', pair[0]);
  await traffic.run();
  await redis.restart();
  await untilShared(database, pair);
  await traffic.stop('Redis down from the start');
});

test('with Redis hung and then killed every answer is right, and it is used again once back', async () => {
  const traffic = await startTraffic(database, pair);
  redis.pause();
  await breakerIs('open', 'redis', pair[0]);
  await traffic.run();
  await redis.kill();
  await traffic.run();
  await redis.restart();
  const recoveryMs = await untilShared(database, pair);
  await traffic.stop('Redis hung, then killed');
  figure('Redis hung, then killed: from its restart until it is used again', recoveryMs, 'ms');
});

test('a read whose Redis connection drops answers from Postgres, and holds up no later read', async () => {
  const [a, b] = pair;
  const [id] = (await addProducts(database, 1)) as [string];
  const loads = async () =>
    (await a.metrics()).value('breakwater_loads_total', { loader: 'product', layer: 'postgres' });
  const before = await loads();
  const cut = proxy.cutAfter((bytes) => bytes.includes(id));
  assert.equal(fieldOf(await readProduct(a, id, NO_CACHE)), { name: 'Mug' });
  await cut;
  assert.is(await loads(), before + 1);

  await database.query(`update product set name = 'Cup' where id = $1`, [id]);
  for (const instance of [a, b]) assert.is(fieldOf(await readProduct(instance, id, NO_CACHE)).name, 'Cup');
  await untilShared(database, pair);
});

test('answers keep coming while all traffic to Redis is silently dropped', async () => {
  const traffic = await startTraffic(database, pair);
  proxy.swallow();
  await breakerIs('open', 'redis', pair[0]);
  await traffic.run();
  proxy.restore();
  await untilShared(database, pair);
  await traffic.stop('Redis traffic silently dropped');
});

test('an order placed while Redis is out replays once it is back, past a marker that was set late', async () => {
  const skuId = await addSku(database);
  const call = await order('bea', skuId);
  // The marker reaches Redis, but its reply is late.
  const late = gate();
  let marker: string | undefined;
  const marked = proxy.holdAfter(
    (bytes) => Boolean((marker = /\S*once:\S*:lock/.exec(`${bytes}`)?.[0])),
    late,
  );
  const first = fieldOf(await call(pair[0]));
  await marked;
  proxy.refuse();
  late.open();
  proxy.restore();
  assert.equal([first.outcome, first.replayed], ['OK', false]);

  // As if the command that frees it was lost, and made to last: only the bound on the wait lets the retry through.
  await redis.client.set(marker!, 'late', 'EX', 600);
  await untilShared(database, pair);
  // That command also stores the outcome. If it got through, the retry would never meet the marker.
  await redis.client.del(marker!.replace(/:lock$/, ''));
  const [elapsedMs, retry] = await timed(() => call(pair[1]));
  assert.equal(fieldOf(retry), { ...first, replayed: true });
  await assertOnlyOrder(database, skuId, first.made.id);
  figure('Replay behind a marker that nobody frees', elapsedMs, 'ms', 1000);
});

test.run();
