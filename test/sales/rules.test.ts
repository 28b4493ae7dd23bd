/** Payments, carts, limits, questions and lists, one call at a time. */
import * as assert from 'uvu/assert';
import { eventually, suite } from '../support/index.js';
import {
  assertRefused,
  FUTURE,
  LATER_PAST,
  PAST,
  type Service,
  startService,
  UNKNOWN_ID,
} from './service.js';

const test = suite('the rules of a sale');
let service: Service;
test.before(async () => void (service = await startService()));

const outcome = async (payload) => (await payload).outcome;
const hold = async (skuId, user = 'ann', quantity = 1) =>
  (await service.user(user).placeOrder({ skuId, quantity })).order.id;

test('a payment service sees, confirms and refunds orders, and sees nothing else', async () => {
  const { till } = service;
  const ann = service.user('ann', { claims: { name: 'Ann Ö', email: 'ann@example.org' } });
  const { skuId } = await service.newSku({ stock: 3, perUserLimit: 3 });
  const { id } = (await ann.placeOrder({ skuId, quantity: 2 })).order;
  const seen = async () =>
    (
      await till.query(
        `{ node(id: "${id}") { ... on Order { name email reference confirmedAt cancelledAt } } }`,
      )
    ).node;
  assert.equal(await seen(), {
    name: 'Ann Ö',
    email: 'ann@example.org',
    reference: null,
    confirmedAt: null,
    cancelledAt: null,
  });
  const { registration } = await ann.register({ activityId: await service.newActivity() });
  assert.equal(await till.query(`{ node(id: "${registration.id}") { id } }`), { node: null });

  assert.is((await till.confirmOrder({ id, reference: 'pay_1' })).order.status, 'CONFIRMED');
  assert.is(await outcome(till.confirmOrder({ id, reference: 'pay_2' })), 'ALREADY_CONFIRMED');
  assert.is(await outcome(till.cancelOrder({ id, onlyIfHeld: true })), 'ALREADY_CONFIRMED');
  assert.equal(await service.read('Sku', skuId, 'sold'), { sold: 2 });
  assertRefused(await ann.attempt('cancelOrder', { id, restock: false }), 'restock', 'FORBIDDEN');
  assert.is(await outcome(till.cancelOrder({ id, restock: false })), 'OK');
  assert.equal(await service.stockOf(skuId), { stock: 1, held: 0, sold: 0 });
  const { reference, confirmedAt, cancelledAt } = await seen();
  assert.equal([reference, confirmedAt < cancelledAt], ['pay_1', true]);
});

test('a hold is extended, never shortened, and not after its end', async () => {
  const { skuId } = await service.newSku({ holdSeconds: 600 });
  const id = await hold(skuId);
  const { expiresAt } = await service.read('Order', id, 'expiresAt');
  assert.is((await service.till.extendOrder({ id, seconds: 5 })).order.expiresAt, expiresAt);
  const beganMs = Date.now();
  assert.ok(
    Date.parse((await service.till.extendOrder({ id, seconds: 3600 })).order.expiresAt) >=
      beganMs + 3_600_000,
  );
  await service.lapse(id);
  assert.is(await outcome(service.till.extendOrder({ id, seconds: 60 })), 'EXPIRED');
});

test('a late payment takes its units anew, after closing too, if they and the limit allow', async () => {
  const { till, admin } = service;
  const { skuId } = await service.newSku({ stock: 1, opensAt: PAST });
  const id = await hold(skuId);
  await service.lapse(id);
  assert.is(await outcome(till.confirmOrder({ id })), 'EXPIRED');
  for (const [user, refusal] of [
    ['bob', 'SOLD_OUT'],
    ['ann', 'LIMIT_REACHED'],
  ]) {
    const other = await hold(skuId, user);
    assert.is(await outcome(till.confirmOrder({ id, revive: true })), refusal);
    await service.lapse(other);
  }
  await admin.updateSku({ id: skuId, input: { paused: true, closesAt: LATER_PAST } });
  assert.is((await till.confirmOrder({ id, revive: true })).order.status, 'CONFIRMED');
  assert.equal(await service.stockOf(skuId), { stock: 0, held: 0, sold: 1 });
});

