import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import * as assert from 'uvu/assert';
import { sales } from '../../src/sales/index.js';
import { examine } from '../../src/server/doctor/index.js';
import { judgeTls } from '../../src/server/doctor/postgres.js';
import { judgeAccess } from '../../src/server/doctor/redis.js';
import { provider } from '../server/identity.js';
import {
  createDatabase,
  dedicatedPostgres,
  dedicatedRedis,
  eventually,
  JWT_SECRET,
  onCleanup,
  redisClient,
  runCommand,
  suite,
  tempFolder,
  tokenFor,
} from '../support/index.js';
import { documentedGrants } from '../support/roles.js';

const test = suite('doctor');

/** The findings whose topic matches, one a line. */
async function doctor(env: NodeJS.ProcessEnv, topics = /./, options = {}) {
  const findings = await examine({ features: sales, env, instances: 1, ...options });
  return findings
    .filter(({ topic }) => topics.test(topic))
    .map(({ level, topic, message }) => `${level} ${topic}: ${message}`)
    .join('\n');
}

/** A database, and the settings of an instance with the documented privileges on it. */
async function deployment(options?: { empty: boolean }) {
  const db = await createDatabase(options);
  const role = `app_${randomUUID().slice(0, 8)}`;
  await db.query(`create role ${role} login password 'hunter2'; ${documentedGrants(role)}`);
  onCleanup(() => db.query(`drop owned by ${role}; drop role ${role}`));
  const url = Object.assign(new URL(db.url), { username: role, password: 'hunter2' });
  return { db, role, env: { DATABASE_URL: url.href, JWT_SECRET } };
}

test('a sound deployment passes, and nothing is written to Postgres or Redis', async () => {
  const { db, env } = await deployment();
  const redis = await dedicatedRedis({ maxmemory: '10mb', 'maxmemory-policy': 'allkeys-lru' });
  const url = Object.assign(new URL(env.DATABASE_URL), { password: '' });
  const DATABASE_PASSWORD_FILE = `${tempFolder()}/password`;
  writeFileSync(DATABASE_PASSWORD_FILE, 'hunter2\n');
  const settings = { ...env, DATABASE_URL: url.href, DATABASE_PASSWORD_FILE, REDIS_URL: redis.url };
  const written = () =>
    db.query(
      'select (select count(*) from change_log) as log, (select json_agg(xmin::text) from change_log_epoch) as epoch',
    );
  const before = await written();

  const token = await tokenFor('till', ['payments']);
  const { code, output } = await runCommand(['doctor', '--token', `Bearer ${token}`], { env: settings });
  assert.is(code, 0, output);
  assert.match(output, 'It is a payment service: "till"');
  assert.match(output, /One instance needs 11 connections[^]*triggers[^]*allkeys-lru[^]*Unsafe or broken: 0/);
  for (const secret of ['hunter2', JWT_SECRET, token]) assert.not.match(output, secret);
  assert.equal(await written(), before);
  assert.match(await redisClient(redis.url).info('persistence'), 'rdb_changes_since_last_save:0');
  assert.is((await runCommand(['check'], { env: settings })).code, 0);
});

test('it goes on after a failure, names every wrong setting, and exits with 1', async () => {
  const { env } = await deployment();
  const { code, output } = await runCommand(['doctor'], {
    env: {
      DATABASE_URL: env.DATABASE_URL.replace('hunter2', 'hunter22'),
      PORT: 'hunter2',
      REDIS_URL: 'hunter2',
      JWKS_URL: (await provider()).url.replace('//', '//user:hunter2@'),
    },
  });
  assert.is(code, 1);
  assert.match(
    output,
    /FAIL.*PORT[^]*FAIL.*REDIS_URL[^]*FAIL.*password[^]*FAIL.*Set JWT_ISSUER and JWT_AUDIENCE[^]*FAIL +Keys/,
  );
  assert.not.match(output, 'hunter2');
});

