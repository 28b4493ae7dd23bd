import { unescape } from 'node:querystring';
import { z } from 'zod';
import { SetupError } from '../core/index.js';
import { byHeap } from './heap.js';
import { refuseQuotes } from './quotes.js';

// No message here repeats the value: a secret that was put in the wrong variable is still a secret.
const text = z.string().trim();
const word = text.toLowerCase();
const list = text.transform((value) => value.split(/[\s,]+/).filter(Boolean));

const whole = (min: number, max = 1_000_000_000): z.ZodType<number, string> =>
  text
    .refine(
      (value) => /^\d+$/.test(value) && Number(value) >= min && Number(value) <= max,
      `must be a whole number from ${min} to ${max}`,
    )
    .transform(Number);

const share = text
  .refine((value) => Number(value) >= 0 && Number(value) <= 1, 'must be a number from 0 to 1, such as 0.01')
  .transform(Number);

const flag = word.pipe(z.stringbool('must be on or off'));

const url = (...schemes: string[]): z.ZodType<string, string> =>
  text
    .refine(
      (value) => URL.canParse(value) && schemes.some((scheme) => value.toLowerCase().startsWith(scheme)),
      `must be a URL that starts with ${schemes.join(' or ')}, with any special characters percent-encoded`,
    )
    .transform((value) => new URL(value).href);

