/** Real Sentinel and Cluster set-ups on loopback, with failure timeouts short enough for a test. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, LOOPBACK } from '../../src/cli/services/ports.js';
import { startServer } from '../../src/cli/services/server.js';
import { onCleanup } from './cleanup.js';
import { shared, tempFolder } from './environment.js';
import { eventually } from './eventually.js';
import { signal } from './processes.js';
import { redisClient } from './redis.js';

const PASSWORD = 'for-tests-only';
const FAILURE_TIMEOUT_MS = 700;
const SHARDS = [
  [0, 5460],
  [5461, 10_922],
  [10_923, 16_383],
];
const DATA_NODE = [`masterauth ${PASSWORD}`, 'save ""', 'repl-diskless-sync-delay 0'];

type Member = Awaited<ReturnType<typeof startMember>>;

async function startMember(lines: string[], ...flags: string[]) {
  const folder = tempFolder('redis');
  const config = [`bind ${LOOPBACK}`, `requirepass ${PASSWORD}`, ...lines];
  writeFileSync(join(folder, 'redis.conf'), config.join('\n'));
  const server = await startServer(
    { name: 'Redis', ready: /ready to accept|\+monitor/i, stopSignal: 'SIGTERM', crashSignal: 'SIGKILL' },
    {
      program: shared().redisProgram,
      folder,
      args: (port) => ['./redis.conf', '--port', String(port), ...flags],
    },
  );
  onCleanup(server.crash);
  const client = redisClient(`redis://:${PASSWORD}@${LOOPBACK}:${server.port}`);
  return {
    port: server.port,
    /** The reply as text, with any lists joined by commas. */
    ask: async (command: string, ...args: (string | number)[]) => String(await client.call(command, ...args)),
    pause: () => signal(server.pid, 'SIGSTOP'),
    kill: () => (client.disconnect(), server.crash()),
  };
}

const addresses = (members: Member[]) => members.map(({ port }) => `${LOOPBACK}:${port}`).join();

const says = (member: Member, command: string, pattern: RegExp) =>
  eventually(async () => pattern.test(await member.ask(...(command.split(' ') as [string]))), {
    timeoutMs: 60_000,
  });

const inSync = (replica: Member) => says(replica, 'info replication', /master_link_status:up/);
const promotionOf = (replica: Member) => () => says(replica, 'role', /^master/);

/** A primary, its replica, and Sentinels. `env` points an instance at them. */
export async function redisWithSentinels(count: number) {
  const primary = await startMember(DATA_NODE);
  const replica = await startMember([...DATA_NODE, `replicaof ${LOOPBACK} ${primary.port}`]);
  await inSync(replica);
  const watch = [
    `sentinel monitor main ${LOOPBACK} ${primary.port} ${Math.floor(count / 2) + 1}`,
    `sentinel auth-pass main ${PASSWORD}`,
    `sentinel down-after-milliseconds main ${FAILURE_TIMEOUT_MS}`,
    'sentinel failover-timeout main 3000',
  ];
  const sentinels = await Promise.all(Array.from({ length: count }, () => startMember(watch, '--sentinel')));
  for (const sentinel of sentinels) {
    await says(sentinel, 'info sentinel', new RegExp(`slaves=1,sentinels=${count}`));
  }
  const env = {
    REDIS_URL: undefined,
    REDIS_SENTINELS: addresses(sentinels),
    REDIS_SENTINEL_NAME: 'main',
    REDIS_SENTINEL_PASSWORD: PASSWORD,
    REDIS_PASSWORD: PASSWORD,
  };
  return { env, primary, promoted: promotionOf(replica) };
}

/** Three primaries, and a replica of the first, which is `primary`. Needs Redis 7. */
export async function redisCluster() {
  const startNode = async () => {
    const busPort = await freePort();
    const lines = [
      'cluster-enabled yes',
      `cluster-port ${busPort}`,
      `cluster-node-timeout ${FAILURE_TIMEOUT_MS}`,
      'cluster-replica-validity-factor 0',
    ];
    return { ...(await startMember([...DATA_NODE, ...lines])), busPort };
  };
  const nodes = await Promise.all([startNode(), startNode(), startNode(), startNode()]);
  const [primary, , , replica] = nodes;
  for (const [index, node] of nodes.entries()) {
    await node.ask('cluster', 'set-config-epoch', index + 1);
    if (node !== replica) await node.ask('cluster', 'addslotsrange', ...SHARDS[index]!);
    for (const met of nodes.slice(0, index))
      await node.ask('cluster', 'meet', LOOPBACK, met.port, met.busPort);
  }
  const primaryId = await primary.ask('cluster', 'myid');
  await eventually(() => replica.ask('cluster', 'replicate', primaryId));
  await inSync(replica);
  for (const node of nodes) {
    await says(node, 'cluster info', /cluster_state:ok/);
    await says(node, 'cluster nodes', /slave/);
  }
  const env = { REDIS_URL: undefined, REDIS_CLUSTER_NODES: addresses(nodes), REDIS_PASSWORD: PASSWORD };
  return { env, primary, promoted: promotionOf(replica) };
}
