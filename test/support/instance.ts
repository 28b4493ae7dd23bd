/** The real service, as a process of its own. */
import { spawnNode, type ChildOptions } from './child.js';
import { BIN, shared } from './environment.js';
import { httpClient } from './http.js';
import { parseMetrics } from './metrics.js';
import { JWT_SECRET } from './tokens.js';

export type Instance = Awaited<ReturnType<typeof startInstance>>;

interface InstanceOptions {
  nodeFlags?: string[];
  /** Another release's command; or `REAL_BIN`, for a hook that must see each module load. */
  bin?: string;
}

/**
 * Runs `breakwater serve` and resolves when it is ready. `env` needs `DATABASE_URL`. Instances on one
 * database share a prefix on the shared Redis; `REDIS_URL: undefined` runs one without Redis.
 */
export async function startInstance(
  env: NodeJS.ProcessEnv & { DATABASE_URL: string },
  { nodeFlags = [], bin = BIN }: InstanceOptions = {},
) {
  const settings = {
    PORT: '0',
    RATE_LIMIT: 'off',
    // Tests count loads.
    AUDIT_RATE: '0',
    // It takes seconds, and only the drills that time a start in a rush need it.
    WARM_UP_SECONDS: '0',
    JWT_SECRET,
    REDIS_URL: shared().redisUrl,
    REDIS_PREFIX: new URL(env.DATABASE_URL).pathname.slice(1),
    ...env,
  };
  const child = spawnNode([...nodeFlags, bin, 'serve'], { env: settings });
  const { url } = JSON.parse(await child.line(/"msg":"listening"/)) as { url: string };
  const client = httpClient(url);
  return {
    ...child,
    ...client,
    url,
    redisPrefix: settings.REDIS_PREFIX,
    metrics: async () => parseMetrics((await client.request('/metrics', { token: env.METRICS_TOKEN })).text),
  };
}

/** Runs any `breakwater` command to its end, with no settings but those given. */
export async function runCommand(args: string[], options?: ChildOptions) {
  const child = spawnNode([BIN, ...args], options);
  return { ...(await child.exited()), output: child.logs.join('\n') };
}
