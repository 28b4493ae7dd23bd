import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import type { Plugin } from 'graphql-yoga';
import { connectRedis, type Logger, SetupError } from '../core/index.js';
import { createTokens } from './auth/tokens.js';
import { combineFeatures } from './features/combine.js';
import { configureFeatures } from './features/configure.js';
import type { Feature, Instance } from './features/feature.js';
import { WARM_FILTERS } from './features/node.js';
import { createInstance, type HostOptions } from './instance.js';
import { listen } from './listen.js';
import { createLogger, keepOutOf } from './observe/log.js';
import { tracingVariables } from './observe/tracing-variables.js';
import type { Development } from './pages/development.js';
import { createRouter } from './routes.js';
import { readSettings, type Settings } from './settings.js';
import { connectDatabase } from './stores/database.js';
import { applyMigrations } from './migrations/migrate.js';
import { redisTarget } from './stores/redis-target.js';
import { warmUpWrites } from './warm-up-writes.js';

const WARM_UP_WAIT_MS = 1000;
const CLOSE_WAIT_MS = 2000;
const OPTIONS = [
  'features',
  'plugins',
  'finishedResponses',
  'partition',
  'prepare',
  'isRefusal',
  'transactionContext',
  'env',
  'settings',
  'logger',
  'development',
];

export interface ServerOptions extends HostOptions {
  features: readonly Feature[];
  /** Yoga plugins. With any of them, each request that is admitted goes to a real Yoga. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each has a context type of its own
  plugins?: readonly Plugin<any, any, any>[];
  /**
   * True says that no plugin checks access, and is the default for the features' own `finishedResponses`. False
   * keeps no answer. Without it, answers are kept for the features that declare it, unless there are plugins.
   */
  finishedResponses?: boolean;
  /** Where settings are read from, the features' own too. Default: `process.env`. */
  env?: NodeJS.ProcessEnv;
  /** The server's own. Default: from `env`. */
  settings?: Settings;
  /** Default: JSON lines on stdout. */
  logger?: Logger;
  /** For `breakwater dev`. */
  development?: Development;
}

export interface RunningServer {
  url: string;
  /** Answers the requests in flight, and then closes every connection. */
  stop(): Promise<void>;
}

const atMost = (timeoutMs: number, work: Promise<unknown>): Promise<unknown> =>
  Promise.race([work, sleep(timeoutMs, undefined, { ref: false })]);

const keptByDefault = (feature: Feature): Feature => ({
  ...feature,
  finishedResponses: feature.finishedResponses ?? true,
});

/** Migrates, polls, warms up and listens. If it rejects, it has left nothing running. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { features, plugins = [], env = process.env, settings = readSettings(env), development } = options;
  // In JavaScript, a misspelt `plugins` would drop an access check without a word.
  const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (unknown)
    throw new SetupError(`startServer has no option "${unknown}". It takes ${OPTIONS.join(', ')}.`);
  const declared = options.finishedResponses ? features.map(keptByDefault) : features;
  const api = combineFeatures(declared);
  const { logger = createLogger(settings) } = options;
  const configured = configureFeatures(features, env);
  keepOutOf(logger, configured.secrets);
  const { partition, prepare, isRefusal, transactionContext } = options;
  // A kept answer skips the plugins, and any of them may be checking access.
  const finishedResponses =
    (options.finishedResponses ?? plugins.length === 0) &&
    declared.some((feature) => feature.finishedResponses);
  if (settings.CDN_MAX_AGE_SECONDS > 0 && !finishedResponses)
    throw new SetupError('CDN_MAX_AGE_SECONDS lets a CDN keep answers, so it needs finishedResponses: true.');
  // After a burst of misses, whose requests live long, V8 would allocate every later request as long-lived
  // too. That tripled the time that cached reads spent collecting garbage.
  setFlagsFromString('--no-allocation-site-pretenuring');

  const tokens = createTokens(settings, logger);
  const target = redisTarget(settings);
  // It connects while the migrations run, and nothing waits for it. The library reports its outages.
  const redis = target ? connectRedis(target) : undefined;
  redis?.on('error', () => undefined);

  const stopping = new AbortController();
  const opened: (() => Promise<unknown>)[] = [];
  async function close(): Promise<void> {
    const closing = async (): Promise<void> => {
      while (opened.length > 0)
        await opened.pop()!().catch((err: unknown) => logger.warn({ err }, 'could not close'));
    };
    // A hung Postgres must not hold up the exit.
    await atMost(CLOSE_WAIT_MS, closing());
    redis?.disconnect();
    stopping.abort();
  }

  try {
    const variables = tracingVariables(settings, env, logger);
    const tracing = variables && (await import('./observe/tracing.js')).startTracing(variables, logger);
    if (tracing) opened.push(tracing.stop);
    const orm = await connectDatabase(settings, features, (fresh) =>
      applyMigrations(fresh, { logger, features, stopped: stopping.signal }),
    );
    opened.push(() => orm.close(true));
    if (development) for (const feature of features) await feature.addSampleData?.(orm);
    const whenListening: ((url: string) => void)[] = [];
    const given = { settings, logger, tokens, development, stopped: stopping.signal, orm, redis };
    const instance = createInstance({
      ...given,
      api,
      tracing,
      host: { partition, prepare, isRefusal, transactionContext },
      onListening: (listener) => void whenListening.push(listener),
      onStop: (work) => void opened.push(work),
      featureMetrics: configured.metrics,
      plugins,
      finishedResponses,
    });
    opened.push(instance.breakwater.stop, instance.frontEnd.dispose);
    instance.onMutationError((failure) => instance.traffic.countMutationFailure(failure));
    const router = createRouter(instance, features);
    // Before the instance follows the log, so that the two never hold a connection for that at once.
    if (!development) await warmUpWrites({ features, settings, logger, orm, redis });
    await instance.breakwater.start();
    await configured.start(instance);
    for (const [name, job] of Object.entries(configured.jobs))
      instance.breakwater.every(name, job.everyMs, (signal) => job.run(instance, signal), {
        lease: job.lease,
      });
    await atMost(WARM_UP_WAIT_MS, Promise.all([warmUp(instance, features), tokens.ready]));
    const { url, drain } = await listen(instance, router);
    for (const listener of whenListening) listener(url);
    let stopped: Promise<void> | undefined;
    return { url, stop: () => (stopped ??= drain().finally(close)) };
  } catch (error) {
    await close();
    throw error;
  }
}

async function warmUp({ warm }: Instance, features: readonly Feature[]): Promise<void> {
  await Promise.all(features.flatMap((feature) => feature.warmUp ?? []).map((query) => warm(query)));
  // The filters are warmed last. Each statement of the other warm-ups would otherwise wait for a chunk of their
  // scans.
  if (features.some(({ nodes }) => nodes)) await warm(WARM_FILTERS);
}
