import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { driverOf } from '../../../src/adapters/index.js';
import { postgresOptions } from '../../../src/adapters/index.js';
import { sql } from '../../../src/core/index.js';
import { verifyConnection } from '../../../src/core/postgres/verify-connection.js';
import { readSettings } from '../../../src/server/index.js';
import { connectDatabase } from '../../../src/server/stores/database.js';
import { onCleanup, startProxy, suite, tempFolder } from '../../support/index.js';
import { failureOf, momentsDatabase, openLibrary, openOrm, sessionTests } from './sessions.js';

const test = suite('a direct connection');

sessionTests(test, (url) => url);

test('it is known to be direct, so a load and a poll are one statement each', async () => {
  const db = await momentsDatabase();
  const orm = await openOrm(postgresOptions(db.url));
  assert.equal(await verifyConnection(driverOf({ orm })), { pooler: false, tls: 'none', readOnly: false });
  const { database, follower } = await openLibrary(orm);
  const load = () => database.read(({ query }) => query(sql`select * from moment`));
  await load();
  await db.statements.reset();
  await load().then(() => follower.catchUp());
  assert.is(await db.statements.count(), 2);
});

test('the password file is read for each new connection, of the pool and of the poll', async () => {
  const db = await momentsDatabase();
  const file = join(tempFolder(), 'password');
  const rotate = async (password) => {
    writeFileSync(file, `${password}\r\n`);
    await db.query(`alter role ${db.name} password '${password}';
      select pg_terminate_backend(pid, 10000) from pg_stat_activity where usename = '${db.name}'`);
  };
  await db.query(`create role ${db.name} login superuser`).then(() => rotate('first'));
  const DATABASE_URL = Object.assign(new URL(db.url), { username: db.name, password: 'unused' }).href;
  const open = () =>
    connectDatabase(readSettings({ DATABASE_URL, DATABASE_PASSWORD_FILE: file }), [], async () => {});
  const orm = await open();
  onCleanup(() => orm.close(true));
  const { database, follower } = await openLibrary(orm);
  for (const password of ['second', ' third ']) {
    await rotate(password);
    await follower.catchUp();
    assert.equal(await database.read(({ query }) => query(sql`select id from moment`)), [{ id: 1 }]);
  }
  writeFileSync(file, '\n');
  assert.match((await failureOf(open())).message, /DATABASE_PASSWORD_FILE is empty/);
  rmSync(file);
  assert.match((await failureOf(open())).message, /DATABASE_PASSWORD_FILE cannot be read/);
});

test('a start outlasts a first connection that gets no answer', async () => {
  const proxy = await startProxy((await momentsDatabase()).url);
  const neverAnswered = proxy.holdAfter(() => true, new Promise(() => {}));
  const settings = readSettings({ DATABASE_URL: `${proxy.url}?connect_timeout=1` });
  const orm = await connectDatabase(settings, [], () => neverAnswered);
  onCleanup(() => orm.close(true));
  assert.equal(await orm.em.execute('select id from moment'), [{ id: 1 }]);
});

test.run();
