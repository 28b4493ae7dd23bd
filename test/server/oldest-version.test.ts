import * as assert from 'uvu/assert';
import { VERSION } from '../../src/core/version.js';
import { sales } from '../../src/sales/index.js';
import { migrate, readSettings } from '../../src/server/index.js';
import { codeOf, fieldOf, signUp } from '../drills/kit/calls.js';
import { addActivities } from '../drills/kit/data.js';
import { createDatabase, type Database, runCommand, startInstance, suite } from '../support/index.js';

const test = suite('the oldest version that may serve a database');

const name = (database: Database, version: string) =>
  database.query(`create or replace function oldest_server_version() returns text
    language sql stable as $$ select '${version}' $$`);

test('when it is raised, an instance stops writing and no other migrates, and both versions are named', async () => {
  const database = await createDatabase();
  const env = { DATABASE_URL: database.url };
  const api = await startInstance(env);
  const [id] = (await addActivities(database, 1)) as [string];
  assert.is(fieldOf(await (await signUp('ann', id))(api)).outcome, 'OK');

  // As a text, it would sort before this version.
  await name(database, '0.10.0');
  const both = new RegExp(`needs Breakwater 0.10.0 or later, and this (instance )?is ${VERSION}`);
  await api.line(both);
  assert.is(codeOf(await (await signUp('bo', id))(api)), 'UNAVAILABLE');
  const { code, output } = await runCommand(['migrate'], { env });
  assert.is(code, 1);
  assert.match(output, both);
  assert.equal(await database.query('select oldest_server_version() as oldest'), [{ oldest: '0.10.0' }]);
});

test('a migration raises an older one, and puts the check back on a table from an older dump', async () => {
  const database = await createDatabase();
  const settings = readSettings({ DATABASE_URL: database.url });
  for (const undo of [
    () => name(database, '0.2.9'),
    () => database.query('alter table change_log_epoch alter column server type text'),
  ]) {
    await undo();
    await migrate(sales, settings);
    const compared = database.query(
      `select (jsonb_populate_record(null::change_log_epoch, '{"server": "a"}')).server = 'a'::text`,
    );
    assert.match(await compared.then(() => 'no error', String), 'needs Breakwater 0.3.0 or later');
  }
});

test.run();
