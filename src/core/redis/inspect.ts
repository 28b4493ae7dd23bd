import type { Cluster, Redis } from 'ioredis';
import { connectRedis, type RedisTarget } from './connect.js';
import { Endpoint, type RedisKind } from './endpoint.js';

const WAIT_MS = 3000;

/** The commands that Breakwater needs. `eval` is left out, since the script that checks them proves it allowed. */
const COMMANDS = ['get', 'set', 'del', 'exists', 'incr', 'pexpire', 'pttl', 'mget'];

// From Redis 7 on, a script can ask what its user may do without doing it.
const DENIED = `local denied = {}
if not redis.acl_check_cmd then return denied end
for _, command in ipairs(ARGV) do
  local arguments = (command == 'set' or command == 'pexpire') and {KEYS[1], '1'} or {KEYS[1]}
  if not redis.acl_check_cmd(command, unpack(arguments)) then denied[#denied + 1] = command end
end
return denied`;

export interface RedisFacts {
  kind: RedisKind;
  /** The fields of `INFO`, for each primary. Empty where the user may not ask. */
  primaries: Record<string, string>[];
  /** Commands that Breakwater needs on its keys, and the user lacks. */
  denied: string[];
}

/** Connects as an instance would, and writes nothing. Rejects with Redis's own reason. */
export async function inspectRedis(target: RedisTarget, prefix: string): Promise<RedisFacts> {
  const given = connectRedis(target).on('error', () => undefined);
  let failure: string | undefined;
  const quiet = (): void => {};
  const warn = ({ reason }: { reason?: string }): void => void (failure = reason);
  const endpoint = new Endpoint(given, prefix, { info: quiet, error: quiet, warn });
  try {
    await endpoint.ready(AbortSignal.timeout(WAIT_MS));
    if (failure) throw new Error(failure);
    const { client, kind } = endpoint;
    const denied = (await client.eval(DENIED, 1, `${prefix}{probe}`, ...COMMANDS)) as string[];
    const nodes = client.isCluster ? (client as Cluster).nodes('master') : [client as Redis];
    return { kind, denied, primaries: await Promise.all(nodes.map(infoOf)) };
  } catch (error) {
    // A Cluster's client drops the reason why a handshake failed. One for a single node gives it.
    const [seed] = typeof target === 'object' && 'cluster' in target ? target.cluster : [];
    if (typeof seed === 'object')
      await inspectRedis({ ...(given as Cluster).options.redisOptions, ...seed }, prefix);
    throw error;
  } finally {
    endpoint.close();
    given.disconnect();
  }
}

async function infoOf(node: Redis): Promise<Record<string, string>> {
  const text = await node.info().catch((error: Error) => {
    if (error.message.startsWith('NOPERM')) return '';
    throw error;
  });
  return Object.fromEntries(Array.from(text.matchAll(/^(\w+):(.*)/gm), ([, name, value]) => [name!, value!]));
}
