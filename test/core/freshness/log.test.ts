import * as assert from 'uvu/assert';
import { driverOf } from '../../../src/adapters/index.js';
import { RealServices } from '../../../src/core/engine/real-services.js';
import { pruneLog } from '../../../src/core/change-log/prune.js';
import { pruneRecords } from '../../../src/core/idempotency/records.js';
import { trackTableSql } from '../../../src/core/index.js';
import { createDatabase, eventually, onCleanup, startProxy, suite } from '../../support/index.js';
import { NO_CACHE, notesDatabase, openOrm, silent, startLibrary, stored } from '../library.js';

const test = suite('the change log');

async function databaseOf({ url }) {
  const services = new RealServices({ logger: silent }, driverOf({ orm: await openOrm(url) }));
  onCleanup(() => services.stop());
  await services.starting();
  return services.database;
}

const refusal = (database) =>
  startLibrary(database).then(
    () => 'started',
    ({ message }) => message,
  );

test('a change writes the tags of the old row and the new, and the list only when that changes', async () => {
  const database = await notesDatabase();
  await database.query(trackTableSql({ table: 'note', by: ['id', 'title'], list: ['likes'] }).join(';'));
  const tagsOf = async (change) =>
    (await database.query(`delete from change_log; ${change}; select tag from change_log`))
      .map(({ tag }) => tag)
      .sort();
  assert.equal(await tagsOf(`insert into note values (7, 'x')`), ['note.title:x', 'note:7', 'note:list']);
  assert.equal(await tagsOf(`update note set title = 'y' where id = 7`), [
    'note.title:x',
    'note.title:y',
    'note:7',
  ]);
  assert.equal(await tagsOf(`update note set likes = 1 where id = 7`), [
    'note.title:y',
    'note:7',
    'note:list',
  ]);
  assert.equal(await tagsOf(`delete from note where id = 7`), ['note.title:y', 'note:7', 'note:list']);
  assert.equal(await tagsOf(`truncate note`), ['*']);
});

test('a write is seen from a replica role, a role without rights to the log, a savepoint and a shadowed path', async () => {
  const database = await notesDatabase();
  const a = await startLibrary(database);
  await database.query(`create role ${database.name}; grant select, update on note to ${database.name}`);
  for (const [index, before] of [
    'set local session_replication_role = replica',
    `set local role ${database.name}`,
    'savepoint inner_work',
    'create temp table change_log (tag text) on commit drop',
  ].entries()) {
    await a.title(1);
    await database.query(`begin; ${before}; update note set title = '${index}' where id = 1; commit`);
    assert.is(await a.title(1, NO_CACHE), String(index), before);
  }
});

test('a change is seen in a poll that overflows, and when the log itself is truncated', async () => {
  const database = await notesDatabase();
  const a = await startLibrary(database);
  for (const [title, before, after] of [
    ['flooded', `insert into change_log (tag) select 'x' from generate_series(1, 20001)`, 'select'],
    ['erased', 'select', 'truncate change_log'],
  ]) {
    await a.title(1);
    await database.query(`${before}; update note set title = '${title}' where id = 1; ${after}`);
    assert.is(await a.title(1, NO_CACHE), title);
  }
  assert.is(a.breakwater.stats().log.gaps, 2);
});

test('a starting instance uses what Redis holds, except what has changed', async () => {
  const database = await notesDatabase();
  const a = await startLibrary(database);
  await Promise.all([a.title(1), a.title(2)]);
  await stored(database);
  await database.query(`update note set title = 'new' where id = 2`);
  const b = await startLibrary(database);
  assert.equal([await b.title(1), await b.title(2), b.batches], ['A', 'new', [[2]]]);
});

test('pruning keeps recent rows, and an instance that it overtook trusts nothing older', async () => {
  const database = await notesDatabase();
  const proxy = await startProxy(database.url);
  const [a, pruner] = [await startLibrary(database, { url: proxy.url }), await databaseOf(database)];
  const prune = async () => {
    await database.query(`update change_log_epoch set shifted_at = now() - interval '6 minutes'`);
    await pruneLog(pruner);
    return (await database.query('select tag from change_log')).map(({ tag }) => tag);
  };
  await a.title(1);
  proxy.refuse();
  await eventually(() => a.breakwater.stats().postgresBreaker === 'open');
  await database.query(`update note set title = 'missed' where id = 1;
    insert into change_log values ('9000000000000', 'from another server')`);
  assert.equal(await prune(), ['note:1']);
  await pruneLog(pruner);
  assert.is((await database.query('select from change_log')).length, 1, 'not due yet');
  assert.equal(await prune(), []);
  proxy.restore();
  await eventually(() => a.breakwater.stats().postgresBreaker === 'closed');
  assert.is(await a.title(1), 'missed');
});

test('records are pruned after retainHours, and not before', async () => {
  const database = await notesDatabase();
  const a = await startLibrary(database);
  for (const key of ['old', 'new'])
    await a.gql(`mutation { add(idempotencyKey: "${key}", title: "t") { outcome } }`, { user: 'ada' });
  await database.query(`update idempotency_record
    set expires_at = expires_at - case key when 'old' then interval '24:00:01' else interval '23:50' end`);
  await pruneRecords(await databaseOf(database));
  assert.equal(await database.query('select key from idempotency_record'), [{ key: 'new' }]);
});

test('a loader whose table is not under the log is refused at start', async () => {
  assert.match(await refusal(await createDatabase({ empty: true })), 'Run the statements of upgradeSql()');
  const database = await notesDatabase();
  await database.query(trackTableSql({ table: 'note' }).join(';'));
  assert.match(await refusal(database), 'Loader ids reads table note, which is not under the change log');
  await database.query('alter table note disable trigger change_log');
  assert.match(await refusal(database), "trackTableSql({ table: 'note', by: ['id'] })");
});

test.run();
