/** No earlier release serves a database that this one has upgraded. These are the releases themselves. */
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { builtRelease, RELEASES } from '../../scripts/last-release.js';
import { codeOf, fieldOf, signUp, times } from '../drills/kit/calls.js';
import { addActivities } from '../drills/kit/data.js';
import { createDatabase, type Database, eventually, type Instance, runCommand } from '../support/index.js';
import { startInstance, startProxy, suite } from '../support/index.js';
import { startPooler } from '../support/pooler.js';
import { documentedGrants } from '../support/roles.js';

const test = suite('an earlier release and the upgraded database');

const STOP_THEM =
  /release before 0\.3\.0 is connected.*Stop every such instance, then run `breakwater migrate`/;
const TOO_OLD = 'This database needs Breakwater 0.3.0 or later';

const startOld = async (version: string, DATABASE_URL: string) =>
  startInstance({ DATABASE_URL }, { bin: join(await builtRelease(version), 'bin', 'breakwater.js') });
const migrate = (DATABASE_URL: string) => runCommand(['migrate'], { env: { DATABASE_URL } });
const failureOf = (starting: Promise<Instance>) => starting.then(() => 'It started.', String);
const newSignUp = async (api: Instance, id: string) => (await signUp(crypto.randomUUID(), id))(api);
const registrations = async (database: Database) => (await database.query('select from registration')).length;

/** Every migration, function and trigger, with the transaction that last changed it. */
const catalogOf = (database: Database) =>
  database.query(`select name, xmin::text from mikro_orm_migrations
    union all select proname, xmin::text from pg_proc where pronamespace = 'public'::regnamespace
    union all select tgname, xmin::text from pg_trigger order by 1, 2`);

async function assertMigrates(url: string) {
  const { code, output } = await migrate(url);
  assert.is(code, 0, output);
  return output;
}

async function assertRefuses(url: string) {
  const { code, output } = await migrate(url);
  assert.is(code, 1, output);
  assert.match(output, STOP_THEM);
}

/** Makes a sale and sells one place, so that the instance has a connection that it has checked. */
async function sellOne(api: Instance, database: Database) {
  const [id] = (await addActivities(database, 1, { capacity: 100 })) as [string];
  assert.is(fieldOf(await newSignUp(api, id)).outcome, 'OK');
  return id;
}

/** The requests are in its sockets when it wakes, so they race its first poll. */
async function assertWakesToNothing(old: Instance, database: Database, id: string) {
  const before = await registrations(database);
  const calls = await Promise.all(times(10, (user) => signUp(`late ${user}`, id)));
  const answers = Promise.all(calls.map((call) => call(old).catch(() => undefined)));
  await new Promise(setImmediate);
  old.resume();
  for (const answer of await answers) assert.not(answer?.data?.register);
  await old.line(new RegExp(TOO_OLD));
  assert.is(codeOf(await newSignUp(old, id)), 'UNAVAILABLE');
  assert.is(await registrations(database), before);
}

for (const version of RELEASES) {
  test(`${version}: nothing migrates while it runs or is paused, and afterwards it neither writes nor starts`, async () => {
    const database = await createDatabase({ empty: true });
    const proxy = await startProxy(database.url);
    const old = await startOld(version, `${proxy.url}?application_name=shop`);
    const id = await sellOne(old, database);
    const before = await catalogOf(database);
    await assertRefuses(database.url);
    assert.match(await failureOf(startInstance({ DATABASE_URL: database.url })), STOP_THEM);
    assert.equal(await catalogOf(database), before);
    assert.is(fieldOf(await newSignUp(old, id)).outcome, 'OK');
    old.pause();
    await assertRefuses(database.url);

    proxy.drop();
    const psql = await database.connect();
    // They take turns at the upgrade, and mistake neither each other nor psql for an earlier release.
    const current = await Promise.all(times(3, () => startInstance({ DATABASE_URL: database.url })));
    await assertWakesToNothing(old, database, id);

    const upgraded = await catalogOf(database);
    assert.match(await failureOf(startOld(version, database.url)), TOO_OLD);
    assert.equal(await catalogOf(database), upgraded);
    await psql.query(`update activity set title = 'By hand'; select invalidate_all()`);
    for (const api of current) assert.is(fieldOf(await newSignUp(api, id)).outcome, 'OK');
  });
}

test("through PgBouncer it is found while it runs, and cannot write on the pooler's connections afterwards", async () => {
  const database = await createDatabase({ empty: true });
  // The pooler soon closes the idle connections, which the upgrade would otherwise wait 21 s for.
  const { url } = await startPooler(database.url, { server_idle_timeout: 2 });
  const old = await startOld('0.2.0', url);
  const id = await sellOne(old, database);
  await assertRefuses(url);
  await eventually(async () => assert.is(fieldOf(await newSignUp(old, id)).outcome, 'OK'));
  old.pause();
  await eventually(async () => {
    // A pause inside a transaction keeps its connection for 3 s.
    const busy = `select from pg_stat_activity where datname = current_database() and state = 'idle in transaction'`;
    assert.equal(await database.query(busy), []);
  });
  await assertMigrates(database.url);

  const current = await startInstance({ DATABASE_URL: url });
  assert.is(fieldOf(await newSignUp(current, id)).outcome, 'OK');
  await assertWakesToNothing(old, database, id);
  assert.is(fieldOf(await newSignUp(current, id)).outcome, 'OK');
});

test('under a role that the owner cannot see into, it is found while it runs, and outwaited while it is paused', async () => {
  const database = await createDatabase({ empty: true });
  const [owner, app] = ['owner', 'app'].map((name) => `${database.name}_${name}`) as [string, string];
  await database.query(`create role ${owner} login password 'p'; create role ${app} login password 'p';
    alter schema public owner to ${owner}; set local role ${owner}; ${documentedGrants(app)}`);
  const urlOf = (username: string) => Object.assign(new URL(database.url), { username, password: 'p' }).href;
  await (await startOld('0.2.0', urlOf(owner))).stop();
  const old = await startOld('0.2.0', `${urlOf(app)}?application_name=shop`);
  const id = await sellOne(old, database);
  await assertRefuses(urlOf(owner));

  await eventually(async () => assert.is(fieldOf(await newSignUp(old, id)).outcome, 'OK'));
  old.pause();
  assert.match(await assertMigrates(urlOf(owner)), 'paused instance');
  await assertWakesToNothing(old, database, id);
  const current = await startInstance({ DATABASE_URL: urlOf(app) });
  assert.is(fieldOf(await newSignUp(current, id)).outcome, 'OK');
});

test.run();
