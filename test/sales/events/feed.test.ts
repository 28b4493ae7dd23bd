import * as assert from 'uvu/assert';
import { pruneEvents } from '../../../src/sales/events/jobs.js';
import { addActivity, codeOf } from '../../server/support.js';
import { createDatabase, eventually, startInstance, suite, tokenFor } from '../../support/index.js';
import { addSku, askFeed, mutate, numbered, readerOf, signUps } from './support.js';

const test = suite('the feed of events');
let db, api, activityId, reader;

const next = async () => (await numbered(db), reader.read());
const summary = (found) => found.map(({ type, userId }) => `${type} ${userId}`);

test.before(async () => {
  db = await createDatabase();
  await db.query(`alter database ${db.name} set timezone = 'Asia/Kathmandu'`);
  api = await startInstance({ DATABASE_URL: db.url });
});

test.before.each(async () => {
  activityId = await addActivity(db);
  reader = readerOf(api);
  await numbered(db);
  const [last] = await db.query('select number, id from sale_event order by number desc limit 1');
  reader.cursor = last ? Buffer.from(`event ${last.number} ${last.id}`).toString('base64url') : null;
});

test('each change of status is one event, whether by the API, the clock or plain SQL', async () => {
  const [ada, till] = await Promise.all([tokenFor('ada'), tokenFor('till', ['payments'])]);
  const { skuId } = await addSku(db);
  const call = `register(activityId: "${activityId}") { registration { id } }`;
  const { registration } = await mutate(api, ada, call, 'twice');
  await mutate(api, ada, call, 'twice');
  await mutate(api, ada, call);
  await db.query(`update registration set name = 'Ada', status = status`);
  await db.query(`update registration set status = 'CANCELLED' where id = $1`, [registration.id]);
  await db.query(`begin; ${signUps(activityId, 'never')}; rollback`);

  const order = async () =>
    (await mutate(api, ada, `placeOrder(skuId: "${skuId}") { order { id } }`)).order.id;
  const paid = await order();
  await mutate(api, till, `confirmOrder(id: "${paid}") { outcome }`);
  await mutate(api, till, `cancelOrder(id: "${paid}") { outcome }`);
  const late = await order();
  await db.query(`update sku_order set expires_at = now() where id = $1`, [late]);
  await eventually(async () => (await db.query(`select from sku_order where status = 'HELD'`)).length === 0);
  await db.query('delete from sku_order where id = $1', [late]);

  const found = await next();
  assert.equal(
    found.map(({ type, subjectId, saleId, subject }) => [type, subjectId, saleId, subject?.__typename]),
    [
      ['registration.confirmed', registration.id, activityId, 'Registration'],
      ['registration.cancelled', registration.id, activityId, 'Registration'],
      ['order.held', paid, skuId, 'Order'],
      ['order.confirmed', paid, skuId, 'Order'],
      ['order.cancelled', paid, skuId, 'Order'],
      ['order.held', late, skuId, undefined],
      ['order.expired', late, skuId, undefined],
    ],
  );
  assert.ok(
    found.every(
      ({ userId, createdAt }) => userId === 'ada' && Math.abs(Date.parse(createdAt) - Date.now()) < 120_000,
    ),
  );
  assert.equal(await reader.read(), []);
  assert.equal(await readerOf(api, 'payments').read(), found.slice(2));
});

