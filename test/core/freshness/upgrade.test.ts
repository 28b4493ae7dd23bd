/** `upgradeSql()` on a database of 0.1.0, under a host's default grants. */
import * as assert from 'uvu/assert';
import { firstTablesSql, firstTriggerSql } from '../../support/first-format.js';
import { breakwaterTables, trackTableSql, upgradeSql } from '../../../src/core/index.js';
import { createDatabase, suite } from '../../support/index.js';
import { documentedGrants } from '../../support/roles.js';
import { NO_CACHE, startLibrary } from '../library.js';

const test = suite('upgradeSql');

const NOTE = `create table note (id serial primary key, title text not null, likes int not null default 0)`;
const OLD = [...firstTablesSql(), NOTE, ...firstTriggerSql({ table: 'note', list: ['likes'] })];
const DENIED = '42501';

let database, owner, app, writer, warnings;
const as = (role, ...statements) =>
  database.query([`set local role ${role}`, ...statements.flat()].join(';'));
const outcome = (role, statement) =>
  as(role, statement).then(
    () => 'done',
    ({ code }) => code,
  );

function start(role) {
  warnings = [];
  const logger = { info() {}, error() {}, warn: (_details, message) => warnings.push(message) };
  const url = Object.assign(new URL(database.url), { username: role, password: 'p' }).href;
  return startLibrary(database, { url, logger });
}

const add = async ({ gql }, key) =>
  (await gql(`mutation { add(idempotencyKey: "${key}", title: "t") { outcome } }`, { user: 'ada' })).data.add
    ?.outcome;

test.before(async () => {
  database = await createDatabase({ empty: true });
  [owner, app, writer] = ['owner', 'app', 'writer'].map((name) => `${database.name}_${name}`);
  await database.query(`create role ${owner}; create role ${app} login password 'p'; create role ${writer};
    do $$ begin create role anon; exception when duplicate_object or unique_violation then end $$`);
});

test.before.each(() =>
  database.query(`drop schema public cascade; create schema public authorization ${owner};
    grant usage on schema public to public`),
);

test('until it has run a start is refused, and afterwards needs no grant that it lacked', async () => {
  await as(owner, OLD, `grant select, insert, update, delete on all tables in schema public to ${app}`);
  await as(owner, `grant usage on note_id_seq to ${app}; insert into note (title) values ('A')`);
  const refusal = await start(app).catch(({ message }) => message);
  assert.match(refusal, /trigger of note .*invalidate_all\(\) is open to public.*upgradeSql\(\)/);
  assert.is(await outcome(app, upgradeSql()), 'done', 'a role that may not upgrade is not stopped by it');

  await as(owner, upgradeSql());
  const a = await start(app);
  assert.is(await a.title(1), 'A');
  await as(owner, `update note set title = 'B'`);
  assert.equal([await a.title(1, NO_CACHE), await add(a, 'k')], ['B', 'OK']);
  assert.is(await outcome(app, 'select invalidate_all()'), 'done');
  assert.match(warnings.join(), /^The role \w+ lacks [a-z, ]+ on job_lease\. Grant what \S+ lists\.$/);
});

test('it closes what a host has granted to all, and plain SQL writers keep working', async () => {
  await as(
    owner,
    ['tables', 'functions', 'sequences'].map(
      (kind) => `alter default privileges in schema public grant all on ${kind} to anon, public`,
    ),
  );
  await as(owner, OLD, trackTableSql({ table: 'note', list: ['likes'] }));
  const a = await start(app);
  assert.is(await outcome('anon', 'select invalidate_all() from change_log_epoch'), 'done');
  await as(owner, upgradeSql(), 'create table later (id int)', trackTableSql({ table: 'later' }));
  const borrow = (name) =>
    `create temp table own (id int); create trigger own after truncate on own execute function ${name}()`;
  const closed = [
    ...breakwaterTables.map((table) => `select from ${table}`),
    'select invalidate_all()',
    borrow('note_change_log'),
    borrow('later_change_log'),
  ];
  for (const role of ['anon', writer]) {
    for (const statement of closed)
      assert.is(await outcome(role, statement), DENIED, `${role}: ${statement}`);
    const [{ id }] = await as(role, `insert into note (title) values ('A') returning id`);
    assert.is(await a.title(id, NO_CACHE), 'A');
    await as(role, `update note set title = 'B'`);
    assert.is(await a.title(id, NO_CACHE), 'B');
  }
  assert.is(await add(a, 'k'), 'OK', 'an instance that had its rights as PUBLIC');
});

test('it waits for no table, keeps the triggers as they are, and then has nothing to do', async () => {
  await as(owner, documentedGrants(app), OLD);
  await as(
    owner,
    `create or replace trigger change_log after insert or update or delete on note for each row
    when (current_user <> 'nobody') execute function note_change_log('note:', 'note:list')`,
  );
  const triggers = () =>
    database.query('select pg_get_triggerdef(oid), tgenabled from pg_trigger order by oid');
  const before = await triggers();
  const busy = await database.connect();
  await busy.query('begin; lock table note, change_log, change_log_epoch, idempotency_record');
  await as(owner, 'set local lock_timeout = 1000', upgradeSql());
  // A transaction that has no id has written nothing.
  for (const role of [owner, app]) {
    const rows = await as(
      role,
      'set local lock_timeout = 1000',
      upgradeSql(),
      'select pg_current_xact_id_if_assigned() as id',
    );
    assert.equal(rows, [{ id: null }]);
  }
  await busy.query('rollback');
  assert.equal(await triggers(), before);
  assert.equal([await add(await start(app), 'k'), warnings], ['OK', []]);
});

test('a role that cannot poll is refused, with what it lacks', async () => {
  await as(owner, upgradeSql(), NOTE, trackTableSql({ table: 'note', list: [] }), documentedGrants(app));
  await as(owner, `revoke update on change_log_epoch from ${app}`);
  assert.match(await start(app).catch(({ message }) => message), 'lacks update on change_log_epoch');
});

test.run();
