import * as assert from 'uvu/assert';
import { pruneEvents } from '../../../src/sales/events/jobs.js';
import { pruneContacts } from '../../../src/sales/webhooks/contacts.js';
import { registerReceivers } from '../../../src/sales/webhooks/register.js';
import { serveHere } from '../../server/in-process.js';
import { addActivity } from '../../server/support.js';
import { createDatabase, eventually, runCommand, suite, tokenFor } from '../../support/index.js';
import { settingsFor, startReceiver } from './receiver.js';
import { addSku, mutate, numbered, signUps } from './support.js';

const test = suite("a receiver's backlog");

const storeOf = (db) => ({ read: (work) => work(undefined, ({ text, values }) => db.query(text, values)) });
const prune = async (db) => {
  await db.query('select number_sale_events(1000)');
  await pruneEvents(storeOf(db), { days: 30, owedDays: 90 });
  await pruneContacts(storeOf(db));
};
const age = (db, days) => db.query(`update sale_event set created_at = now() - interval '${days} days'`);
const count = async (db, table) => (await db.query(`select from ${table}`)).length;
const contactsOf = ({ tries }) => tries.map(({ event: { type, data } }) => [type, data.name, data.email]);

test('it is delivered to a new URL, at once and from beyond the retention of events', async () => {
  const old = await startReceiver('/old');
  const moved = await startReceiver('/new', old.secrets);
  const settings = { WEBHOOK_URLS: old.url, WEBHOOK_SECRETS: old.secrets.join() };
  old.answer = (response) => (response.setHeader('retry-after', '3600'), 503);
  const { db, id, stop } = await serveHere({ env: settings });
  await db.query(signUps(id, 'owed', 2));
  await eventually(async () => (await count(db, 'webhook_cursor where failures > 0')) === 1);
  await stop();
  await age(db, 45);
  await prune(db);

  await db.query('update job_lease set expires_at = now()');
  await serveHere({ env: { ...settings, DATABASE_URL: db.url, WEBHOOK_URLS: moved.url } });
  await eventually(() => assert.equal(moved.taken, ['owed1', 'owed2']));
  await eventually(async () => (await prune(db), (await count(db, 'sale_event')) === 0));
});

test('it shows in a metric even if no instance names the receiver, and ends at its bound or when that is removed', async () => {
  const db = await createDatabase();
  const id = await addActivity(db);
  await db.query(`insert into webhook_cursor (receiver, delivered_through) values ('crm', 0);
    ${signUps(id, 'lost')}; select number_sale_events(1000)`);
  await age(db, 91);
  await db.query(signUps(id, 'kept'));
  await prune(db);
  await age(db, 45);
  await prune(db);
  assert.equal(await db.query('select user_id from sale_event'), [{ user_id: 'kept1' }]);

  const mailer = await startReceiver('/');
  const { api } = await serveHere({ env: { DATABASE_URL: db.url, ...settingsFor({ mailer }) } });
  const used = (await api.metrics()).value('breakwater_webhook_retention_used_ratio', { receiver: 'crm' });
  assert.is(used.toFixed(2), '0.50');
  assert.is((await runCommand(['webhooks', 'remove', 'CRM'], { env: { DATABASE_URL: db.url } })).code, 0);
  await prune(db);
  assert.is(await count(db, 'sale_event'), 0);
});

test('a cursor is found by its name or its URL, also one that the last release stored', async () => {
  const db = await createDatabase();
  await db.query('update sale_event_feed set numbered_through = 9');
  const unnamed = { 'a/1': ['a/1', 3], 'b/2': ['b/2', 5] };
  for (const [stored, named, expected] of [
    [unnamed, { crm: 'b/2', mailer: 'a/1', fresh: 'c/3' }, { crm: 5, mailer: 3, fresh: 9 }],
    [unnamed, { default: 'a/1' }, { default: 3, 'b/2': 5 }],
    [{ 'a/1': ['a/1', 3] }, { default: 'c/3' }, { default: 3 }],
    [{ default: ['a/1', 3] }, { mailer: 'a/1' }, { mailer: 3 }],
    [
      { crm: ['a/1', 3], mailer: ['b/2', 5] },
      { crm: 'b/2', mailer: 'a/1' },
      { crm: 3, mailer: 5 },
    ],
    [{ crm: ['a/1', 3], 'b/2': ['b/2', 5] }, { fresh: 'c/3' }, { crm: 3, 'b/2': 5, fresh: 9 }],
  ]) {
    await db.query('delete from webhook_cursor');
    for (const [name, rest] of Object.entries(stored)) {
      const insert = 'insert into webhook_cursor (receiver, address, delivered_through) values ($1, $2, $3)';
      await db.query(insert, [name, ...rest]);
    }
    const receivers = Object.entries(named).map(([name, address]) => ({ name, address }));
    await Promise.all([0, 1, 2].map(() => registerReceivers(storeOf(db), receivers)));
    const [{ cursors }] = await db.query(
      'select json_object_agg(receiver, delivered_through) as cursors from webhook_cursor',
    );
    assert.equal(cursors, expected);
  }
});