test('a payment and its refund that arrive together are two events', async () => {
  const [ada, till] = await Promise.all([tokenFor('ada'), tokenFor('till', ['payments'])]);
  const { skuId } = await addSku(db);
  const { order } = await mutate(api, ada, `placeOrder(skuId: "${skuId}") { order { id } }`);
  // The operations of a batch begin in one turn, and so join one group.
  const batch = ['confirmOrder', 'cancelOrder'].map((name) => ({
    query: `mutation { payload: ${name}(idempotencyKey: "${name}", id: "${order.id}") { outcome } }`,
  }));
  const response = await fetch(`${api.url}/graphql`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${till}` },
    body: JSON.stringify(batch),
  });
  assert.equal(await response.json(), Array(2).fill({ data: { payload: { outcome: 'OK' } } }));
  assert.equal(summary(await next()), ['order.held ada', 'order.confirmed ada', 'order.cancelled ada']);
});

test("an entry's changes are events too", async () => {
  await db.query(`insert into waitlist (sale_id, activity_id, mode) values ($1, $1, 'OFF')`, [activityId]);
  await db.query(`begin;
    insert into waitlist_entry (sale_id, user_id, ticket) select '${activityId}', 'w' || n, n from generate_series(1, 3) n;
    update waitlist_entry set status = (array['SERVED', 'LEFT', 'SKIPPED'])[ticket]; commit`);
  const found = await next();
  assert.equal(
    summary(found.slice(0, 3)).sort(),
    [1, 2, 3].map((n) => `waitlist.joined w${n}`),
  );
  assert.equal(summary(found.slice(3)).sort(), [
    'waitlist.left w2',
    'waitlist.served w1',
    'waitlist.skipped w3',
  ]);
  for (const { subject, subjectId, saleId } of found)
    assert.equal([subject, saleId], [{ __typename: 'WaitlistEntry', id: subjectId }, activityId]);
});

test('a rehearsal makes no events, even in one statement with a real sale', async () => {
  const staged = await addActivity(db);
  await db.query(`update activity set external_id = 'rehearsal:1' where id = $1`, [staged]);
  const { skuId } = await addSku(db, 'rehearsal:2');
  await db.query(`begin;
    insert into registration (activity_id, user_id) values ('${staged}', 'extra'), ('${activityId}', 'real');
    update registration set status = 'CANCELLED';
    insert into sku_order (sku_id, user_id, status, unit_price_cents) values ('${skuId}', 'extra', 'CANCELLED', 1);
    insert into waitlist (sale_id, activity_id, sku_id, mode) values ('${staged}', '${staged}', null, 'OFF'), ('${skuId}', null, '${skuId}', 'OFF');
    insert into waitlist_entry (sale_id, user_id, ticket, status) values ('${staged}', 'extra', 1, 'LEFT'), ('${skuId}', 'extra', 1, 'LEFT');
    commit`);
  assert.equal(summary(await next()), ['registration.confirmed real', 'registration.cancelled real']);
});

test('an open transaction stalls nothing, and its events come when it commits', async () => {
  const slow = await db.connect();
  await slow.query(`begin isolation level repeatable read; ${signUps(activityId, 'slow')}`);
  await db.query(signUps(activityId, 'quick'));
  assert.equal(summary(await next()), ['registration.confirmed quick1']);
  await slow.query('commit');
  assert.equal(summary(await next()), ['registration.confirmed slow1']);
});

test('while one numbering has not committed, no other gives out higher numbers', async () => {
  const paused = await db.connect();
  await paused.query(`begin; ${signUps(activityId, 'first')}`);
  await eventually(
    async () => (await paused.query('select number_sale_events(10) as moved')).rows[0].moved === 1,
  );
  await db.query(signUps(activityId, 'second'));
  assert.equal(await db.query('select number_sale_events(10) as moved'), [{ moved: 0 }]);
  assert.equal(await reader.read(), []);
  await paused.query('commit');
  assert.equal(summary(await next()), ['registration.confirmed first1', 'registration.confirmed second1']);
});

test("racing writers and numberers leave each subject's events in order, and each is read once", async () => {
  const ids = (await db.query(signUps(activityId, 'racer', 4))).map(({ id }) => id);
  const flip = `update registration set status = case status when 'CONFIRMED' then 'CANCELLED' else 'CONFIRMED' end where id = $1`;
  const found = [];
  await Promise.all([
    ...[0, 1, 2].map(async (writer) => {
      for (let round = 0; round < 40; round++) {
        await db.query(flip, [ids[(round + writer) % 4]]);
        await db.query('select number_sale_events(2)');
      }
    }),
    (async () => {
      for (let round = 0; round < 10; round++) found.push(...(await reader.read()));
    })(),
  ]);
  found.push(...(await next()));
  const expected = Array.from({ length: 31 }, (_, n) => `registration.${n % 2 ? 'cancelled' : 'confirmed'}`);
  for (const id of ids)
    assert.equal(
      found.filter(({ subjectId }) => subjectId === id).map(({ type }) => type),
      expected,
    );
});

test('only admins and PAYMENTS may read, and bad arguments are named', async () => {
  assert.is(codeOf(await askFeed(api, 'user')), 'FORBIDDEN');
  assert.is(codeOf(await api.gql('{ events { nodes { id } } }')), 'UNAUTHENTICATED');
  const made = (text) => Buffer.from(text).toString('base64url');
  for (const [after, first, message] of [
    [null, 0, /^first must/],
    [null, 101, /^first must/],
    ['', 1, /^after must/],
    [made(`registration 1 ${activityId}`), 1, /^after must/],
    [made(`event 1e99 ${activityId}`), 1, /^after must/],
    [made(`event 1 ${activityId}`), 1, /does not have/],
    [made(`event 999999 ${activityId}`), 1, /does not have/],
  ]) {
    const answer = await askFeed(api, 'admin', after, first);
    assert.is(codeOf(answer), 'BAD_USER_INPUT');
    assert.match(answer.errors[0].message, message);
  }
  assert.equal(
    (await askFeed(api, 'admin', ` ${reader.cursor}\n`)).data.events.pageInfo.endCursor,
    reader.cursor,
  );
});

test('a cursor is an error once a later event that its caller may read has been pruned', async () => {
  const store = { read: (work) => work(undefined, ({ text, values }) => db.query(text, values)) };
  const pruneAll = async (but = 'nobody') => {
    await numbered(db);
    await db.query(`update sale_event set created_at = now() - interval '31 days' where user_id <> $1`, [
      but,
    ]);
    await pruneEvents(store, { days: 30, owedDays: 90 });
  };
  const { skuId } = await addSku(db);
  const order = `insert into sku_order (sku_id, user_id, status, unit_price_cents) values ('${skuId}', 'bo', 'CANCELLED', 1)`;
  await db.query(order);
  await next();
  const { cursor } = reader;
  const errors = () =>
    Promise.all(['admin', 'payments'].map(async (role) => codeOf(await askFeed(api, role, cursor))));

  await pruneAll();
  assert.equal(await errors(), [undefined, undefined]);
  await db.query(`${signUps(activityId, 'old')}; ${signUps(activityId, 'young')}; ${order}`);
  await pruneAll('young1');
  assert.equal(await errors(), ['BAD_USER_INPUT', undefined]);
  assert.equal(summary(await readerOf(api).read()), ['registration.confirmed young1', 'order.cancelled bo']);
  await pruneAll();
  assert.equal(await errors(), ['BAD_USER_INPUT', 'BAD_USER_INPUT']);
  assert.match((await askFeed(api, 'admin', cursor)).errors[0].message, 'pruned');
});

test('a role that may only write registrations makes events, and a plan made for one row serves thousands', async () => {
  await db.query(`create role ${db.name}; grant select, insert, update on registration to ${db.name}`);
  const clerk = await db.connect();
  await clerk.query(`set role ${db.name}; set timezone = 'Pacific/Apia'; set datestyle = 'German'`);
  await clerk.query(
    `${signUps(activityId, 'one')}; update registration set status = 'CANCELLED' where user_id = 'one1'`,
  );
  await clerk.query(
    `${signUps(activityId, 'many', 6000)}; update registration set status = 'CANCELLED' where user_id like 'many%'`,
  );
  await numbered(db);
  assert.equal(
    await db.query('select count(*)::int, (max(number) - min(number) + 1)::int as span from sale_event'),
    [{ count: 12_002, span: 12_002 }],
  );
});

test.run();
