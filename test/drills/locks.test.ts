/**
 * At full length: A counter is locked under 800 sign-ups and 3 cancellations a second, and a table under 200 orders.
 * Single rows are locked, one of them under an admin's changes. 20,000 holds over 2,000 SKUs end while another SKU is
 * locked. A migration waits behind an open read. An activity with 500,000 cancelled registrations is deleted.
 *
 * What must hold: Writes that need the lock, a pause among them, get `UNAVAILABLE` with its name. 100 other writes a
 * second all succeed, in under a second at p99.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { Migration } from '@mikro-orm/migrations';
import * as assert from 'uvu/assert';
import { sales } from '../../src/sales/index.js';
import { defineFeature, migrate, readSettings } from '../../src/server/index.js';
import { createDatabase, type Database, eventually, httpClient, type Instance } from '../support/index.js';
import { startInstance, suite } from '../support/index.js';
import { ADMIN, fieldOf, mutation, NO_CACHE, order, signUp, times } from './kit/calls.js';
import { addActivities, addDueHolds, addSku, stockOf } from './kit/data.js';
import { figure, sized, timed } from './kit/figures.js';
import { atRate, verdictOn } from './kit/paced.js';

const test = suite('Locks');

const AMPLE = 1_000_000;
/** How long a crowd keeps coming to what is locked. Each of them then waits five seconds in vain. */
const crowdFor = () => sleep(sized(200, 8000));

let database: Database, instance: Instance, activityIds: string[], otherSkuId: string;
let clients: ReturnType<typeof httpClient>[];

test.before(async () => {
  database = await createDatabase();
  // It starts as it does by default, and the first test's crowd are the first requests that it gets.
  instance = await startInstance({ DATABASE_URL: database.url, WARM_UP_SECONDS: undefined });
  // A client has at most 1,024 connections, and would do the queueing itself.
  clients = times(6, () => httpClient(instance.url));
  activityIds = await addActivities(database, 10, { capacity: AMPLE });
  otherSkuId = await addSku(database, { stock: AMPLE });
});

const newSignUp = async (id: string, client = instance) => (await signUp(crypto.randomUUID(), id))(client);
const newOrder = async (id: string, client = instance) => (await order(crypto.randomUUID(), id))(client);
const call = (name: string, id: string, more = '') =>
  mutation(`${name}(idempotencyKey: $key, id: $id ${more}) { outcome }`, { id })(instance);
const anyClient = (index: number) => clients[index % clients.length] as Instance;

async function holding(statement: string) {
  const client = await database.connect();
  await client.query(`begin; ${statement}`);
  return () => client.query('rollback');
}

const OTHER_WRITES = {
  'sign-ups': (index: number) => newSignUp(activityIds[index % activityIds.length]!),
  orders: () => newOrder(otherSkuId),
};

/** While `fault` lasts, every one of the other writes succeeds. */
async function beside<T>(
  name: string,
  fault: Promise<T>,
  others: Partial<typeof OTHER_WRITES> = OTHER_WRITES,
) {
  const results = Object.values(others).map((send) => atRate(sized(4, 50), fault, send));
  const paced = await Promise.all(results);
  for (const { verdicts } of paced) assert.equal(verdicts, ['OK']);
  figure(`${name}: other writes at p99`, Math.max(...paced.map(({ p99Ms }) => p99Ms)), 'ms', 1000);
  return fault;
}

const refusedFor = (subject: string) =>
  `UNAVAILABLE: This waited too long for a lock on ${subject}, which another transaction holds. Try again shortly.`;

test('a counter is locked under sign-ups and cancellations: they and a pause are told so, and nobody else waits', async () => {
  const [id] = (await addActivities(database, 1, { capacity: AMPLE })) as [string];
  const made = await Promise.all(times(sized(8, 30), async () => fieldOf(await newSignUp(id)).made.id));
  const release = await holding(`select from activity_seats where activity_id = '${id}' for update`);
  const crowd = crowdFor();
  const [signUps, cancellations, pause] = await beside(
    'Counter locked',
    Promise.all([
      atRate(sized(100, 800), crowd, (index) => newSignUp(id, anyClient(index))),
      atRate(sized(30, 3), crowd, (index) => call('cancelRegistration', made[index % made.length])),
      call('updateActivity', id, 'input: { paused: true }'),
    ]),
  );
  const refusal = refusedFor(`activity_seats ${id}`);
  assert.equal([signUps.verdicts, cancellations.verdicts, verdictOn(pause)], [[refusal], [refusal], refusal]);
  await release();
  assert.is(verdictOn(await newSignUp(id)), 'OK');
});

test('a table is locked under orders: they are told so, and their SKUs can still be restocked', async () => {
  const skuIds = await Promise.all(times(sized(8, 100), () => addSku(database, { stock: AMPLE })));
  const skuOf = (index: number) => skuIds[index % skuIds.length]!;
  const orderId = fieldOf(await newOrder(skuOf(0))).made.id;
  const release = await holding('lock table sku_order');
  const restock = (index: number) =>
    mutation('adjustStock(idempotencyKey: $key, skuId: $id, delta: 1) { outcome }', { id: skuOf(index) })(
      instance,
    );
  const crowd = crowdFor();
  const refused = await beside(
    'Table locked',
    Promise.all([
      atRate(sized(100, 200), crowd, (index) => newOrder(skuOf(index), anyClient(index))),
      atRate(20, crowd, () => call('confirmOrder', orderId)),
    ]),
    { 'sign-ups': OTHER_WRITES['sign-ups'], orders: restock },
  );
  for (const { verdicts } of refused) assert.equal(verdicts, [refusedFor('the table sku_order')]);
  await release();
  assert.is(verdictOn(await call('confirmOrder', orderId)), 'OK');
});