test('a cart is held and paid as a whole, or not at all', async () => {
  const [ann, { till }] = [service.user('ann'), service];
  const {
    skuIds: [a, b],
  } = await service.newSkus([{ holdSeconds: 900 }, { holdSeconds: 60, stock: 2, perUserLimit: 5 }]);
  const cart = (quantity, skuId = b) => ({ items: [{ skuId: a }, { skuId, quantity }] });
  assert.equal(await ann.placeOrders(cart(3)), {
    outcome: 'SOLD_OUT',
    replayed: false,
    refusedIndex: 1,
    orders: [],
  });
  assert.is(await outcome(ann.placeOrders(cart(1, 'nonsense'))), 'NOT_FOUND');
  assert.equal(await service.stockOf(a), { stock: 10, held: 0, sold: 0 });

  const { orders } = await ann.placeOrders({ ...cart(2), idempotencyKey: 'cart' });
  assert.equal(
    orders.map(({ sku }) => sku.id),
    [a, b],
  );
  assert.is(orders[0].expiresAt, orders[1].expiresAt);
  assert.ok(Date.parse(orders[0].expiresAt) <= Date.now() + 61_000);
  assert.equal((await ann.placeOrders({ ...cart(2), idempotencyKey: 'cart' })).orders, orders);

  const ids = orders.map(({ id }) => id);
  await service.lapse(ids[1]);
  const refusal = async (args) => Object.values(await till.confirmOrders(args)).slice(0, 3);
  assert.equal(await refusal({ ids: [...ids, UNKNOWN_ID] }), ['EXPIRED', false, 1]);
  assert.equal(await refusal({ ids: [...ids, UNKNOWN_ID], revive: true }), ['NOT_FOUND', false, 2]);
  assert.is((await service.read('Order', ids[0], 'status')).status, 'HELD');
  const paid = await till.confirmOrders({ ids, revive: true, reference: 'pay' });
  assert.equal(
    paid.orders.map(({ status, reference }) => status + reference),
    ['CONFIRMEDpay', 'CONFIRMEDpay'],
  );
});

test("a product's limit covers its SKUs from when it is set, and a lower one cancels nothing", async () => {
  const [ann, { admin }] = [service.user('ann'), service];
  const {
    skuIds: [a, b, c],
    productId: id,
  } = await service.newSkus([{}, {}, {}]);
  const first = await hold(a);
  await admin.updateProduct({ id, input: { perUserLimit: 2 } });
  const { outcome: refusal, refusedIndex } = await ann.placeOrders({ items: [{ skuId: b }, { skuId: c }] });
  assert.equal([refusal, refusedIndex], ['LIMIT_REACHED', 1]);
  await hold(b);
  assert.is(await outcome(ann.placeOrder({ skuId: c })), 'LIMIT_REACHED');
  await service.lapse(first);
  await hold(c);
  await admin.updateProduct({ id, input: { perUserLimit: 1 } });
  assert.equal(await service.audit(), []);
  await admin.updateProduct({ id, input: { perUserLimit: null } });
  assert.is(await outcome(ann.placeOrder({ skuId: a })), 'OK');
});

