import * as assert from 'uvu/assert';
import { addActivity, codeOf } from '../../server/support.js';
import { eventually, suite, tokenFor } from '../../support/index.js';
import { startService } from '../service.js';
import { addSku, mutate, numbered, readerOf, signUps } from './support.js';

const test = suite('erasure');
let service, db, a, b, admin;

test.before(async () => {
  service = await startService(2);
  ({ db } = service);
  [a, b] = service.instances;
  admin = await tokenFor('admin', ['admin']);
});

const erase = (userId, key?) => mutate(a, admin, `eraseUser(userId: "${userId}") { outcome replayed }`, key);

/**
 * Looks in every table there is, so that one which is added later cannot be forgotten. The text must be too long to
 * turn up by chance: one fingerprint in a hundred contains any two given letters.
 */
async function tablesWith(text) {
  const tables = await db.query(
    `select tablename from pg_tables where schemaname = 'public' and tablename <> 'change_log' order by 1`,
  );
  const found = [];
  for (const { tablename } of tables)
    if ((await db.query(`select from ${tablename} as found where found::text like '%${text}%'`)).length > 0)
      found.push(tablename);
  return found;
}

/** A full activity with a waitlist and a question. */
async function addLine() {
  const input = `{ title: "Full", capacity: 0, waitlist: IN_ORDER, questions: [{ key: "diet", label: "Diet" }] }`;
  return (await mutate(a, admin, `createActivity(input: ${input}) { activity { id } }`)).activity.id;
}

test('nothing of the user is left in any table or served from any cache, and the counters add up', async () => {
  const [activityId, lineId, { skuId }] = await Promise.all([addLine(), addLine(), addSku(db)]);
  await mutate(a, admin, `updateActivity(id: "${activityId}", input: { capacity: 5 }) { outcome }`);
  const [zed, bo] = await Promise.all([
    tokenFor('zed-id', [], { name: 'zed-name', email: 'zed-@example.com' }),
    tokenFor('bo', [], { name: 'Bo Bystander' }),
  ]);
  const answers = `answers: [{ key: "diet", value: "zed-answer" }]`;
  const signUp = `register(activityId: "${activityId}", ${answers}) { outcome replayed registration { id } }`;
  const order = `placeOrder(skuId: "${skuId}") { outcome replayed }`;
  const first = await mutate(b, zed, signUp, 'sign up');
  await mutate(b, zed, order, 'order');
  await mutate(b, zed, `joinWaitlist(id: "${lineId}", ${answers}) { outcome }`);
  await mutate(b, bo, `joinWaitlist(id: "${lineId}") { outcome }`, 'join');
  await numbered(db);
  assert.equal(await tablesWith('zed-'), [
    'idempotency_record',
    'registration',
    'sale_event',
    'sku_order',
    'waitlist_entry',
  ]);

  const own = `{ activity(id: "${activityId}") { viewerRegistration { name } } sku(id: "${skuId}") { viewerOrders { name } }
    line: activity(id: "${lineId}") { waitlist { waiting viewerEntry { status } } } }`;
  const byId = `{ node(id: "${first.registration.id}") { ... on Registration { userId status name email answers { value } } } }`;
  const read = async (query, token, headers?) => (await b.gql(query, {}, { token, headers })).data;
  for (let round = 0; round < 3; round++)
    assert.match(
      JSON.stringify([await read(own, zed), await read(byId, admin)]),
      /zed-name.*WAITING.*zed-answer/,
    );

  assert.equal(await erase('zed-id', 'erase'), { outcome: 'OK', replayed: false });
  assert.equal(await tablesWith('zed-'), []);
  assert.equal(await service.audit(), []);
  assert.equal(await read(own, zed, { 'cache-control': 'no-cache' }), {
    activity: { viewerRegistration: null },
    sku: { viewerOrders: [] },
    line: { waitlist: { waiting: 1, viewerEntry: null } },
  });
  const { userId: alias, ...rest } = (await read(byId, admin)).node;
  assert.equal(rest, { status: 'CONFIRMED', name: null, email: null, answers: [] });
  await numbered(db);
  assert.equal(
    (await readerOf(b).read()).map(({ type, userId }) => [type, userId]),
    [
      ['registration.confirmed', alias],
      ['order.held', alias],
      ['waitlist.joined', alias],
      ['waitlist.joined', 'bo'],
      ['waitlist.left', alias],
    ],
  );
  assert.equal(await tablesWith('Bo Bystander'), ['waitlist_entry']);

  // Redis still holds both outcomes, and the SKU allows one unit for each user.
  const again = await mutate(b, zed, signUp, 'sign up');
  assert.equal([again.outcome, again.replayed], ['OK', false]);
  assert.is.not(again.registration.id, first.registration.id);
  assert.equal(await mutate(b, zed, order, 'order'), { outcome: 'OK', replayed: false });
  assert.is((await mutate(b, bo, `joinWaitlist(id: "${lineId}") { replayed }`, 'join')).replayed, true);
  assert.equal(await erase('zed-id', 'erase'), { outcome: 'OK', replayed: true });
  assert.ok((await tablesWith('zed-')).includes('registration'));
});