test("an order's row and a SKU's own row are locked: only the writes that need them wait", async () => {
  const orderId = fieldOf(await newOrder(otherSkuId)).made.id;
  const skuId = await addSku(database, { stock: AMPLE });
  const release = await holding(`select from sku_order where id = '${orderId}' for update;
    select from sku where id = '${skuId}' for update`);
  const crowd = sleep(sized(500, 3000));
  const waiting = Promise.all([
    call('confirmOrder', orderId),
    atRate(sized(20, 200), crowd, () => newOrder(skuId)),
  ]);
  await beside('Rows locked', crowd);
  await release();
  const [confirmation, orders] = await waiting;
  assert.equal([verdictOn(confirmation), orders.verdicts], ['OK', ['OK']]);
});

test("several of an admin's changes wait for an activity's own row: its sign-ups go on", async () => {
  const [id] = (await addActivities(database, 1, { capacity: AMPLE })) as [string];
  const release = await holding(`update activity set title = 'By hand' where id = '${id}'`);
  const changes = Promise.all(times(5, () => call('updateActivity', id, 'input: { title: "Renamed" }')));
  const refused = await beside('Changes waiting', changes, { 'sign-ups': () => newSignUp(id) });
  for (const answer of refused) assert.match(verdictOn(answer), 'waited too long for a lock on');
  await release();
});

test("a locked counter does not delay the end of other SKUs' holds", async () => {
  const stuckId = await addSku(database, { stock: 1 });
  const stuckOrder = fieldOf(await newOrder(stuckId)).made.id;
  const release = await holding(`select from sku_stock where sku_id = '${stuckId}' for update`);
  await database.query(`update sku_order set expires_at = now() - interval '1 hour' where id = $1`, [
    stuckOrder,
  ]);
  const skuIds = await addDueHolds(database, sized(50, 2000), 10);
  const stillHeld = 'select from sku_stock where sku_id = any($1) and held > 0 limit 1';
  const ended = eventually(async () => (await database.query(stillHeld, [skuIds])).length === 0, {
    timeoutMs: 60_000,
    intervalMs: 100,
  });
  const [elapsedMs] = await beside(
    'Holds ending',
    timed(() => ended),
  );
  figure('20,000 holds over 2,000 SKUs: until all are on sale again', elapsedMs, 'ms', 8000);
  await release();
  await eventually(async () => (await stockOf(database, stuckId)).stock === 1);
});

test('a migration that waits behind an open read lets the sale go on, and ends when the read does', async () => {
  class AddNote extends Migration {
    override up() {
      this.addSql('alter table registration add column note text');
      this.addSql('alter table sku_order add column note text');
    }
  }
  const notes = defineFeature({ name: 'notes', migrations: [{ name: '9001-notes', class: AddNote }] });
  const release = await holding('select from sku_order');
  const settings = readSettings({ DATABASE_URL: database.url, LOG_LEVEL: 'error' });
  const migrating = migrate([...sales, notes], settings);
  const waiting = `select from pg_locks where relation = 'sku_order'::regclass and mode = 'AccessExclusiveLock'
    and database = (select oid from pg_database where datname = current_database())`;
  await eventually(async () => (await database.query(waiting)).length > 0, { timeoutMs: 30_000 });
  await beside('Migration waiting', sleep(sized(300, 8000)));
  await release();
  await migrating;
  await database.query('select note from registration union select note from sku_order');
});

test('an activity with a great many cancelled registrations is deleted', async () => {
  const [id] = (await addActivities(database, 1)) as [string];
  await database.query(
    `insert into registration (activity_id, user_id, status) select $1, n, 'CANCELLED' from generate_series(1, $2) n`,
    [id, sized(7001, 500_000)],
  );
  const [{ id: rowId }] = await database.query('select id from registration where activity_id = $1 limit 1', [
    id,
  ]);
  const readRow = async () =>
    fieldOf(await instance.gql(`{ node(id: "${rowId}") { id } }`, {}, { ...ADMIN, ...NO_CACHE }));
  assert.equal(await readRow(), { id: rowId });
  const logged = async () =>
    (
      await database.query(
        `select count(*)::int from change_log where tag = 'registration.activity_id:${id}'`,
      )
    )[0]!.count;
  const loggedBefore = await logged();
  // In the short form a slow trigger stands in for the rows, to outlast the timeout of a statement.
  await database.query(`create function slow() returns trigger language plpgsql
      as 'begin perform pg_sleep(${sized(5.2, 0)}); return null; end';
    create trigger slow after delete on activity for each row execute function slow()`);
  const [elapsedMs, answer] = await beside(
    'Activity being deleted',
    timed(() => call('deleteActivity', id)),
  );
  assert.is(verdictOn(answer), 'OK');
  assert.equal(await database.query('select from registration where activity_id = $1 limit 1', [id]), []);
  assert.equal([await readRow(), await logged()], [null, loggedBefore]);
  figure('Deleting an activity with 500,000 cancelled registrations', elapsedMs, 'ms');
});

test.run();