test('a series limits sign-ups, and a swap moves a place or does nothing', async () => {
  const [ann, { admin }] = [service.user('ann'), service];
  const seriesId = await service.newSeries();
  const [a, b, full] = [
    await service.newActivity({ seriesId }),
    await service.newActivity(),
    await service.newActivity({ seriesId, capacity: 0 }),
  ];
  await admin.updateActivity({ id: b, input: { seriesId: seriesId.toUpperCase() } });
  assert.is(await outcome(admin.updateActivity({ id: b, input: { seriesId: UNKNOWN_ID } })), 'NOT_FOUND');
  assert.equal(
    (await service.read('Series', seriesId, 'activities { nodes { id } }')).activities.nodes,
    [full, b, a].map((id) => ({ id })),
  );
  const { id } = (await ann.register({ activityId: a })).registration;
  assert.is(await outcome(ann.register({ activityId: b })), 'LIMIT_REACHED');

  for (const [toActivityId, refusal] of [
    [full, 'SOLD_OUT'],
    [a, 'ALREADY_REGISTERED'],
    [UNKNOWN_ID, 'NOT_FOUND'],
  ])
    assert.is(await outcome(ann.swapRegistration({ id, toActivityId })), refusal);
  assert.is(await outcome(admin.swapRegistration({ id, toActivityId: b })), 'NOT_FOUND');
  const swapped = await ann.swapRegistration({ id, toActivityId: b });
  assert.equal([swapped.registration.status, swapped.activity.remaining], ['CONFIRMED', 9]);
  const old = await service.read('Registration', id, 'cancelledAt activity { remaining }');
  assert.equal([typeof old.cancelledAt, old.activity.remaining], ['string', 10]);
  assert.is(await outcome(ann.swapRegistration({ id, toActivityId: b })), 'ALREADY_CANCELLED');

  await admin.updateSeries({ id: seriesId, input: { perUserLimit: 2 } });
  assert.is(await outcome(ann.register({ activityId: a })), 'OK');
  const withStatus = (status) =>
    service.read('Activity', a, `registrations(status: ${status}) { nodes { id } }`);
  assert.equal((await withStatus('CANCELLED')).registrations.nodes, [{ id }]);
  assert.equal((await admin.query('{ allSeries(first: 1) { nodes { perUserLimit } } }')).allSeries.nodes, [
    { perUserLimit: 2 },
  ]);
  assert.is((await admin.deleteSeries({ id: seriesId })).series, null);
  assert.equal(await service.read('Activity', a, 'series { id }'), { series: null });
});

test('answers are checked against the questions, and a bad one fails nobody else', async () => {
  const questions = [
    { key: 'diet', label: 'Diet', required: true, choices: ['Any', 'Café'] },
    { key: 'note', label: 'Note' },
  ];
  const activityId = await service.newActivity({ questions });
  assert.equal((await service.read('Activity', activityId, 'questions { key required choices }')).questions, [
    { key: 'diet', required: true, choices: ['Any', 'Café'] },
    { key: 'note', required: false, choices: [] },
  ]);
  const signUp = (user, answers) =>
    service.user(user).attempt('register', {
      activityId,
      idempotencyKey: activityId,
      answers: Object.entries(answers).map(([key, value]) => ({ key, value })),
    });
  const note = `{"a,\\b'?$1} 🌊`;
  const counter = await service.holdCounter('activity_seats', activityId);
  const group = [
    signUp('bob', { diet: ' ' }),
    signUp('eve', { diet: 'Fish' }),
    signUp('joy', { age: '3' }),
    signUp('ann', { note, diet: ' Cafe\u0301 ' }),
  ];
  await counter.queued(4);
  await counter.release();
  const responses = await Promise.all(group);
  ['answers must', 'answers[0].value', 'answers[0].key'].forEach((field, n) =>
    assertRefused(responses[n], field),
  );
  const { id } = responses[3].data.register.registration;
  assert.equal((await service.read('Registration', id, 'answers { key value }')).answers, [
    { key: 'diet', value: 'Café' },
    { key: 'note', value: note },
  ]);

  await service.admin.updateActivity({ id: activityId, input: { questions: [] } });
  assert.is((await signUp('ann', { note, diet: ' Cafe\u0301 ' })).data.register.replayed, true);
  assert.is((await signUp('bob', {})).data.register.outcome, 'OK');
});

