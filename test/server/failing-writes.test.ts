/** Postgres answers polls and yet takes no writes, which only these metrics show. */
import { randomUUID } from 'node:crypto';
import * as assert from 'uvu/assert';
import { createDatabase, eventually, onCleanup, suite, tokenFor } from '../support/index.js';
import { documentedGrants } from '../support/roles.js';
import { serveHere } from './in-process.js';
import { addActivity, codeOf, registerMutation } from './support.js';

const test = suite('failing writes');

for (const [name, fault, repair] of [
  ['turns read-only', 'set default_transaction_read_only = on', 'reset all'],
  ['has no free connection', 'connection limit 1', 'connection limit -1'],
]) {
  test(`when Postgres ${name}, failed writes and jobs are counted, and the job is named in the log`, async () => {
    const db = await createDatabase();
    const id = await addActivity(db);
    const role = `app_${randomUUID().slice(0, 8)}`;
    await db.query(`create role ${role} login password 'hunter2'; ${documentedGrants(role)}`);
    onCleanup(() => db.query(`drop owned by ${role}; drop role ${role}`));
    const url = Object.assign(new URL(db.url), { username: role, password: 'hunter2' });
    const logs = [];
    const log = (_details, message) => void logs.push(message);
    const run = ({ breakwater }) => breakwater.write((em) => em.execute('delete from job_lease where false'));
    const { api } = await serveHere({
      env: { DATABASE_URL: url.href },
      features: [{ name: 'chores', jobs: { tidy: { everyMs: 50, run } } }],
      logger: { info: log, warn: log, error: log },
    });
    const signUp = async (user) => api.gql(registerMutation(id), {}, { token: await tokenFor(user) });
    const metric = async (name, labels) => (await api.metrics()).value(`breakwater_${name}`, labels);

    await signUp('ada');
    assert.is(codeOf(await api.gql(registerMutation(id))), 'UNAUTHENTICATED');
    assert.match((await api.metrics()).text, 'breakwater_mutation_failures_total{code="UNAVAILABLE"} 0');
    assert.is(await metric('mutation_failures_total'), 0);

    // The pool replaces its connections within 20 s. This does it at once, and leaves the poll its own.
    const change = async (setting) => {
      await db.query(`alter role ${role} ${setting}`);
      await db.query(
        `select pg_terminate_backend(pid, 5000) from pg_stat_activity where usename = $1 and query !~ 'pg_current_snapshot'`,
        [role],
      );
    };
    await change(fault);
    for (const user of ['bob', 'cy', 'di']) assert.is(codeOf(await signUp(user)), 'UNAVAILABLE');
    assert.is(await metric('mutation_failures_total', { code: 'UNAVAILABLE' }), 3);
    await eventually(async () => (await metric('job_failures_in_a_row', { name: 'tidy' })) >= 3);
    assert.ok(logs.includes('Background job keeps failing: tidy'));
    assert.is(await metric('breaker_open', { service: 'postgres' }), 0);

    await change(repair);
    await eventually(async () => (await metric('job_failures_in_a_row', { name: 'tidy' })) === 0);
    assert.ok((await metric('job_failures_total', { name: 'tidy' })) >= 3);
    assert.is((await signUp('bob')).data.register.outcome, 'OK');
  });
}

test.run();
