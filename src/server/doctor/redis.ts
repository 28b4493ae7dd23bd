import type { RedisOptions } from 'ioredis';
import { inspectRedis, isLocal, type RedisFacts, type RedisTarget } from '../../core/index.js';
import type { Settings } from '../settings.js';
import { redisTarget } from '../stores/redis-target.js';
import { fail, type Finding, ok, reasonOf, runChecks, type Verdict, warn } from './finding.js';

const OLDEST_VERSION = '6.2';
const KINDS = { single: 'One server.', sharded: 'Shards behind a proxy.', cluster: 'A Cluster.' };

export const examineRedis = (settings: Settings): Promise<Finding[]> =>
  runChecks(settings, {
    async Redis() {
      const target = redisTarget(settings);
      if (!target) return ok('None. Each instance loads, and counts @rateLimit, by itself.');
      let facts: RedisFacts;
      try {
        facts = await inspectRedis(target, settings.REDIS_PREFIX);
      } catch (error) {
        const reason = (error as Error).name === 'AbortError' ? 'No answer.' : reasonOf(error, settings);
        return fail(`It cannot be used: ${reason} Check its address, TLS and user against docs/redis.md.`);
      }
      const { kind, denied, primaries } = facts;
      const verdicts = [
        ok(settings.REDIS_SENTINELS ? 'A primary under sentinels.' : KINDS[kind]),
        denied.length === 0
          ? ok('Scripts run, on keys under REDIS_PREFIX.')
          : fail(`The user may not run ${denied.join(', ')}. Grant what docs/redis.md lists.`),
        ...judgeAccess(target),
        ...primaries.flatMap(judgeServer),
      ];
      // Shards mostly give the same verdicts, so each is reported once.
      return [...new Map(verdicts.map((verdict) => [verdict.message, verdict])).values()];
    },
  });

export function judgeAccess(target: RedisTarget): Verdict[] {
  const { cluster, options = target as RedisOptions } = target as {
    cluster?: RedisOptions[];
    options?: RedisOptions;
  };
  if ((cluster ?? options.sentinels ?? [options]).every(({ host = '' }) => isLocal(host))) return [];
  const verdicts = [
    options.tls ? ok('TLS.') : warn('No TLS. Use rediss:// or REDIS_TLS, unless the network is your own.'),
  ];
  if (!options.password)
    verdicts.push(
      warn(
        'No password, and whoever can write to it can forge an answer. Set one, unless only instances reach it.',
      ),
    );
  return verdicts;
}

function judgeServer(info: Record<string, string>): Verdict[] {
  const { valkey_version: version = info.redis_version, maxmemory_policy: policy, maxmemory, role } = info;
  const verdicts: Verdict[] = [];
  if (version && version.localeCompare(OLDEST_VERSION, 'en', { numeric: true }) < 0)
    verdicts.push(fail(`Version ${version} is too old. Use ${OLDEST_VERSION} or later.`));
  else if (version) verdicts.push(ok(`Version ${version}.`));
  if (role === 'slave') verdicts.push(fail('It is a replica, which takes no writes. Name the primary.'));
  const advice = 'Set maxmemory, and maxmemory-policy to allkeys-lru or volatile-lru.';
  if (!policy) verdicts.push(warn(`INFO does not show the eviction policy. ${advice}`));
  else if (policy === 'noeviction')
    verdicts.push(warn(`With noeviction, a full Redis keeps nothing more. ${advice}`));
  else if (maxmemory === '0') verdicts.push(warn(`Its memory has no limit. ${advice}`));
  else verdicts.push(ok(`It evicts by ${policy}.`));
  return verdicts;
}