test('it reaches the answers of an order, and someone whom an admin added', async () => {
  const activityId = await addActivity(db);
  const { skuIds } = await service.newSkus([{}], { questions: [{ key: 'diet', label: 'Diet' }] });
  const person = 'for: { userId: "yan-id", name: "yan-name", email: "yan-@example.com" }';
  await mutate(a, admin, `register(activityId: "${activityId}", ${person}) { outcome }`);
  await mutate(
    a,
    admin,
    `placeOrder(skuId: "${skuIds[0]}", ${person}, answers: [{ key: "diet", value: "yan-answer" }]) { outcome }`,
  );
  await numbered(db);
  assert.equal(
    [await tablesWith('yan-'), await tablesWith('yan-answer')],
    [['registration', 'sale_event', 'sku_order'], ['sku_order']],
  );
  assert.is((await erase('yan-id')).outcome, 'OK');
  assert.equal(await tablesWith('yan-'), []);
});

test('what commits while an erasure is under way is erased too', async () => {
  const activityId = await addActivity(db);
  await db.query(
    `update activity_seats set remaining = 99 where activity_id = '${activityId}'; ${signUps(activityId, 'racer')}`,
  );
  await numbered(db);
  // Holds the erasure in its last table, after it has been through the others.
  await db.query(`create function hold() returns trigger language plpgsql as $$ begin
      while not pg_try_advisory_xact_lock(1) loop perform pg_sleep(0.01); end loop; return null; end $$;
    create trigger hold after update on sale_event execute function hold()`);
  const other = await db.connect();
  await other.query('select pg_advisory_lock(1)');
  const erased = erase('racer1');
  await eventually(
    async () =>
      (
        await db.query(
          `select from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'`,
        )
      ).length > 0,
  );
  await other.query(
    `insert into registration (activity_id, user_id, status) values ('${activityId}', 'racer1', 'CANCELLED')`,
  );
  await other.query('select pg_advisory_unlock(1)');
  assert.is((await erased).outcome, 'OK');
  assert.equal(await tablesWith('racer1'), []);
  await db.query('drop function hold cascade');
});

test('an erasure that waits for one counter holds no other, and ends once that is free', async () => {
  const [low, high] = (await Promise.all([addLine(), addLine()])).sort();
  const [cy, di] = await Promise.all([tokenFor('cy-id'), tokenFor('di')]);
  for (const id of [low, high]) await mutate(a, cy, `joinWaitlist(id: "${id}") { outcome }`);
  const counter = await service.holdCounter('activity_seats', high);
  const erased = erase('cy-id');
  await counter.queued(1);
  assert.is((await mutate(b, di, `joinWaitlist(id: "${low}") { outcome }`)).outcome, 'OK');
  await counter.release();
  assert.is((await erased).outcome, 'OK');
  assert.equal([await tablesWith('cy-id'), await service.audit()], [[], []]);
});

test('it is for admins, and says when an id is unknown or impossible', async () => {
  const attempt = async (userId, token) =>
    codeOf(
      await a.gql(
        `mutation ($id: String!) { eraseUser(idempotencyKey: "k", userId: $id) { outcome } }`,
        { id: userId },
        { token },
      ),
    );
  assert.is(await attempt('bo', await tokenFor('bo')), 'FORBIDDEN');
  assert.is(await attempt('bo', await tokenFor('till', ['payments'])), 'FORBIDDEN');
  for (const id of ['', 'x'.repeat(256), 'a\0b']) assert.is(await attempt(id, admin), 'BAD_USER_INPUT');
  assert.is((await erase('Bo ')).outcome, 'NOT_FOUND');
});

test.run();
