/** The check of the catalog, through PgBouncer in transaction mode. */
import * as assert from 'uvu/assert';
import { postgresOptions } from '../../src/adapters/index.js';
import { trackTableSql } from '../../src/core/index.js';
import { shopDatabase, startHost } from '../core/hosts/host.js';
import { openOrm } from '../core/postgres/sessions.js';
import { eventually, suite } from '../support/index.js';
import { startPooler } from '../support/pooler.js';

const test = suite('DDL through a pooler');

test('a rewrite is noticed, and so are a lost trigger and its return', async () => {
  const database = await shopDatabase();
  const { url } = await startPooler(database.url);
  const { name, breakwater } = await startHost(database, { orm: await openOrm(postgresOptions(url)) });
  assert.is(await name(1), 'Red');
  await database.query('alter table bike alter name type text using lower(name)');
  await eventually(async () => (await name(1)) === 'red');
  await database.query('drop trigger change_log on bike');
  await eventually(() => breakwater.stats().untrackedTables.includes('bike'));
  await database.query(trackTableSql({ table: 'bike', list: [] }).join(';'));
  await eventually(() => breakwater.stats().untrackedTables.length === 0);
});

test.run();