test('each new text and list has a bound, and the error names the field', async () => {
  const many = (length, make) => Array.from({ length }, (_, n) => make(String(n)));
  const id = UNKNOWN_ID;
  const activity = (more) => ['createActivity', { input: { title: 'A', capacity: 1, ...more } }];
  const question = (more) => activity({ questions: [{ key: 'k', label: 'L', ...more }] });
  const cases = [
    ['input.externalId', ...activity({ externalId: 'x'.repeat(201) })],
    ['input.questions ', ...activity({ questions: many(21, (key) => ({ key, label: 'L' })) })],
    ['input.questions ', ...activity({ questions: many(2, () => ({ key: 'k', label: 'L' })) })],
    ['input.questions[0].key', ...question({ key: 'x'.repeat(65) })],
    ['input.questions[0].label', ...question({ label: 'x'.repeat(201) })],
    ['input.questions[0].choices ', ...question({ choices: many(251, String) })],
    ['input.questions[0].choices[0]', ...question({ choices: ['x'.repeat(101)] })],
    ['input.waitlist', 'updateActivity', { id, input: { waitlist: null } }],
    ['input.perUserLimit', 'updateProduct', { id, input: { perUserLimit: 0 } }],
    ['input.title', 'createSeries', { input: { title: ' ', perUserLimit: 1 } }],
    ['answers ', 'register', { activityId: id, answers: many(21, (key) => ({ key, value: '' })) }],
    ['answers[0].value', 'joinWaitlist', { id, answers: [{ key: 'k', value: 'x'.repeat(1001) }] }],
    ['answers[0].value', 'swapRegistration', { id, toActivityId: id, answers: [{ key: 'k', value: '\0' }] }],
    ['items ', 'placeOrders', { items: [] }],
    ['items ', 'placeOrders', { items: many(21, (skuId) => ({ skuId })) }],
    ['items ', 'placeOrders', { items: [{ skuId: id }, { skuId: id.toUpperCase() }] }],
    ['items[0].quantity', 'placeOrders', { items: [{ skuId: id, quantity: 0 }] }],
    ['ids ', 'confirmOrders', { ids: many(21, String) }],
    ['reference', 'confirmOrder', { id, reference: 'x'.repeat(256) }],
    ['seconds', 'extendOrder', { id, seconds: 0 }],
  ];
  for (const [field, mutation, args] of cases)
    assertRefused(await service.admin.attempt(mutation, args), field);
  assertRefused(
    await service.admin.send(`{ products(filter: { search: "${'x'.repeat(201)}" }) { nodes { id } } }`),
    'filter.search',
  );
});

/** Pages through a list, one row at a time. */
async function listed(field, filter, client = service.admin) {
  const ids = [];
  const text = `query ($filter: ListFilter, $after: String) {
    ${field}(first: 1, after: $after, filter: $filter) { nodes { id } pageInfo { hasNextPage endCursor } } }`;
  for (let after = null; ;) {
    const { nodes, pageInfo } = (await client.query(text, { filter, after }))[field];
    ids.push(...nodes.map(({ id }) => id));
    if (!pageInfo.hasNextPage) return ids;
    after = pageInfo.endCursor;
  }
}

test('an externalId is unique, also in a race, and an unlisted sale is found only by admins or its id', async () => {
  const { admin, guest } = service;
  const input = { title: 'Größe (1+1)', capacity: 1, externalId: ' ext-1 ', unlisted: true };
  const made = await Promise.all([1, 2, 3].map(() => admin.createActivity({ input })));
  assert.equal(made.map(({ outcome }) => outcome).sort(), ['ALREADY_EXISTS', 'ALREADY_EXISTS', 'OK']);
  const [id, other] = new Set(made.map(({ activity }) => activity.id));
  assert.is(other, undefined);
  const taken = await admin.updateActivity({
    id: await service.newActivity(),
    input: { externalId: 'ext-1' },
  });
  assert.equal([taken.outcome, taken.activity.id], ['ALREADY_EXISTS', id]);

  assert.equal(await listed('activities', { externalId: 'ext-1' }, guest), []);
  assert.equal(await listed('activities', { externalId: 'ext-1', includeUnlisted: true }), [id]);
  assert.equal(await listed('activities', { search: 'RÖßE (1+', includeUnlisted: true }), [id]);
  assert.equal(await listed('activities', { search: 'G%1', includeUnlisted: true }), []);
  for (const filter of ['search: "a"', 'includeUnlisted: true'])
    assertRefused(
      await guest.send(`{ activities(filter: { ${filter} }) { nodes { id } } }`),
      'filter.',
      'FORBIDDEN',
    );
  await service.db.query('update activity set unlisted = false where id = $1', [id]);
  assert.equal(await listed('activities', { externalId: 'ext-1', includeUnlisted: false }, guest), [id]);

  const { productId } = await service.newSkus([], { externalId: 'ext-1' });
  const again = await admin.createProduct({ input: { name: 'Flag', externalId: 'ext-1' } });
  assert.equal([again.outcome, again.product.id], ['ALREADY_EXISTS', productId]);
  await admin.updateProduct({ id: productId, input: { unlisted: true } });
  assert.equal(await listed('products', { externalId: 'ext-1' }, guest), []);
});

