import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { applyMigrations as migrate } from '../../src/server/migrations/migrate.js';
import { sales } from '../../src/sales/index.js';
import { migrations } from '../../src/sales/migrations/index.js';
import { addSampleData, SAMPLE_ACTIVITY_ID, SAMPLE_SKU_ID } from '../../src/sales/demo/sample-data.js';
import {
  createDatabase,
  dedicatedPostgres,
  eventually,
  runCommand,
  suite,
  tempFolder,
} from '../support/index.js';
import { auditOf, openOrm as open } from './orm.js';

const test = suite('database');

/** Add a line for each new migration. Never change one: databases have already run that SQL. */
const RELEASED = {
  '0001-initial': 'ffced0e36474b21e2ed90e2a5cdb329d2f264e6f4fc91be9c7fb48ce56941bd3',
  '0002-bulk-deletes': '09e20f664c979a117146a8e908412475a684203bcb715aa82a07d3e6a8805ca8',
  '0003-whole-sale': '197cc0d54366630659e2c893857ff7212b3705b5c2586607892a218eb5fff224',
  '0004-composed-text': 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
  '0005-draws-in-steps': 'a95149e52d707fd3499f543df1697306a91f7ae8853a624ef29153148205c718',
  '0006-rules-of-sale': '0141ba2e44643c649e9190f7c4dd7c9871e80f20b2ead0be6951e9021d70728d',
};

const failureOf = (work: Promise<unknown>) =>
  work.then(
    () => assert.unreachable('It should have failed'),
    (error) => error,
  );

test('instances that migrate at once apply each migration once, and the result matches the entities', async () => {
  const db = await createDatabase({ empty: true });
  await db.query(`alter database ${db.name} set default_transaction_isolation = 'repeatable read'`);
  const orms = await Promise.all(Array.from({ length: 5 }, () => open(db.url)));
  await Promise.all(orms.map((orm) => migrate(orm)));
  assert.equal(
    await db.query('select name from mikro_orm_migrations order by id'),
    sales.flatMap((feature) => feature.migrations ?? []).map(({ name }) => ({ name })),
  );
  // The entities leave indexes and constraints to the migrations, so MikroORM offers to drop those.
  const differences = (await orms[0]!.schema.getUpdateSchemaSQL({ wrap: false })).split('\n');
  assert.equal(
    differences.filter(
      (line) => line && !/^drop index| drop constraint \w*"?\w+_(check|unique)"?;$/.test(line),
    ),
    [],
  );
});

test("a migration outwaits the session's timeouts, and leaves them as they were", async () => {
  const db = await createDatabase();
  const orm = await open(`${db.url}?statement_timeout=400&lock_timeout=300`);
  const other = await db.connect();
  await other.query(`begin; select pg_advisory_xact_lock(hashtext('breakwater migrations'))`);
  const migrated = migrate(orm);
  const waitedLong = `select from pg_stat_activity where datname = current_database()
    and wait_event = 'advisory' and query_start < now() - interval '500 ms'`;
  await eventually(async () => (await db.query(waitedLong)).length === 1);
  await other.query('commit');
  await migrated;
  assert.equal(await orm.em.execute('show lock_timeout'), [{ lock_timeout: '300ms' }]);
});

test('a migration that never gets its lock gives up, says why, and changes nothing', async () => {
  const db = await createDatabase();
  const other = await db.connect();
  await other.query('begin; lock table mikro_orm_migrations');
  const { message } = await failureOf(migrate(await open(db.url), { maxTries: 1 }));
  assert.match(message, /did not get its lock.*mikro_orm_migrations/);
});

test('the SQL of a released migration never changes', async () => {
  const { em, config } = await open((await createDatabase()).url);
  const checksums: Record<string, string> = {};
  for (const { name, class: Migration } of migrations) {
    const migration = new Migration(em.getDriver(), config);
    await migration.up();
    // These come from `trackTableSql`, and `upgradeSql` brings every database to what they make.
    const own = migration.getQueries().filter((query) => !/^do \$(step|check)\$/.test(query));
    checksums[name] = createHash('sha256').update(own.join(';')).digest('hex');
  }
  assert.equal(checksums, RELEASED, "Add a new migration's checksum to RELEASED. Never change an old one.");
});

test('a session has its timeouts and its name, whatever is in the password', async () => {
  const db = await createDatabase({ empty: true });
  const password = 'p@ss:/?#%20 ü&';
  await db.query(`create role ${db.name} login password '${password}'`);
  const url = `postgresql://${db.name}:${encodeURIComponent(password)}@${new URL(db.url).host}/${db.name}?sslmode=disable`;
  const names = [
    'statement_timeout',
    'lock_timeout',
    'idle_in_transaction_session_timeout',
    'application_name',
  ];
  const { em } = await open(url);
  const settings = await em.execute('select current_setting(name) as value from unnest(array[?]) as name', [
    names,
  ]);
  assert.equal(
    settings.map(({ value }) => value),
    ['5s', '4s', '3s', 'breakwater'],
  );
});