const termsOf = ({ event: { data } }) => [data.quantity, data.unitPriceCents, data.currency, data.reference];

test('a webhook has the address of a deleted subject, unless its user was erased, and that goes with the event', async () => {
  const mailer = await startReceiver('/');
  const { db, id, api } = await serveHere({ env: settingsFor({ mailer }) });
  const { skuId, productId } = await addSku(db);
  const admin = await tokenFor('admin', ['admin']);
  await db.query(`update webhook_cursor set retry_at = 'infinity';
    insert into waitlist (sale_id, activity_id, mode) values ('${id}', '${id}', 'IN_ORDER');
    insert into registration (activity_id, user_id, status, name, email)
    select '${id}', name, 'CANCELLED', name, name || '@example.com' from unnest(array['ada', 'zed']) name;
    insert into waitlist_entry (sale_id, user_id, ticket, status, email) values ('${id}', 'bo', 1, 'LEFT', 'bo@example.com')`);
  await numbered(db);
  const { outcome } = await mutate(api, admin, `deleteActivity(id: "${id}") { outcome }`);
  assert.is(outcome, 'OK');
  // In one transaction, so that this event is still to be numbered.
  await db.query(`insert into sku_order (sku_id, user_id, status, unit_price_cents, name)
    values ('${skuId}', 'cy', 'CANCELLED', 1, 'Cy'); delete from product where id = '${productId}'`);
  await mutate(api, admin, `eraseUser(userId: "zed") { outcome }`);
  assert.is(await count(db, `webhook_contact kept where kept::text like '%zed%'`), 0);
  await prune(db);

  await db.query('update webhook_cursor set retry_at = null');
  await eventually(async () => (await count(db, 'webhook_cursor where delivered_through = 4')) === 1);
  assert.equal(contactsOf(mailer), [
    ['registration.cancelled', 'ada', 'ada@example.com'],
    ['registration.cancelled', null, null],
    ['waitlist.left', null, 'bo@example.com'],
    ['order.cancelled', 'Cy', null],
  ]);
  assert.equal(termsOf(mailer.tries.at(-1)), [1, 1, 'USD', null]);
  await age(db, 31);
  await prune(db);
  assert.is(await count(db, 'webhook_contact'), 0);
});

test("an order's webhook has its quantity, price, currency and reference, also once it is deleted", async () => {
  const shop = await startReceiver('/');
  const { db } = await serveHere({ env: settingsFor({ shop }) });
  const { skuId } = await addSku(db);
  await db.query(`insert into sku_order (sku_id, user_id, status, quantity, unit_price_cents, currency, reference)
    select '${skuId}', name, 'CONFIRMED', 3, 1250, 'EUR', 'pi_' || name from unnest(array['kept', 'gone']) name;
    delete from sku_order where user_id = 'gone'`);
  await eventually(() =>
    assert.equal(shop.tries.map(termsOf), [
      [3, 1250, 'EUR', 'pi_kept'],
      [3, 1250, 'EUR', 'pi_gone'],
    ]),
  );
});

test('without a receiver, a delete keeps nothing', async () => {
  const db = await createDatabase();
  const id = await addActivity(db);
  await db.query(`insert into registration (activity_id, user_id, name) values ('${id}', 'ada', 'Ada');
    delete from activity`);
  assert.is(await count(db, 'webhook_contact'), 0);
});

test.run();
