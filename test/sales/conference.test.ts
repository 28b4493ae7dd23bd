/** The statements behind a shared capacity, a sale's requirements, and calling it off. The unit tests have the rules' finer points. */
import * as assert from 'uvu/assert';
import { eventually, suite } from '../support/index.js';
import { answersOf, asked, attempt, call } from './admin/support.js';
import { assertRefused, FUTURE, type Service, startService, tally, UNKNOWN_ID } from './service.js';

const test = suite('a shared capacity and requirements, on two instances');
let service: Service;
test.before(async () => void (service = await startService(2)));
test.after.each(async () => assert.equal(await service.audit(), []));

let calls = 0;
const as = (userId: string, roles: string[] = []) => service.user(userId, { on: calls++, roles });
const order = (userId: string, args: object) => call(as(userId), 'placeOrder', args, 'order { id }');
const join = (userId: string, args: object) => call(as(userId), 'joinWaitlist', args, 'entry { id }');
const crowd = (size: number, ask: (userId: string, n: number) => Promise<{ outcome: string }>) =>
  Promise.all(Array.from({ length: size }, (_, n) => ask(`user ${n}`, n)));
const holders = async (skuIds: string[]) =>
  (
    await service.db.query(
      `select user_id from sku_order where sku_id = any($1) and status = 'HELD' order by 1`,
      [skuIds],
    )
  )
    .map(({ user_id }) => user_id)
    .join(' ');
const used = async (saleId: string) =>
  (await service.db.query('select used from sale_code where sale_id = $1', [saleId]))[0].used;

test("a rush on three SKUs stops at the capacity, which another SKU's due hold leaves and a write-off keeps", async () => {
  const { skuIds } = await service.newSkus([{}, {}, {}], { capacity: 12 });
  const first = await order('ann', { skuId: skuIds[0] });
  assert.equal(tally(await crowd(30, (user, n) => order(user, { skuId: skuIds[n % 3] }))), {
    OK: 11,
    SOLD_OUT: 19,
  });
  assert.equal(await service.read('Sku', skuIds[1], 'stock status'), { stock: 0, status: 'SOLD_OUT' });
  await service.lapse(first.order.id);
  const second = await order('bob', { skuId: skuIds[1] });
  assert.is((await service.till.confirmOrder({ id: first.order.id, revive: true })).outcome, 'SOLD_OUT');
  await service.till.cancelOrder({ id: second.order.id, restock: false });
  assert.equal(await service.read('Sku', skuIds[1], 'stock writtenOff'), { stock: 0, writtenOff: 1 });
});

test('a payload shows its new rows just as its replay, which loads them', async () => {
  const questions = [asked('diet')];
  const { skuIds } = await service.newSkus([{}, {}], { questions });
  const activityId = await service.newActivity({ questions });
  const [answers, person] = [
    answersOf({ diet: 'vegan' }),
    { userId: 'zoë', name: 'Zoë', email: 'z@example.com' },
  ];
  const own = 'id userId name email status createdAt cancelledAt answers { key value }';
  const ordered = `${own} quantity unitPriceCents currency expiresAt confirmedAt reference sku { id }`;
  for (const [field, args, selection] of [
    ['register', { activityId, answers, for: person }, `registration { ${own} activity { id } }`],
    ['placeOrder', { skuId: skuIds[0], answers, for: person }, `order { ${ordered} }`],
    ['placeOrders', { items: skuIds.map((skuId) => ({ skuId, answers })) }, `orders { ${ordered} }`],
  ]) {
    const send = () =>
      call(as('admin', ['admin']), field, { ...args, idempotencyKey: field }, `replayed ${selection}`);
    const [first, replay] = [await send(), await send()];
    assert.equal([first.outcome, first.replayed], ['OK', false]);
    assert.equal(replay, { ...first, replayed: true });
  }
});

test('lines share a capacity by longest wait, and a paused one keeps its units', async () => {
  const questions = [asked('diet')];
  const { skuIds, productId } = await service.newSkus(
    [{ waitlist: 'IN_ORDER' }, { waitlist: 'IN_ORDER' }, {}],
    { capacity: 0, entriesPerUser: 1, questions },
  );
  const [a, b, c] = skuIds;
  const answers = answersOf({ diet: 'vegan' });
  const entries = [];
  for (const [user, id] of Object.entries({ a1: a, b1: b, a2: a, b2: b }))
    entries.push((await join(user, { id, answers })).entry.id);
  assert.is((await join('a1', { id: b })).outcome, 'LIMIT_REACHED');
  await service.admin.updateSku({ id: a, input: { paused: true } });
  await service.admin.updateProduct({ id: productId, input: { capacity: 3 } });
  await eventually(async () => (await holders(skuIds)) === 'b1');
  assert.equal(
    [(await order('eve', { skuId: c })).outcome, await service.read('Sku', c, 'stock')],
    ['SOLD_OUT', { stock: 0 }],
  );
  await service.admin.updateSku({ id: a, input: { paused: false } });
  await eventually(async () => (await holders(skuIds)) === 'a1 a2 b1');
  assert.equal(await service.read('WaitlistEntry', entries[0], 'order { answers { key value } }'), {
    order: { answers },
  });
});