test('a URL that cannot be used is refused in one line, without its password', async () => {
  const db = await createDatabase({ empty: true });
  const { host, password } = new URL(db.url);
  const cases = [
    [`${db.url}_missing`, /does not exist/],
    [`${db.url}?sslmode=require`, /SSL/],
    [db.url.replace(password, `${password}x`), /authentication failed/],
    [`postgres://postgres:${password}#x@${host}/postgres`, /percent-encoded/],
    [`postgres://postgres:${password}/x@${host}/postgres`, /percent-encoded/],
    [db.url.replace('postgres:', 'mysql:'), /must start with postgres/],
  ] as const;
  for (const [url, cause] of cases) {
    const { name, message } = await failureOf(open(url));
    assert.is(name, 'SetupError');
    assert.match(message, /^DATABASE_URL.*$/);
    assert.match(message, cause);
    assert.not.match(message, password);
  }
  assert.equal(await db.query('select from pg_database where datname = $1', [`${db.name}_missing`]), []);
});

test("MikroORM's own variables and .env file change nothing", async () => {
  const [db, decoy] = await Promise.all([createDatabase({ empty: true }), createDatabase({ empty: true })]);
  const cwd = tempFolder('dotenv');
  writeFileSync(
    join(cwd, '.env'),
    `MIKRO_ORM_DB_NAME=${decoy.name}\nMIKRO_ORM_MIGRATIONS_TABLE_NAME=elsewhere\n`,
  );
  const env = { DATABASE_URL: db.url, MIKRO_ORM_CLIENT_URL: decoy.url, MIKRO_ORM_SCHEMA: 'other' };
  const { output } = await runCommand(['migrate'], { cwd, env });
  const tables = `select from pg_tables where schemaname = 'public' and tablename in ('activity', 'mikro_orm_migrations')`;
  assert.equal([(await db.query(tables)).length, (await decoy.query(tables)).length], [2, 0], output);
});

test('a standby is refused', async () => {
  const standby = await (await dedicatedPostgres()).standby();
  const { name, message } = await failureOf(migrate(await open(standby.url)));
  assert.equal([name, message], ['SetupError', 'DATABASE_URL names a standby; it must name the primary.']);
});

test('sample data is added once, with the newest activity and SKU open', async () => {
  const db = await createDatabase();
  const orms = await Promise.all([open(db.url), open(db.url)]);
  assert.equal((await Promise.all(orms.map(addSampleData))).sort(), [false, true]);
  const isOpen = 'opens_at < now() and closes_at is null and not paused as open';
  assert.equal(await db.query(`select id, ${isOpen} from activity order by created_at desc limit 1`), [
    { id: SAMPLE_ACTIVITY_ID, open: true },
  ]);
  const firstSku = `select sku.id, ${isOpen} from sku join product on product.id = product_id order by created_at desc, position limit 1`;
  assert.equal(await db.query(firstSku), [{ id: SAMPLE_SKU_ID, open: true }]);
  assert.equal(await auditOf(db.url), []);

  await db.query('delete from activity');
  assert.is(await addSampleData(orms[0]), false);
});

test('constraints refuse what breaks a rule, and the audit finds what they cannot', async () => {
  const db = await createDatabase();
  const orm = await open(db.url);
  await addSampleData(orm);
  const signUp = `insert into registration (activity_id, user_id) values ('${SAMPLE_ACTIVITY_ID}', 'ann')`;
  const order = (status: string) =>
    `insert into sku_order (sku_id, user_id, status, quantity, unit_price_cents) values ('${SAMPLE_SKU_ID}', 'ann', '${status}', 2, 1)`;
  await db.query(`${signUp}; ${order('CONFIRMED')}`);

  const breaches = {
    registration_confirmed_unique: signUp,
    activity_seats_remaining_check: 'update activity_seats set remaining = capacity + 1',
    activity_window_check: 'update activity set closes_at = opens_at',
    sku_window_check: `update sku set closes_at = 'infinity'`,
    sku_stock_adds_up_check: 'update sku_stock set stock = stock + 1',
    sku_stock_not_negative_check: 'update sku_stock set stock = stock + 1, held = -1',
    sku_order_hold_ends_check: order('HELD'),
    sku_order_status_check: order('confirmed'),
  };
  for (const [constraint, sql] of Object.entries(breaches))
    assert.is((await failureOf(db.query(sql))).constraint, constraint);

  assert.equal(await auditOf(db.url), [
    { table: 'activity_seats', id: SAMPLE_ACTIVITY_ID, counter: 'taken', counted: 0, actual: 1 },
    { table: 'sku_stock', id: SAMPLE_SKU_ID, counter: 'sold', counted: 0, actual: 2 },
  ]);
});

test.run();