test('an empty database stays empty, and fails only for a role that could not migrate it', async () => {
  const { db, env } = await deployment({ empty: true });
  assert.match(await doctor(env), /^fail Migrations: Pending: 0001-initial.*as the owner/m);
  const asOwner = await doctor({ ...env, DATABASE_URL: db.url });
  assert.match(asOwner, /^warn Migrations: Pending: 0001-initial[^]*superuser/m);
  assert.not.match(asOwner, /^fail/m);
  assert.equal(
    await db.query(`select relname from pg_class where relnamespace = 'public'::regnamespace`),
    [],
  );
});

test('each fault in the database fails, and says what to do', async () => {
  const { db, role, env } = await deployment();
  for (const [fault, repair, expected] of [
    [
      `revoke update on sku_stock from ${role}`,
      documentedGrants(role),
      /^fail Privileges:.* on sku_stock\. Grant/m,
    ],
    [
      `revoke insert on idempotency_record from ${role}`,
      documentedGrants(role),
      /^fail .*lacks insert on idempotency_record/m,
    ],
    [
      `revoke execute on function invalidate_all from ${role}`,
      documentedGrants(role),
      /^fail Privileges:.* lacks execute on invalidate_all\(\)\. Grant/m,
    ],
    [
      `revoke execute on function number_sale_events from public, ${role}`,
      documentedGrants(role),
      /^fail Privileges:.* lacks execute on number_sale_events\(integer\)\. Grant/m,
    ],
    [
      `revoke usage on sequence sku_position_seq from ${role}`,
      documentedGrants(role),
      /^fail Privileges:.* lacks usage on sku_position_seq\. Grant/m,
    ],
    [
      'alter table sku disable trigger change_log',
      'alter table sku enable always trigger change_log',
      /^fail Change log:.*sku/m,
    ],
    [
      'grant execute on function invalidate_all to public',
      'revoke all on function invalidate_all from public',
      /^fail .*open to public/m,
    ],
    [
      `alter role ${role} connection limit 10`,
      `alter role ${role} connection limit -1`,
      /^fail Pool:.*role's connection limit leaves 10/m,
    ],
    [
      `alter role ${role} set default_transaction_read_only = on`,
      `alter role ${role} reset all`,
      /^fail .*read_only/m,
    ],
    ['drop trigger change_log on sku', 'select', /^fail Change log:.*table sku/m],
  ]) {
    await db.query(fault);
    const report = await doctor(env);
    assert.match(report, expected, report);
    assert.is(report.match(/^fail/gm).length, 1, report);
    await db.query(repair);
  }
  assert.match(
    await doctor(env, /Pool/, { instances: 999 }),
    /^fail.*999 instances need 10989.*max_connections/,
  );

  const { now } = Date;
  Date.now = () => now() - 60_000;
  onCleanup(() => (Date.now = now));
  assert.match(await doctor(env, /Clock/), /^warn Clock: It is (5\d|60)\.\d s from/);
});

test('a standby fails', async () => {
  const standby = await (await dedicatedPostgres()).standby();
  assert.match(await doctor({ DATABASE_URL: standby.url }, /Postgres/), /^fail Postgres: It is a standby/m);
});

test('standbys of which none is synchronous get a warning, also for a role that cannot see their state', async () => {
  const primary = await dedicatedPostgres();
  await primary.query(`create role app login password 'hunter2'`);
  const app = Object.assign(new URL(primary.url), { username: 'app', password: 'hunter2' }).href;
  const says = async (expected: RegExp) => {
    for (const DATABASE_URL of [primary.url, app])
      await eventually(async () => assert.match(await doctor({ DATABASE_URL }, /Standbys/), expected));
  };
  const set = async (setting: string) => {
    await primary.query(`alter system set ${setting}`);
    await primary.query('select pg_reload_conf()');
  };
  await says(/^$/);
  await primary.standby();
  await says(/^warn Standbys: It has 1, and none is synchronous.*synchronous_standby_names/);
  await set(`synchronous_standby_names = '*'`);
  await says(/^ok Standbys/);
  await primary.query('set synchronous_commit = local; alter role all set synchronous_commit = local');
  await says(/^warn Standbys:.*Set synchronous_commit to on/);
});

