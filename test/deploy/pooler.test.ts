import { Migration } from '@mikro-orm/migrations';
import pg from 'pg';
import * as assert from 'uvu/assert';
import { driverOf } from '../../src/adapters/index.js';
import { postgresOptions } from '../../src/adapters/index.js';
import { sql } from '../../src/core/index.js';
import { connectionFor } from '../../src/core/postgres/options.js';
import { verifyConnection } from '../../src/core/postgres/verify-connection.js';
import { sales } from '../../src/sales/index.js';
import { defineFeature, migrate, readSettings } from '../../src/server/index.js';
import {
  byEveryWay,
  failureOf,
  momentsDatabase,
  openLibrary,
  openOrm,
  sessionTests,
} from '../core/postgres/sessions.js';
import { createDatabase, onCleanup, suite } from '../support/index.js';
import { oddSettingsSql } from '../support/odd-settings.js';
import { startPooler } from '../support/pooler.js';

const test = suite('through PgBouncer in transaction mode');

// MikroORM's own clientUrl drops sslmode.
const through = async (url, settings = {}) =>
  (await startPooler(url, { client_tls_sslmode: 'allow', ...settings })).url;

sessionTests(test, through);

test('nothing is left on a backend for its next client', async () => {
  const url = await through((await momentsDatabase()).url, { default_pool_size: 1 });
  const next = new pg.Client(connectionFor(url, {}, {}).config).on('error', () => {});
  await next.connect();
  onCleanup(() => next.end());
  const state = async () =>
    (
      await next.query(
        `select name, setting from pg_settings union all select name, '' from pg_prepared_statements`,
      )
    ).rows;
  const before = await state();
  const orm = await openOrm(postgresOptions(url));
  assert.equal(await verifyConnection(driverOf({ orm })), {
    pooler: true,
    tls: 'verified',
    readOnly: false,
  });
  await byEveryWay((await openLibrary(orm)).database, sql`select ${1}::int`);
  assert.equal(await state(), before);
});

test('work that reaches another life of the database, on an old connection, runs again once the poll has followed', async () => {
  const db = await momentsDatabase();
  const { database, follower } = await openLibrary(await openOrm(postgresOptions(await through(db.url))));
  const epochOf = () => follower.changes.snapshot.epoch;
  for (const kind of ['read', 'write']) {
    await database[kind](({ query }) => query(sql`select`));
    const [ended] = await db.query('delete from change_log_epoch returning id');
    assert.is(epochOf(), ended.id);
    const seenIn = await database[kind](({ query }) => query(sql`select`).then(epochOf));
    assert.equal(await db.query('select id from change_log_epoch'), [{ id: seenIn }]);
  }
});

test("a host's timeouts hold, although the pooler was told to ignore them", async () => {
  const url = await through((await momentsDatabase()).url, {
    ignore_startup_parameters: 'statement_timeout',
  });
  const orm = await openOrm({ clientUrl: url, driverOptions: { connection: { statement_timeout: 1234 } } });
  const shown = await byEveryWay((await openLibrary(orm)).database, sql`show statement_timeout`);
  assert.equal(shown, { statement_timeout: '1234ms' });
});

test('statement mode, and a search path for the session, are refused', async () => {
  const { url } = await momentsDatabase();
  const refusal = async (options) =>
    (await failureOf(verifyConnection(driverOf({ orm: await openOrm(options) })))).message;
  assert.match(
    await refusal(postgresOptions(await through(url, { pool_mode: 'statement' }))),
    /transaction or session mode/,
  );
  assert.match(
    await refusal({ clientUrl: await through(url), driverOptions: { searchPath: ['public'] } }),
    /searchPath/,
  );
});

test('instances that start together migrate once, and build an index', async () => {
  const db = await createDatabase({ empty: true });
  await db.query(oddSettingsSql(`database ${db.name}`));
  class Indexed extends Migration {
    static indexes = [{ name: 'by_title', table: 'activity', definition: '(title)' }];
    up() {}
  }
  const features = [
    ...sales,
    defineFeature({ name: 'more', migrations: [{ name: 'more', class: Indexed }] }),
  ];
  const settings = readSettings({ DATABASE_URL: await through(db.url), LOG_LEVEL: 'error' });
  await Promise.all([1, 2, 3].map(() => migrate(features, settings)));
  assert.equal(await db.query(`select indisvalid from pg_index where indexrelid = 'by_title'::regclass`), [
    { indisvalid: true },
  ]);
  assert.is(await db.statements.count(/create index concurrently "by_title"/), 1);
});

test.run();
