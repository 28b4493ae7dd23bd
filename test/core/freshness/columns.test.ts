/** What DDL on a tracked table does to its writers and its readers. */
import * as assert from 'uvu/assert';
import { firstTablesSql, firstTriggerSql } from '../../support/first-format.js';
import { trackTableSql, upgradeSql } from '../../../src/core/index.js';
import { createDatabase, eventually, onCleanup, suite } from '../../support/index.js';
import { NO_CACHE, startLibrary } from '../library.js';

const test = suite('tracked columns');

let database, writer, warnings;
const run = (...statements) => database.query(statements.flat().join(';'));
const failureOf = (work) => work.then(assert.unreachable, ({ message }) => message);

const NOTE = `create table note (
  id int primary key, title text default '', likes int default 0, slug text, rank int, day date, meta json, metas json[]
)`;
const TRACKED = { table: 'note', by: ['id', 'slug'], list: ['rank'] };

/** By one session throughout, which keeps its plans. */
async function tagsOf(change) {
  const results = await writer.query(
    `delete from change_log; ${change}; select distinct tag from change_log`,
  );
  return results
    .at(-1)
    .rows.map(({ tag }) => tag)
    .sort();
}

function start(options = {}) {
  warnings = [];
  const logger = { info() {}, error() {}, warn: (_details, message) => warnings.push(message) };
  return startLibrary(database, { logger, ...options });
}

test.before(async () => {
  database = await createDatabase({ empty: true });
  writer = await database.connect();
});

test.before.each(() =>
  run(
    'drop schema public cascade; create schema public',
    upgradeSql(),
    NOTE,
    `insert into note (id, slug) values (1, 'a')`,
  ),
);

test('a column that is absent, or cannot be compared, fails the migration by name', async () => {
  for (const [columns, message] of [
    [{ by: ['Slug'] }, 'has no column "Slug"'],
    [{ list: ['rank', 'absent'] }, 'has no column "absent"'],
    [{ by: ['xmin'] }, 'has no column "xmin"'],
    [{ by: ['meta'] }, 'column "meta" of table "note" is of type json,'],
    [{ list: ['meta'] }, 'column "meta" of table "note" is of type json,'],
    [{ list: ['metas'] }, 'is of type json[],'],
  ])
    assert.match(await failureOf(run(trackTableSql({ table: 'note', ...columns }))), message);
  assert.equal(await tagsOf(`update note set title = 'x'`), []);
});

for (const [how, track] of [
  ['by this release', () => trackTableSql(TRACKED)],
  ['by 0.1.0, and upgraded', () => [...firstTriggerSql(TRACKED), ...upgradeSql()]],
]) {
  test(`a column that is dropped or renamed blocks no write, when tracked ${how}`, async () => {
    await run(track());
    const update = `update note set title = 'x'`;
    for (const [change, undo] of [
      ['rename slug to path', 'rename path to slug'],
      ['drop rank', 'add rank int'],
      ['alter rank type json using null', 'alter rank type int using null'],
    ]) {
      assert.equal(await tagsOf(update), ['note.slug:a', 'note:1']);
      await run(`alter table note ${change}`);
      assert.equal(await tagsOf(update), ['*'], change);
      assert.equal(await tagsOf('insert into note values (2); delete from note where id = 2'), ['*'], change);
      await run(`alter table note ${undo}`);
    }
  });
}

test('nor in a transaction whose snapshot is older than the change, in a partition, or in a renamed table', async () => {
  await run(
    'create table part (id int, slug text) partition by list (id); create table part_1 (slug text, id int)',
    trackTableSql({ table: 'part', by: ['id', 'slug'] }),
    'alter table part attach partition part_1 default; alter table part rename to renamed',
  );
  assert.equal(await tagsOf(`insert into renamed values (1, 'a')`), ['part.slug:a', 'part:1']);
  await writer.query('begin isolation level repeatable read; select');
  await run('alter table renamed drop slug');
  assert.equal(await tagsOf('insert into renamed values (2); commit'), ['*']);
});

test('a column of another type keeps its tags, and the quick way comes back with upgradeSql', async () => {
  await run(trackTableSql(TRACKED));
  const checksIn = async (change) => {
    await tagsOf(change);
    const calls = `select coalesce(sum(calls), 0)::int as calls from pg_stat_xact_user_functions where funcname = 'change_log_type'`;
    const results = await writer.query(`set local track_functions = 'pl'; ${calls}; ${change}; ${calls}`);
    return results.at(-1).rows[0].calls - results[1].rows[0].calls;
  };
  assert.is(
    await checksIn(`update note set title = 'x'`),
    0,
    'the columns are checked for a plan, not for a row',
  );
  await run('alter table note alter id type bigint');
  assert.equal(await tagsOf(`update note set slug = 'b'`), ['note.slug:a', 'note.slug:b', 'note:1']);
  assert.equal(await tagsOf('insert into note values (2)'), ['note:2', 'note:list']);
  await start();
  assert.match(warnings.join(), /trigger of note is from .*upgradeSql/);
  await run(upgradeSql());
  assert.equal(await tagsOf('delete from note where id = 2'), ['note:2', 'note:list']);
  await start();
  assert.equal(warnings, []);
});