test('the draws of one product alternate at its capacity', async () => {
  const draw = { waitlist: 'DRAW', opensAt: FUTURE };
  const { skuIds } = await service.newSkus([draw, draw], { capacity: 4 });
  await crowd(10, (user, n) => join(user, { id: skuIds[n < 7 ? 0 : 1] }));
  const guest = await call(service.admin, 'placeOrder', { skuId: skuIds[0], for: { userId: 'guest' } });
  assert.is(guest.outcome, 'IN_USE');
  await service.db.query('update sku set opens_at = now() where id = any($1)', [skuIds]);
  const held = () => Promise.all(skuIds.map(async (id) => (await service.stockOf(id)).held));
  await eventually(async () => (await held()).join() === '2,2');
});

test("a code's uses are taken, handed on by a served entry, and given back", async () => {
  const id = await service.newActivity({ capacity: 2, waitlist: 'IN_ORDER', requires: { code: true } });
  await call(service.admin, 'setCodes', { id, codes: ['Früh-Bird'], uses: 2 });
  const code = ' FRÜH-bird ';
  const results = await crowd(8, (user) =>
    call(as(user), 'register', { activityId: id, code }, 'registration { id }'),
  );
  assert.equal(tally(results), { OK: 2, NOT_ELIGIBLE: 6 });
  await call(service.admin, 'setCodes', { id, codes: [code], uses: 5 });
  const [served, left] = [
    await join('ann', { id, code }),
    await join('bob', { id, code }),
    await join('cy', { id, code }),
  ];
  assert.equal([(await join('eve', { id, code })).outcome, await used(id)], ['NOT_ELIGIBLE', 5]);
  await service.admin.leaveWaitlist({ id: left.entry.id });
  await call(service.admin, 'eraseUser', { userId: 'cy' });
  await service.admin.cancelRegistration({
    id: results.find(({ outcome }) => outcome === 'OK').registration.id,
  });
  await eventually(
    async () => (await service.read('WaitlistEntry', served.entry.id, 'status')).status === 'SERVED',
  );
  assert.is(await used(id), 2);
  assert.is((await service.read('Activity', id, 'waitlist { removedIds }')).waitlist.removedIds.length, 2);
});

test("an expired order's code may be taken by another, and its revival is then refused", async () => {
  const { skuId } = await service.newSku({ requires: { code: true } });
  await call(service.admin, 'setCodes', { id: skuId, codes: ['only-once'] });
  const late = await order('ann', { skuId, code: 'only-once' });
  await service.lapse(late.order.id);
  const next = await order('bob', { skuId, code: 'only-once' });
  const revive = async () => (await service.till.confirmOrder({ id: late.order.id, revive: true })).outcome;
  assert.is(await revive(), 'NOT_ELIGIBLE');
  await service.till.cancelOrder({ id: next.order.id });
  assert.equal([await revive(), await used(skuId)], ['OK', 1]);
});

test('a workshop needs a paid ticket and a role, except for whom an admin names', async () => {
  const { skuId, productId } = await service.newSku();
  const activityId = await service.newActivity({ requires: { productId, role: 'member' } });
  const register = async (roles = ['member']) => (await as('ann', roles).register({ activityId })).outcome;
  assert.is((await order('ann', { skuId, expectedPriceCents: 499 })).outcome, 'PRICE_CHANGED');
  const ticket = await order('ann', { skuId, expectedPriceCents: 500 });
  assert.is(await register(), 'NOT_ELIGIBLE');
  await service.till.confirmOrder({ id: ticket.order.id });
  assert.equal([await register([]), await register()], ['NOT_ELIGIBLE', 'OK']);

  const speaker = { userId: 'grace', name: 'Grace', email: null };
  const added = await call(
    service.admin,
    'register',
    { activityId, for: speaker },
    'registration { userId name email }',
  );
  assert.equal(added.registration, speaker);
  assertRefused(await attempt(as('ann'), 'register', { activityId, for: speaker }), 'for', 'FORBIDDEN');
});

const callOff = (id: string) => call(service.admin, 'callOff', { id }, 'node { id }');
const untilCancelled = () =>
  eventually(async () => (await service.db.query('select from call_off')).length === 0);

