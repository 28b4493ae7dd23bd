import pg from 'pg';
import * as assert from 'uvu/assert';
import {
  createDatabase,
  dedicatedPostgres,
  dedicatedRedis,
  eventually,
  gate,
  startProxy,
  suite,
} from './index.js';
import { queryOnce, sqlFor } from './sql.js';
import { isDataRead } from './statements.js';

const test = suite('test support');
const outcome = (promise) =>
  promise.then(
    () => 'answered',
    () => 'failed',
  );

test('counts the data reads of one database, without background work or its own queries', async () => {
  const [db, other] = [await createDatabase({ empty: true }), await createDatabase({ empty: true })];
  for (const { query, url, statements } of [db, other]) {
    await query('create table sku (id int)');
    await statements.reset();
    const client = new pg.Client(url);
    await client.connect();
    await client.query('select * from "sku" as "s0"');
    await client.query('select /* background */ count(*) from sku');
    await client.end();
    await query('select id from sku');
  }
  assert.is(await db.statements.dataReads(), 1);
  assert.is(await db.statements.count(), 2);
  await db.statements.reset();
  assert.equal([await db.statements.count(), await other.statements.count()], [0, 2]);
});

test('tells data tables from others', () => {
  assert.ok(isDataRead('select 1 from unnest($1) u join "public"."sku_stock" s on true'));
  assert.not(isDataRead('select 1 from product_note'));
  assert.not(isDataRead('delete from activity'));
});

test('a dedicated Redis pauses, and restarts from an old dump', async () => {
  const redis = await dedicatedRedis();
  await redis.client.set('key', 'old');
  await redis.save();
  redis.pause();
  const written = redis.client.set('key', 'new');
  redis.resume();
  await written;
  await redis.flush();
  assert.is(await redis.client.get('key'), null);
  await redis.restart();
  assert.is(await redis.client.get('key'), 'old');
});

test('a dedicated Postgres keeps its commits through a crash, and goes back to a copy', async () => {
  const postgres = await dedicatedPostgres();
  await postgres.query('create table note as select 1 as n');
  const copy = await postgres.copy();
  await postgres.query('update note set n = 2');
  await postgres.crash();
  assert.is(await outcome(postgres.query('select')), 'failed');
  await postgres.restart();
  assert.equal(await postgres.query('table note'), [{ n: 2 }]);
  await postgres.restore(copy);
  assert.equal(await postgres.query('table note'), [{ n: 1 }]);
});

test('a paused Postgres answers nothing, even on an open connection', async () => {
  const postgres = await dedicatedPostgres();
  const client = await postgres.connect();
  postgres.pause();
  assert.is(await outcome(client.query({ text: 'select', query_timeout: 100 })), 'failed');
  postgres.resume();
  assert.equal(await postgres.query('select 1 as n'), [{ n: 1 }]);
});

test('a detached standby is promoted without the last commits, behind a repointed proxy', async () => {
  const primary = await dedicatedPostgres();
  const standby = await primary.standby();
  const proxy = await startProxy(primary.url);
  await primary.query('create table note as select 1 as n');
  await standby.caughtUp();
  await standby.detach();
  await queryOnce(proxy.url, 'update note set n = 2');
  await primary.crash();
  await standby.promote();
  proxy.repoint(standby.url);
  assert.equal(await queryOnce(proxy.url, 'update note set n = n + 10 returning n'), [{ n: 11 }]);
});

test('the proxy cuts between a commit and its reply', async () => {
  const db = await createDatabase();
  const proxy = await startProxy(db.url);
  const client = await sqlFor(proxy.url).connect();
  const cut = proxy.cutAfter((bytes) => bytes.includes('commit'));
  await client.query('begin; create table note as select 1 as n');
  assert.is(await outcome(client.query('commit')), 'failed');
  await cut;
  assert.equal(await db.query('table note'), [{ n: 1 }]);
});

test('the proxy holds replies, of one connection or of all', async () => {
  const db = await createDatabase();
  const proxy = await startProxy(db.url);
  const client = await sqlFor(proxy.url).connect();
  const holdOne = () => {
    const release = gate();
    void proxy.holdAfter((bytes) => bytes.includes('create'), release);
    return release;
  };
  for (const [table, hold] of Object.entries({ one: holdOne, every: proxy.holdReplies })) {
    const release = hold();
    let answered = false;
    const reply = client.query(`create table ${table}_note ()`).then(() => (answered = true));
    await eventually(() => db.query(`table ${table}_note`));
    assert.not(answered);
    release.open();
    await reply;
  }
});

test('the proxy swallows, refuses and recovers', async () => {
  const proxy = await startProxy((await createDatabase()).url);
  const client = await sqlFor(proxy.url).connect();
  proxy.swallow();
  const error = await client.query({ text: 'select', query_timeout: 100 }).catch((thrown) => thrown);
  assert.match(error.message, 'timeout');
  proxy.refuse();
  assert.is(await outcome(queryOnce(proxy.url, 'select')), 'failed');
  proxy.restore();
  assert.is(await outcome(queryOnce(proxy.url, 'select')), 'answered');
});

test.run();