test('readers stay fresh without the column, and the next start names it', async () => {
  await run(trackTableSql(TRACKED));
  const a = await start();
  assert.equal([await a.title(1), warnings], ['', []]);
  await run(`alter table note drop slug; update note set title = 'new'`);
  assert.is(await a.title(1, NO_CACHE), 'new');
  await start();
  assert.match(warnings[0], 'column slug of table note was dropped or renamed');
});

test('a json column that 0.1.0 let through no longer fails writes', async () => {
  await run(firstTriggerSql({ table: 'note', list: ['meta'] }));
  assert.match(await failureOf(tagsOf('delete from note')), 'json = json');
  await run(upgradeSql());
  assert.equal(await tagsOf('delete from note'), ['*']);
  await start();
  assert.match(warnings.join(), 'column meta of table note cannot be compared');
});

test("a writer's settings change no tag", async () => {
  await run(trackTableSql({ table: 'note', by: ['day'] }));
  const settings = `set local DateStyle = German; set local quote_all_identifiers = on; set local search_path = pg_catalog`;
  assert.equal(await tagsOf(`${settings}; update public.note set day = '2030-01-02'; reset search_path`), [
    'note.day:2030-01-02',
  ]);
});

test('a start warns of a trigger that is off, and of rows where none fires', async () => {
  await run(trackTableSql(TRACKED), 'alter table note disable trigger change_log_truncate');
  await run('create table old_note () inherits (note)');
  await start();
  assert.match(warnings.join(), /trigger of table note is off.*has rows in old_note/);
});

test('a start refuses a log that the triggers do not write to, and upgradeSql makes none', async () => {
  await run(trackTableSql(TRACKED), 'create schema first');
  await run(`alter database ${database.name} set search_path = first, public`);
  onCleanup(() => run(`alter database ${database.name} reset search_path; drop schema first cascade`));
  await writer.query(['set local search_path = first, public', ...upgradeSql()].join(';'));
  await start();
  assert.equal(warnings, []);
  await run('set local search_path = first, public', firstTablesSql());
  assert.match(await failureOf(start()), 'writes to a change log in schema public');
});

const BLOOM = { policy: 'ttlSeconds: 60, bloom: true' };

test('a partitioned table has no Bloom filter, so the rows of a partition that is attached are found', async () => {
  await run(
    'alter table note rename to loose; create table note (like loose) partition by list (id)',
    trackTableSql(TRACKED),
  );
  const a = await start(BLOOM);
  assert.is(await a.title(2), null);
  await eventually(() => warnings.length > 0 || a.breakwater.stats().filters[0].ready);
  await run('alter table note attach partition loose default');
  assert.is(await a.title(1), '');
  assert.match(warnings.join(), 'note.id has no Bloom filter, because a partition');
});

test('nor has a table whose rows the scan may not see', async () => {
  const role = database.name;
  await run(
    trackTableSql(TRACKED),
    `create role ${role} login password 'p'; grant usage on schema public to ${role}`,
    `grant all on all tables in schema public to ${role}; alter table note enable row level security`,
    `create policy tenant on note using (slug = current_setting('app.tenant', true))`,
    `insert into note (id, slug) values (2, 'a'), (3, 'b')`,
  );
  const url = Object.assign(new URL(database.url), { username: role, password: 'p' }).href;
  const a = await start({
    ...BLOOM,
    url,
    partition: () => 'a',
    prepare: (em, tenant) => em.execute(`select set_config('app.tenant', ?, true)`, [tenant]),
  });
  assert.is(await a.title(1), '');
  await eventually(() => warnings.length > 0 || a.breakwater.stats().filters[0].ready);
  assert.equal([await a.title(2), await a.title(3)], ['', null]);
  assert.match(warnings.join(), 'note.id has no Bloom filter, because row-level security');

  await run('alter table change_log enable row level security');
  assert.match(await failureOf(start({ url })), 'Row-level security hides rows of change_log');
  await run(`create policy instances on change_log to ${role} using (true)`);
  await start({ url });
});

test.run();