test('a product that is called off closes at once, and all are cancelled even while one order is locked', async () => {
  const { skuIds, productId } = await service.newSkus([{ stock: 3, waitlist: 'IN_ORDER' }, {}]);
  const [skuId, other] = skuIds;
  const [paid, held, locked] = (await crowd(3, (user) => order(user, { skuId }))).map(
    (each) => each.order.id,
  );
  await service.till.confirmOrder({ id: paid, reference: 'pay 1' });
  const { entry } = await join('waiter', { id: skuId });
  const late = (await order('late', { skuId: other })).order.id;
  await service.lapse(late);
  const client = await service.db.connect();
  await client.query(`begin; select from sku_order where id = '${locked}' for update`);

  assert.equal([(await callOff(other)).outcome, (await callOff(other)).outcome], ['OK', 'CLOSED']);
  assert.equal(await callOff(productId), { outcome: 'OK', node: { id: productId } });
  const refused = await Promise.all([
    callOff(productId),
    order('eve', { skuId }),
    join('eve', { id: skuId }),
    service.till.confirmOrder({ id: held }),
    service.till.confirmOrder({ id: late, revive: true }),
    service.admin.addSku({ productId, input: { name: 'Red', priceCents: 1, stock: 1 } }),
  ]);
  assert.equal(tally(refused), { CLOSED: 6 });
  await eventually(async () => (await service.read('WaitlistEntry', entry.id, 'status')).status === 'LEFT');
  assert.equal(await service.read('Order', paid, 'status reference'), {
    status: 'CANCELLED',
    reference: 'pay 1',
  });
  assert.equal(await service.stockOf(skuId), { stock: 2, held: 1, sold: 0 });
  await client.query('commit');
  await untilCancelled();
  assert.equal(
    [await holders(skuIds), await service.read('Order', late, 'status')],
    ['', { status: 'EXPIRED' }],
  );
});

test('an activity that is called off in a rush keeps nobody, and gives back its codes', async () => {
  const id = await service.newActivity({ capacity: 30, requires: { code: true } });
  await call(service.admin, 'setCodes', { id, codes: ['rained-off'], uses: 30 });
  const register = (user: string) => call(as(user), 'register', { activityId: id, code: 'rained-off' });
  await register('ann');
  await crowd(20, (user, n) => (n === 10 ? callOff(id) : register(user)));
  await untilCancelled();
  assert.equal(
    [await service.read('Activity', id, 'status remaining'), await used(id)],
    [{ status: 'CLOSED', remaining: 30 }, 0],
  );
  assert.equal(
    [(await callOff(UNKNOWN_ID)).outcome, (await callOff('nonsense')).outcome],
    ['NOT_FOUND', 'NOT_FOUND'],
  );
});

test('bad input names its field, also in a cart', async () => {
  const { skuIds } = await service.newSkus([{}, {}], { questions: [asked('diet', { required: true })] });
  const [good, skuId] = [{ skuId: skuIds[0], answers: answersOf({ diet: 'any' }) }, skuIds[1]];
  const bad = { answers: [], code: 'x'.repeat(65), expectedPriceCents: -1 };
  for (const [field, value] of Object.entries(bad)) {
    const item = { ...good, skuId, [field]: value };
    assertRefused(await attempt(as('ann'), 'placeOrder', item), field);
    assertRefused(await attempt(as('ann'), 'placeOrders', { items: [good, item] }), `items[1].${field}`);
  }
  for (const [field, value] of Object.entries({ userId: ' ', name: 'x'.repeat(321), email: 'x'.repeat(321) }))
    assertRefused(
      await attempt(service.admin, 'placeOrder', { ...good, for: { userId: 'ann', [field]: value } }),
      `for.${field}`,
    );
});

test('the audit finds each rule broken by hand', async () => {
  const line = { waitlist: 'IN_ORDER', stock: 0 };
  const { skuIds, productId } = await service.newSkus([{}, line, line]);
  await call(service.admin, 'setCodes', { id: skuIds[0], codes: ['by-hand'] });
  await order('ann', { skuId: skuIds[0] });
  for (const id of skuIds.slice(1)) await join('bob', { id });
  const set = (rules: string, uses: number, calledOff: string) =>
    service.db.query(`update product set ${rules} where id = '${productId}';
      update sale_code set used = ${uses} where sale_id = '${skuIds[0]}';
      update sku set called_off_at = ${calledOff} where id = '${skuIds[0]}'`);
  await set('capacity = 0, entries_per_user = 1', 1, 'now()');
  assert.equal(
    (await service.audit()).map(({ counter, counted, actual }) => `${counter}: ${counted} ${actual}`),
    ['capacity: 0 1', 'the entries of "bob": 1 2', 'used: 1 0', 'left after calling off: 0 1'],
  );
  await set('capacity = null, entries_per_user = null', 0, 'null');
});

test.run();
