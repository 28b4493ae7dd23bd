import { Migration } from '@mikro-orm/migrations';
import * as assert from 'uvu/assert';
import { defineFeature, migrate, readSettings } from '../../src/server/index.js';
import { connectDatabase } from '../../src/server/stores/database.js';
import { applyMigrations } from '../../src/server/migrations/migrate.js';
import { createDatabase, type Database, eventually, onCleanup, suite } from '../support/index.js';

const test = suite('indexes that a migration lists');

const notes = (definition = `(author) where author <> ''`, ...later: string[]) =>
  defineFeature({
    name: 'notes',
    migrations: ['select', ...later].map((sql, number) => ({
      name: `notes-${number}`,
      class: class extends Migration {
        static indexes = [{ name: 'note_author_index', table: 'note', definition }];
        up = () => this.addSql(sql);
      },
    })),
  });

const settingsFor = ({ url }: Database) => readSettings({ DATABASE_URL: url, LOG_LEVEL: 'error' });
const validity = async (db: Database) =>
  (await db.query(`select indisvalid from pg_index where indrelid = 'note'::regclass`)).map(
    (row) => row.indisvalid,
  );
const BUILDS = `from pg_stat_progress_create_index where datname = current_database() and phase like 'waiting%'`;

async function withNotes() {
  const db = await createDatabase();
  await db.query(`create table note as select 'ann' as author`);
  return db;
}

/** Starts as a server does, beside an open transaction that the build has to wait for. */
async function startBesideWriter(db: Database) {
  const writer = await db.connect();
  await writer.query(`begin; insert into note values ('bob')`);
  const stop = new AbortController();
  onCleanup(() => stop.abort());
  const orm = await connectDatabase(settingsFor(db), [notes()], (opened) =>
    applyMigrations(opened, { stopped: stop.signal, indexWaitMs: 1 }),
  );
  onCleanup(() => orm.close(true));
  await eventually(async () => (await db.query(`select ${BUILDS}`)).length === 1);
  return { writer, stop };
}

test('instances that start together build it once', async () => {
  const db = await withNotes();
  await db.query(`alter database ${db.name} set default_transaction_isolation = 'repeatable read'`);
  await Promise.all([1, 2, 3].map(() => migrate([notes()], settingsFor(db))));
  assert.equal(await validity(db), [true]);
  assert.is(await db.statements.count(/create index concurrently/), 1);
});

test('an open transaction holds up the build, but no start, writer or later migration', async () => {
  const db = await withNotes();
  const { writer } = await startBesideWriter(db);
  await db.query(`set lock_timeout = 1; insert into note values ('cy')`);
  assert.equal(await validity(db), [false]);

  const later = migrate([notes(undefined, 'alter table note add text text')], settingsFor(db));
  await eventually(async () => (await db.statements.count(/rollback to savepoint/)) > 0);
  await writer.query('commit');
  await later;
  assert.equal(await validity(db), [true]);
});

for (const backend of ['died too', 'goes on']) {
  test(`after a crash half-way, where the backend ${backend}, the next start ends with a valid index`, async () => {
    const db = await withNotes();
    const { writer, stop } = await startBesideWriter(db);
    stop.abort();
    if (backend === 'died too') await db.query(`select pg_terminate_backend(pid, 10000) ${BUILDS}`);
    assert.equal(await validity(db), [false]);
    await db.statements.reset();
    const next = migrate([notes()], settingsFor(db));
    await eventually(async () => (await db.statements.count(/pg_try_advisory/)) > 0);
    await writer.query('commit');
    await next;
    assert.equal(await validity(db), [true]);
    assert.is(await db.statements.count(/drop index/), backend === 'died too' ? 1 : 0);
  });
}

test('a wrong definition fails the start, and names the index', async () => {
  const db = await withNotes();
  const failure = await migrate([notes('(nobody)')], settingsFor(db)).catch((error) => error);
  assert.match(failure.message, /note_author_index could not be built: column "nobody" does not exist/);
});

test.run();