test("Redis's policy, rights and role are checked", async () => {
  const redis = await dedicatedRedis();
  const client = redisClient(redis.url);
  const as = (password: string) =>
    doctor({ REDIS_URL: redis.url, REDIS_USERNAME: 'app', REDIS_PASSWORD: password }, /Redis/);
  await client.call('acl', 'setuser', 'app', 'on', '>hunter2', '~breakwater:*', '+@all');
  await client.config('SET', 'maxmemory-policy', 'noeviction');
  assert.match(await as('hunter2'), /^ok Redis: One server[^]*^warn Redis: With noeviction/m);
  assert.match(await as('hunter22'), /^fail Redis: It cannot be used: WRONGPASS/);
  await client.call('acl', 'setuser', 'app', '-incr', '-pttl');
  assert.match(await as('hunter2'), /^fail Redis: The user may not run incr, pttl/m);
  await client.call('acl', 'setuser', 'app', 'resetkeys', '~other:*');
  assert.match(await as('hunter2'), /^fail Redis: It cannot be used: NOPERM/);
  await client.replicaof('127.0.0.1', (await dedicatedRedis()).port);
  assert.match(await doctor({ REDIS_URL: redis.url }, /Redis/), /^fail Redis: It is a replica/m);
});

test('what would cross a network in the clear is said', () => {
  const levels = [
    judgeTls('none', 'db.example'),
    judgeTls('none', 'localhost.example'),
    judgeTls('unverified', 'db.example'),
    judgeTls('verified', 'db.example'),
    judgeTls('none', '/run/postgresql'),
    ...judgeAccess({ host: 'cache.example' }),
  ].map(({ level }) => level);
  assert.is(levels.join(' '), 'warn warn warn ok ok warn warn');
});

test('behind a proxy it says that /metrics needs its token', async () => {
  assert.match(await doctor({ TRUST_PROXY: 'on' }, /Settings/), /^warn Settings: \/metrics is not served/);
  assert.is(await doctor({}, /Settings/), '');
});

test('--token says what a token is taken for, or why not', async () => {
  const login = await provider('/');
  const env = { JWT_ISSUER: login.issuer, JWT_AUDIENCE: 'shop' };
  const good = { sub: 'ada', aud: 'shop', exp: 4e9 };
  for (const [token, expected] of [
    [
      ` "${await login.sign({ ...good, roles: ['admin'], name: 'A\u009b' })}"\n`,
      /^ok.*an admin: "ada".*\n.*name is "A\?"/,
    ],
    [
      await login.sign({ ...good, realm_access: { roles: ['admin'] } }),
      /a user[^]*^warn.*"realm_access.roles", set JWT_ROLES_CLAIM/m,
    ],
    [await login.sign({ ...good, aud: 'account' }), /^fail.*is for "account", and JWT_AUDIENCE is "shop"/],
    [await login.sign({ ...good, iss: 'other' }), /^fail.*is from "other"/],
    [await login.sign({ ...good, exp: 1e9 }), /^fail.*expired. That was at 2001/],
    [await login.sign({ ...good, nbf: 4e9 }), /^fail.*begins at 2096/],
    [await login.sign(good, 'gone'), /^fail.*None of the provider's keys.*"gone"/],
    [await login.sign({ ...good, is_anonymous: true }), /^fail.*a guest.*JWT_ALLOW_GUESTS/],
    [await login.sign({ ...good, email: 'a@b.example', email_verified: false }), /^warn.*email is left out/m],
    ['opaque', /^fail.*not a signed JWT/],
    ['', /^fail.*not a signed JWT/],
  ])
    assert.match(await doctor(env, /--token/, { token }), expected);

  assert.not.match(await doctor(env, /Tokens|Keys/), /^(fail|warn)/m);
  assert.match(
    await doctor({ ...env, JWT_ISSUER: login.issuer.slice(0, -1) }, /Keys/),
    /^fail.*calls itself/,
  );
  login.state.up = false;
  assert.match(await doctor(env, /Keys/), /^fail.*answered 503/);
});

test.run();
