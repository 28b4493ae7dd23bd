/**
 * At full length: The primary under three Sentinels, or one of a Cluster's three, is hung or killed. Failure timeouts
 * are 700 ms.
 *
 * What must hold: Every count and replay is right, through the promoted replica.
 */
import { createDatabase, FULL_DRILLS, suite } from '../support/index.js';
import { redisCluster, redisWithSentinels } from '../support/redis-groups.js';
import { figure, sized, timed } from './kit/figures.js';
import { startPair, startTraffic, untilShared } from './kit/redis-checks.js';

const test = suite('Redis fails over');

const sentinel = () => redisWithSentinels(sized(1, 3));
const drills = [
  { name: 'Sentinel, primary hung', start: sentinel, fault: 'pause', inShortForm: true },
  { name: 'Sentinel, primary killed', start: sentinel, fault: 'kill' },
  { name: 'Cluster, a primary hung', start: redisCluster, fault: 'pause' },
  { name: 'Cluster, a primary killed', start: redisCluster, fault: 'kill', inShortForm: true },
] as const;

for (const { name, start, fault } of drills.filter((drill) => FULL_DRILLS || 'inShortForm' in drill)) {
  test(`${name}: every answer is right, and the promoted replica is used`, async () => {
    const [database, redis] = await Promise.all([createDatabase(), start()]);
    const pair = await startPair(database, redis.env);
    await untilShared(database, pair);
    const traffic = await startTraffic(database, pair);

    await redis.primary[fault]();
    const [recoveryMs] = await timed(() => redis.promoted().then(() => untilShared(database, pair)));
    await traffic.run();

    await traffic.stop(name);
    figure(`${name}: from the fault until Redis is used again`, recoveryMs, 'ms');
  });
}

test.run();
