// Checks a deployment with its real settings. Every check only reads.
import { isLocal } from '../../core/index.js';
import { isPrivate } from '../pages/guard.js';
import { configureFeatures } from '../features/configure.js';
import type { Feature } from '../features/feature.js';
import { tracingVariables } from '../observe/tracing-variables.js';
import { readSettings, SETTING_NAMES, type Settings } from '../settings.js';
import { fail, type Finding, ok, quiet, runChecks, type Verdict, warn } from './finding.js';
import { examinePostgres } from './postgres.js';
import { examineRedis } from './redis.js';
import { examineTokens } from './tokens.js';

const OLDEST_NODE = 20;
const SHORTEST_METRICS_TOKEN = 16;

export interface Examination {
  features: readonly Feature[];
  env: NodeJS.ProcessEnv;
  /** How many instances share the database. */
  instances: number;
  token?: string;
}

export async function examine({ features, env, instances, token }: Examination): Promise<Finding[]> {
  // Settings are read one at a time, so that each wrong one is named and the other parts are still checked.
  const wrong = new Map<string, Verdict>();
  for (const name of SETTING_NAMES) {
    try {
      readSettings(env, [name]);
    } catch (error) {
      wrong.set(name, fail((error as Error).message));
    }
  }
  const settings = readSettings(
    env,
    SETTING_NAMES.filter((name) => !wrong.has(name)),
  );
  const unlessWrong = (topic: string, names: RegExp, part: () => Promise<Finding[]>): Promise<Finding[]> =>
    [...wrong.keys()].some((name) => names.test(name))
      ? runChecks(settings, { [topic]: () => warn('Not checked until the settings above are right.') })
      : part();

  return [
    ...(await runChecks(settings, {
      Node: () =>
        parseInt(process.versions.node) >= OLDEST_NODE
          ? ok(`Version ${process.versions.node}.`)
          : fail(`Version ${process.versions.node} is too old. Use ${OLDEST_NODE} or later.`),
      Settings: () => [...wrong.values(), ...exposure(settings)],
      Tracing() {
        const ignored: Verdict[] = [];
        tracingVariables(settings, env, {
          ...quiet,
          warn: (_details, message) => ignored.push(warn(message)),
        });
        return ignored;
      },
      Features() {
        configureFeatures(features, env);
        return [];
      },
    })),
    ...(await unlessWrong('Postgres', /^DATABASE_/, () => examinePostgres(settings, features, instances))),
    ...(await unlessWrong('Redis', /^REDIS_/, () => examineRedis(settings))),
    ...(await unlessWrong('Tokens', /^JW/, () => examineTokens(settings, token))),
  ];
}

function exposure(settings: Settings): Verdict[] {
  const { HOST, METRICS_TOKEN, TRUST_PROXY, RATE_LIMIT } = settings;
  const verdicts: Verdict[] = [];
  if (!RATE_LIMIT) verdicts.push(warn('RATE_LIMIT is off, which is for load tests. Unset it before a sale.'));
  if (METRICS_TOKEN && METRICS_TOKEN.length < SHORTEST_METRICS_TOKEN)
    verdicts.push(warn('METRICS_TOKEN is short enough to guess. Make one with: openssl rand -hex 32'));
  if (!METRICS_TOKEN && !isPrivate(settings))
    verdicts.push(warn('/metrics is not served, so no alert can fire. Set METRICS_TOKEN.'));
  if (!TRUST_PROXY && !isLocal(HOST))
    verdicts.push(
      warn('Behind a proxy, all who are signed out share one limit. If there is one, set TRUST_PROXY.'),
    );
  return verdicts;
}