const isOrigin = (value: string): boolean => /^https?:\/\/[^/?#@*]+\/?$/i.test(value) && URL.canParse(value);
const origins = list
  .refine(
    (values) => values.every((value) => value === '*' || isOrigin(value)),
    'must be origins such as https://shop.example, separated by commas, or *',
  )
  .transform((values) => values.map((value) => (value === '*' ? value : new URL(value).origin)));

const isNode = (value: string): boolean => /^[^/@?#]+:\d+$/.test(value) && URL.canParse(`tcp://${value}`);
const nodes = list
  .refine((values) => values.length > 0 && values.every(isNode), 'must be host:port, separated by commas')
  .transform((values) => values.map((value) => hostAndPort(new URL(`tcp://${value}`))));

export const hostAndPort = ({ hostname, port }: URL): { host: string; port: number } => ({
  host: hostname.replace(/^\[|\]$/g, ''),
  port: Number(port),
});

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

const schema = z.object({
  HOST: text.default('127.0.0.1'),
  PORT: whole(0, 65_535).default(4000),
  LOG_LEVEL: word.pipe(z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(', ')}`)).default('info'),
  CORS_ORIGINS: origins.default([]),
  TRUST_PROXY: z
    .union([whole(0, 10), flag.transform(Number)], 'must be on, off or the number of proxies, up to 10')
    .default(0),
  WARM_UP_SECONDS: whole(0, 60).default(3),
  SHUTDOWN_DELAY_SECONDS: whole(0, 600).default(0),
  SHUTDOWN_TIMEOUT_SECONDS: whole(1, 600).default(10),
  // A subscription is pinged every 12 s, and must not count as idle in between.
  IDLE_TIMEOUT_SECONDS: whole(15, 86_400).default(90),
  METRICS_TOKEN: text.regex(/^[!-~]+$/, 'must be ASCII without spaces, as it is sent in a header').optional(),
  OTEL_EXPORTER_OTLP_ENDPOINT: url('https://', 'http://').optional(),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: url('https://', 'http://').optional(),
  // OpenTelemetry specifies a warning for a value that is not known, where ours would stop the start.
  OTEL_SDK_DISABLED: word.default('false'),
  OTEL_TRACES_EXPORTER: word.pipe(list).optional(),

  // `openDatabase` checks the rest of it.
  DATABASE_URL: text.regex(/^postgres(ql)?:\/\//i, 'must start with postgres:// or postgresql://').optional(),
  DATABASE_PASSWORD_FILE: text.optional(),
  DATABASE_POOL_SIZE: whole(2, 1000).default(10),

  REDIS_URL: url('redis://', 'rediss://').optional(),
  REDIS_PREFIX: text
    .regex(/^[^{}]+$/, 'must not contain { or }, which Redis Cluster reads as a hash tag')
    .default('breakwater:'),
  REDIS_SENTINELS: nodes.optional(),
  REDIS_SENTINEL_NAME: text.optional(),
  REDIS_SENTINEL_PASSWORD: z.string().optional(),
  REDIS_CLUSTER_NODES: nodes.optional(),
  REDIS_USERNAME: text.optional(),
  REDIS_PASSWORD: z.string().optional(),
  REDIS_TLS: flag.default(false),
  REDIS_CA_FILE: text.optional(),

  JWT_SECRET: z
    .string()
    .refine((value) => Buffer.byteLength(value) >= 32, 'must be at least 32 bytes long')
    .optional(),
  JWKS_URL: url('https://', 'http://').optional(),
  JWT_ISSUER: text.optional(),
  JWT_AUDIENCE: text.regex(/[^\s,]/, 'must be audiences, separated by commas').optional(),
  // There is no default here, because only a claim that was named explicitly may hold its roles as one string.
  JWT_ROLES_CLAIM: text.optional(),
  JWT_ADMIN_ROLE: text.default('admin'),
  JWT_PAYMENTS_ROLE: text.default('payments'),
  JWT_ALLOW_GUESTS: flag.default(false),
  JWT_CLOCK_TOLERANCE_SECONDS: whole(0, 300).default(5),
  OIDC_CLIENT_ID: text.optional(),
  OIDC_SCOPE: list.transform((scopes) => scopes.join(' ')).default('openid profile email'),
  SALE_PAGE: flag.default(false),

  STALE_IF_ERROR_SECONDS: whole(0).default(300),
  CDN_MAX_AGE_SECONDS: whole(0, 3600).default(0),
  AUDIT_RATE: share.default(0.001),
  MEMORY_CACHE_ENTRIES: whole(1, 10_000_000).default(10_000),
  MEMORY_CACHE_MB: whole(1, 65_536).default(32),
  RESPONSE_CACHE_MB: whole(1, 65_536).default(32),
  PRIVATE_RESPONSE_CACHE_MB: whole(1, 65_536).default(byHeap(4, 32)),

  RATE_LIMIT: flag.default(true),
  RATE_LIMIT_WINDOW_SECONDS: whole(1, 3600).default(10),
  RATE_LIMIT_PER_USER: whole(1).default(2000),
  RATE_LIMIT_PER_ADDRESS: whole(1).default(200_000),
  OPERATION_TIMEOUT_SECONDS: whole(1, 3600).default(30),
  MAX_CONNECTIONS: whole(1).default(byHeap(20_000, 40_000)),
  MAX_RUNNING_OPERATIONS: whole(1).default(2500),
  MAX_WAITING_REQUESTS: whole(1).default(8000),
  MAX_SUBSCRIPTIONS: whole(0).default(byHeap(3000, 16_000)),
  MAX_SUBSCRIPTIONS_PER_USER: whole(0).default(100),
  MAX_SUBSCRIPTIONS_PER_ADDRESS: whole(0).default(byHeap(2500, 15_000)),
});

export type Settings = z.infer<typeof schema>;

export const SETTING_NAMES = schema.keyof().options;

/** Checks `names`, or every setting; the others get their defaults. A blank variable counts as unset. */
export function readSettings(env: NodeJS.ProcessEnv, names: (keyof Settings)[] = SETTING_NAMES): Settings {
  // A command that wants only the database needs its password too.
  const wanted = names.includes('DATABASE_URL') ? [...names, 'DATABASE_PASSWORD_FILE', 'PGPASSWORD'] : names;
  for (const name of wanted) refuseQuotes(name, env[name]);
  const given = wanted.filter((name) => env[name]?.trim()).map((name) => [name, env[name]]);
  const { data, error } = schema.safeParse(Object.fromEntries(given));
  if (data) return data;
  const [issue] = error.issues;
  throw new SetupError(`${String(issue?.path[0])} ${issue?.message}.`);
}

/** The passwords and keys among the settings, as they might appear in an error's text. */
export function secretsOf(settings: Settings): string[] {
  const { DATABASE_URL, REDIS_URL, JWKS_URL } = settings;
  const collectors = [settings.OTEL_EXPORTER_OTLP_ENDPOINT, settings.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT];
  const inUrls = [DATABASE_URL, REDIS_URL, JWKS_URL, ...collectors].map(
    (value = '') => /:\/\/[^:/]*:([^/]+)@/.exec(value)?.[1],
  );
  const { JWT_SECRET, METRICS_TOKEN, REDIS_PASSWORD, REDIS_SENTINEL_PASSWORD } = settings;
  return [JWT_SECRET, METRICS_TOKEN, REDIS_PASSWORD, REDIS_SENTINEL_PASSWORD, ...inUrls].flatMap((secret) =>
    secret ? [secret, unescape(secret)] : [],
  );
}