test('each phase has its own order, and a product takes its phase from its SKUs', async () => {
  const window = (opens, closes?) => ({
    opensAt: `${opens}-01-01T00:00Z`,
    closesAt: closes && `${closes}-01-01T00:00Z`,
  });
  const windows = [
    window(2002),
    window(2003, 2101),
    window(2102),
    window(2101),
    window(2001, 2005),
    window(2002, 2004),
  ];
  const [activities, products] = [[], []];
  for (const each of windows) {
    activities.push(await service.newActivity({ title: 'Phased', ...each }));
    // Its siblings never outrank it.
    const siblings = [window(1990, 1991), ...(each.closesAt < '2020' ? [] : [window(2200)])];
    products.push((await service.newSkus([each, each, ...siblings], { name: 'Phased' })).productId);
  }
  for (const [field, ids] of Object.entries({ activities, products })) {
    for (const [phase, order] of Object.entries({ CURRENT: [1, 0], UPCOMING: [3, 2], PAST: [4, 5] }))
      assert.equal(
        await listed(field, { phase, search: 'phased' }),
        order.map((n) => ids[n]),
        `${field} ${phase}`,
      );
  }
});

test('a list by phase changes at the opening, with no write', async () => {
  const id = await service.newActivity({ externalId: 'soon', opensAt: FUTURE });
  const current = async () =>
    (
      await service.instances[0].gql(
        '{ activities(filter: { phase: CURRENT, externalId: "soon" }) { nodes { id } } }',
      )
    ).data.activities.nodes;
  const opensAtMs = Date.now() + 1500;
  await service.admin.updateActivity({ id, input: { opensAt: new Date(opensAtMs) } });
  const before = await current();
  if (Date.now() < opensAtMs) assert.equal(before, []);
  await eventually(() => Date.now() >= opensAtMs);
  assert.equal(await current(), [{ id }]);
});

test('the audit finds a user past a limit', async () => {
  const seriesId = await service.newSeries();
  const activityIds = [await service.newActivity({ seriesId }), await service.newActivity({ seriesId })];
  const { skuIds, productId } = await service.newSkus([{}], { perUserLimit: 1 });
  assert.equal(await service.audit(), []);
  await service.db.query(`insert into registration (activity_id, user_id) select unnest($1::uuid[]), 'ann'`, [
    activityIds,
  ]);
  await service.db.query(
    `insert into sku_order (sku_id, user_id, status, quantity, unit_price_cents) values ($1, 'ann', 'CONFIRMED', 2, 1)`,
    skuIds,
  );
  const past = { counter: 'the limit for "ann"', counted: 1, actual: 2 };
  assert.equal(
    (await service.audit()).filter(({ counter }) => counter === past.counter),
    [
      { table: 'product', id: productId, ...past },
      { table: 'series', id: seriesId, ...past },
    ],
  );
  assert.equal(
    service.instances[0].logs.filter((line) => /"level":"?(40|50|warn|error)/.test(line)),
    [],
  );
});

test.run();
