/**
 * At full length: TLS with a password. Valkey. An event loop that is blocked for 250 ms at a time.
 *
 * What must hold: Every count and replay is right. No call to a sound Redis is given up.
 */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { freePort, startRedis } from '../../src/cli/services/index.js';
import { createDatabase, dedicatedRedis, onCleanup, redisClient, requireTool } from '../support/index.js';
import { startInstance, suite, tempFolder } from '../support/index.js';
import { fieldOf, NO_CACHE, readProduct, times } from './kit/calls.js';
import { addProducts } from './kit/data.js';
import { count, sized } from './kit/figures.js';
import { startLoops } from './kit/loops.js';
import { breakerIs, startPair, startTraffic, untilShared } from './kit/redis-checks.js';

const test = suite('Redis in other forms');

async function servesThrough(name: string, env: NodeJS.ProcessEnv) {
  const database = await createDatabase();
  const pair = await startPair(database, env);
  await untilShared(database, pair);
  const traffic = await startTraffic(database, pair);
  await traffic.run();
  await traffic.stop(name);
}

test('Redis with a password and TLS', async () => {
  const folder = tempFolder('tls');
  const [key, certificate] = [join(folder, 'key.pem'), join(folder, 'certificate.pem')];
  const request = `req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=drill -addext subjectAltName=IP:127.0.0.1`;
  execFileSync(requireTool('openssl'), [...request.split(' '), '-keyout', key, '-out', certificate], {
    stdio: 'pipe',
  });
  const port = await freePort();
  const redis = await dedicatedRedis({
    'tls-port': port,
    'tls-key-file': key,
    'tls-cert-file': certificate,
    'tls-auth-clients': 'no',
  });
  const url = `rediss://:${new URL(redis.url).password}@127.0.0.1:${port}`;
  await servesThrough('Redis with TLS', { REDIS_URL: url, REDIS_CA_FILE: certificate });
});

test('Valkey', async () => {
  const program = process.env.VALKEY_SERVER ?? requireTool('valkey-server');
  const valkey = await startRedis({ program, folder: tempFolder('valkey') });
  onCleanup(valkey.crash);
  await servesThrough('Valkey', { REDIS_URL: valkey.url });
  assert.match(await redisClient(valkey.url).info('commandstats'), /cmdstat_eval:.*failed_calls=0/);
});

test('a busy event loop is not mistaken for a dead Redis', async () => {
  const database = await createDatabase();
  const ids = await addProducts(database, 200);
  const instance = await startInstance(
    { DATABASE_URL: database.url, MEMORY_CACHE_ENTRIES: '1' },
    { nodeFlags: ['--import', new URL('kit/stall.js', import.meta.url).href] },
  );
  await breakerIs('closed', 'redis', instance);
  let next = 0;
  const read = async () =>
    assert.is(fieldOf(await readProduct(instance, ids[next++ % ids.length]!, NO_CACHE)).name, 'Mug');
  const loops = startLoops(times(20, () => read));
  await loops.more(ids.length);

  const before = await instance.metrics();
  process.kill(instance.pid, 'SIGUSR2');
  await loops.until(() => instance.logs.filter((line) => line === 'stalled').length >= sized(8, 30));
  await loops.stop();

  const after = await instance.metrics();
  const grown = (name: string, labels = {}) => after.value(name, labels) - before.value(name, labels);
  assert.ok(grown('breakwater_loads_total', { layer: 'redis' }) > 0);
  count(
    'Event loop blocked 250 ms at a time: Redis calls given up',
    grown('breakwater_redis_errors_total'),
    0,
  );
});

test.run();
