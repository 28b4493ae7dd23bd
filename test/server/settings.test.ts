import { readFileSync, writeFileSync } from 'node:fs';
import * as assert from 'uvu/assert';
import { redisTarget } from '../../src/server/stores/redis-target.js';
import { readSettings, SETTING_NAMES } from '../../src/server/settings.js';
import { spawnNode } from '../support/child.js';
import { ROOT, tempFolder } from '../support/environment.js';
import { suite } from '../support/suite.js';

const test = suite('settings');

const target = (env: NodeJS.ProcessEnv) => JSON.parse(JSON.stringify(redisTarget(readSettings(env)) ?? null));

test('case and spaces do not matter, and blank means unset', () => {
  assert.equal(
    readSettings({
      PORT: ' 80 ',
      RATE_LIMIT: ' OFF',
      LOG_LEVEL: 'Warn ',
      TRUST_PROXY: 'Yes',
      CORS_ORIGINS: 'HTTPS://A.example:443/ , http://b.example:81,',
      HOST: ' ',
      REDIS_URL: '',
    }),
    {
      ...readSettings({}),
      PORT: 80,
      RATE_LIMIT: false,
      LOG_LEVEL: 'warn',
      TRUST_PROXY: 1,
      CORS_ORIGINS: ['https://a.example', 'http://b.example:81'],
    },
  );
});

test('a wrong setting is named in one line, without its value', () => {
  const wrong: NodeJS.ProcessEnv[] = [
    { PORT: '65536' },
    { PORT: '8e1' },
    { DATABASE_POOL_SIZE: '1' },
    { DATABASE_URL: 'mysql://app:hunter2@db/app' },
    { REDIS_URL: 'hunter2@cache:6379' },
    { REDIS_URL: 'redis://cache/hunter2' },
    { REDIS_URL: 'redis://' },
    { REDIS_URL: 'redis://cache', REDIS_CLUSTER_NODES: 'a:1' },
    { REDIS_SENTINELS: 'hunter2' },
    { REDIS_SENTINELS: 'a:26379' },
    { REDIS_CA_FILE: '/missing/hunter2', REDIS_URL: 'redis://cache' },
    { REDIS_PREFIX: '{hunter2}' },
    { JWT_SECRET: 'hunter2' },
    { JWKS_URL: 'hunter2' },
    { JWT_AUDIENCE: ' , ' },
    { METRICS_TOKEN: 'hunter2 hunter2' },
    { IDLE_TIMEOUT_SECONDS: '12' },
    { RATE_LIMIT: 'hunter2' },
    { TRUST_PROXY: 'hunter2' },
    { LOG_LEVEL: 'hunter2' },
    { CORS_ORIGINS: 'https://shop.example/hunter2' },
    { STALE_IF_ERROR_SECONDS: '-1' },
  ];
  for (const env of wrong) {
    const [name] = Object.keys(env);
    const isRight = ({ name: kind, message }: Error) =>
      kind === 'SetupError' && message.includes(name!) && !/\n|hunter2/.test(message);
    assert.throws(() => target(env), isRight, JSON.stringify(env));
  }
});

test('Redis is none, one server, sentinels or a cluster', () => {
  const REDIS_CA_FILE = `${tempFolder()}/ca.pem`;
  const ca = '-----BEGIN CERTIFICATE-----';
  writeFileSync(REDIS_CA_FILE, ca);

  assert.is(target({}), null);
  assert.equal(target({ REDIS_URL: 'REDISS://app:p%40ss@cache.example/2' }), {
    host: 'cache.example',
    port: 6379,
    db: 2,
    username: 'app',
    password: 'p@ss',
    tls: {},
  });
  assert.equal(
    target({ REDIS_CLUSTER_NODES: 'a:7000, [::1]:7001', REDIS_PASSWORD: 'data', REDIS_TLS: 'on' }),
    {
      cluster: [
        { host: 'a', port: 7000 },
        { host: '::1', port: 7001 },
      ],
      options: { password: 'data', tls: {} },
    },
  );
  assert.equal(
    target({
      REDIS_SENTINELS: 'a:26379',
      REDIS_SENTINEL_NAME: 'main',
      REDIS_SENTINEL_PASSWORD: 'watch',
      REDIS_CA_FILE,
    }),
    {
      sentinels: [{ host: 'a', port: 26379 }],
      name: 'main',
      sentinelPassword: 'watch',
      tls: { ca },
      sentinelTLS: { ca },
      enableTLSForSentinelMode: true,
    },
  );
});

test('the docs list every setting, with its default if that is a number', () => {
  const rows = readFileSync(`${ROOT}/docs/settings.md`, 'utf8')
    .split('\n')
    .map((line) => line.split('|'));
  const defaults = readSettings({});
  for (const name of SETTING_NAMES) {
    const row = rows.find((cells) => cells[1]?.includes(`\`${name}\``));
    assert.ok(row, name);
    if (typeof defaults[name] === 'number' && name !== 'TRUST_PROXY')
      assert.is(row[2]!.trim(), `\`${defaults[name]}\``);
  }
});

test("the defaults for streams follow the heap's limit", async () => {
  const script = `const { byHeap } = await import('${ROOT}/dist/server/heap.js'); console.log(byHeap(3000, 16000))`;
  for (const [flags, env, expected] of [
    [['--max-old-space-size=256'], {}, '3000'],
    [[], { NODE_OPTIONS: '--max_old_space_size=320' }, '9500'],
    [['--max-old-space-size=384'], { NODE_OPTIONS: '--max-old-space-size=200' }, '16000'],
  ]) {
    assert.is(
      await spawnNode([...flags, '--input-type=module', '-e', script], { env }).line(/^\d+$/),
      expected,
    );
  }
});

test.run();
