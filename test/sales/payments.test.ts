/** examples/payments, against a real instance and a mock payment service. */
import * as assert from 'uvu/assert';
import { breakwaterAt } from '../../examples/payments/breakwater.js';
import { createShop } from '../../examples/payments/shop.js';
import { eventually, gate, type Json, suite, tokenFor } from '../support/index.js';
import { call } from './admin/support.js';
import { keptCents, mockPaymentService, type Move } from './payment-service.js';
import { type Service, startService } from './service.js';

const test = suite('the payments example');

let service: Service;
let breakwater: ReturnType<typeof breakwaterAt>;

const tillOf = async (name: string) =>
  breakwaterAt(`${service.instances[0]!.url}/graphql`, await tokenFor(name, ['payments']));
const refusalOf = (begun: Promise<unknown>) =>
  begun.then(
    () => 'It was not refused.',
    ({ message }) => message,
  );

test.before(async () => {
  service = await startService();
  breakwater = await tillOf('till');
});

/** Ann holds the last two of one SKU and the last one of another, and has begun to pay. */
async function checkOut({ seesRefunds = true } = {}) {
  const payments = mockPaymentService({ seesRefunds });
  const shop = createShop(breakwater, payments.client);
  const { skuIds } = await service.newSkus(
    [2, 1].map((stock) => ({ stock, perUserLimit: 2, holdSeconds: 60 })),
  );
  const items = skuIds.map((skuId, index) => ({ skuId, quantity: 2 - index }));
  const orderIds: string[] = (await service.user('ann').placeOrders({ items })).orders.map(({ id }) => id);
  const begin = () => shop.beginPayment('ann', orderIds);
  const payment = await begin();
  const orders = () => service.db.query('select * from sku_order where id = any($1)', [orderIds]);
  const expire = () => Promise.all(orderIds.map(service.lapse));
  return {
    ...{ payments, shop, skuIds, orderIds, begin, payment, orders, expire },
    /** The money kept, each order's status, and the first SKU's stock, held and sold units. */
    state: async () => [
      [...payments.checkouts.values()].reduce((sum, checkout) => sum + keptCents(checkout), 0),
      ...(await orders()).map(({ status }) => status),
      Object.values((await service.stockOf(skuIds[0]!))!).join(),
    ],
    /** Each notice comes twice at once, and once more afterwards. */
    async notify({ id }: Json, move?: Move) {
      if (move) payments.move(id, move);
      await Promise.all([shop.onNotice({ paymentId: id }), shop.onNotice({ paymentId: id })]);
      await shop.onNotice({ paymentId: id });
    },
    /** The holds end, and Bo takes a part of the cart. The result gives it back. */
    async loseToBo() {
      await expire();
      const { order } = await service.user('bo').placeOrder({ skuId: skuIds[1] });
      return () => service.user('bo').cancelOrder({ id: order.id });
    },
    /** A copy of the notice that stops before its first call of this mutation. The result lets it finish. */
    async slowCopy(mutation: string) {
      const [arrived, goOn] = [gate(), gate()];
      const slowly = async (query: string, variables: object) => {
        if (query.includes(mutation)) await (arrived.open(), goOn);
        return breakwater(query, variables);
      };
      const done = createShop(slowly, payments.client).onNotice({ paymentId: payment.id });
      await Promise.race([arrived, done]);
      return () => (goOn.open(), done);
    },
  };
}

const [HELD, SOLD, ENDED] = [
  [0, 'HELD', 'HELD', '0,2,0'],
  [1500, 'CONFIRMED', 'CONFIRMED', '0,0,2'],
  [0, 'CANCELLED', 'CANCELLED', '2,0,0'],
];

test('paid: the holds are extended, then confirmed once with the reference', async () => {
  const { payments, payment, orders, notify, state } = await checkOut();
  assert.equal([payment.amountCents, payment.currency], [1500, 'USD']);
  for (const order of await orders()) assert.ok(order.expires_at - order.created_at > 1_000_000);
  await notify(payment, 'debit');
  assert.equal(await state(), HELD);

  await notify(payment, 'clear');
  assert.equal(await state(), SOLD);
  for (const { reference } of await orders()) assert.is(reference, payment.id);

  // Another user's keys are like keys that have expired: the notice is no replay, and still refunds nothing.
  await createShop(await tillOf('till, a day later'), payments.client).onNotice({ paymentId: payment.id });
  assert.equal(await state(), SOLD);
});

test("another's orders cannot be paid for", async () => {
  const { shop, orderIds, skuIds } = await checkOut();
  for (const [user, ids] of [
    ['bo', orderIds],
    ['ann', skuIds],
    ['ann', ['nonsense']],
  ])
    assert.match(await refusalOf(shop.beginPayment(user, ids)), 'not your orders');
});

for (const status of ['CONFIRMED', 'CANCELLED', 'EXPIRED']) {
  test(`an order that is ${status} gets no second charge`, async () => {
    const { payments, payment, orderIds, begin, notify, expire } = await checkOut();
    // By then no extension is left, and each is a replay that says OK.
    for (let n = 0; n < 3; n++) await begin();
    if (status === 'CONFIRMED') await notify(payment, 'pay');
    else await (status === 'EXPIRED' ? expire() : service.user('ann').cancelOrder({ id: orderIds[1] }));
    assert.match(await refusalOf(begin()), status);
    assert.is(payments.checkouts.size, 4);
  });
}

test('a cart that could not be confirmed is refused before the charge', async () => {
  const { payments, shop } = await checkOut();
  const { skuId } = await service.newSku({ stock: 21, perUserLimit: 21 });
  const placed = await Promise.all(
    Array.from({ length: 21 }, () => service.user('cy').placeOrder({ skuId })),
  );
  const ids = placed.map(({ order }) => order.id);
  for (const cart of [ids, []]) assert.match(await refusalOf(shop.beginPayment('cy', cart)), '1 to 20');
  assert.is(payments.checkouts.size, 1);

  const { id } = await shop.beginPayment('cy', ids.slice(1));
  payments.move(id, 'pay');
  await shop.onNotice({ paymentId: id });
  assert.equal(await service.stockOf(skuId), { stock: 0, held: 1, sold: 20 });
});

test('an order that is named twice, in two letter cases, is charged once', async () => {
  const { shop, orderIds, notify, state } = await checkOut();
  await notify(await shop.beginPayment('ann', [...orderIds, orderIds[0]!.toUpperCase()]), 'pay');
  assert.equal(await state(), SOLD);
});

test('the second payment buys the cart, though the first is abandoned meanwhile', async () => {
  const { payment, begin, notify, state } = await checkOut();
  const second = await begin();
  await notify(payment, 'abandon');
  assert.equal(await state(), HELD);
  await notify(second, 'pay');
  assert.equal(await state(), SOLD);
});

test('a second and a third payment have their own time to pay, and a fourth holds the cart no longer', async () => {
  const { orderIds, begin, orders } = await checkOut();
  const nearlyOver = `update sku_order set expires_at = now() + interval '1 minute' where id = any($1)`;
  for (const isExtended of [true, true, false]) {
    await service.db.query(nearlyOver, [orderIds]);
    await begin();
    for (const order of await orders())
      assert.is(order.expires_at - order.created_at > 1_000_000, isExtended);
  }
});

test('of two payments that begin at once and both succeed, one is refunded', async () => {
  const { begin, notify, state } = await checkOut();
  const both = await Promise.all([begin(), begin()]);
  await Promise.all(both.map((payment) => notify(payment, 'pay')));
  assert.equal(await state(), SOLD);
});

test('late: it is honoured while the units are there', async () => {
  const { payment, expire, notify, state } = await checkOut();
  await expire();
  await notify(payment, 'pay');
  assert.equal(await state(), SOLD);
});

for (const seesRefunds of [true, false]) {
  const late = `late, where a refunded payment ${seesRefunds ? 'says so' : 'stays paid'}`;

  test(`${late}: it is refunded when a part is gone, and no later notice confirms it`, async () => {
    const { payments, payment, loseToBo, slowCopy, notify, state } = await checkOut({ seesRefunds });
    const giveBack = await loseToBo();
    payments.move(payment.id, 'pay');
    const finish = await slowCopy('confirmOrders');
    await notify(payment);
    await giveBack();
    await finish();
    await notify(payment);
    assert.equal(await state(), ENDED);
  });

  for (const rival of ['a copy of its notice', 'another payment']) {
    test(`${late}: ${rival} confirms the cart just before it is ended, and is refunded`, async () => {
      const { payments, payment, begin, loseToBo, slowCopy, notify, state } = await checkOut({ seesRefunds });
      const other = rival === 'another payment' ? await begin() : payment;
      const giveBack = await loseToBo();
      payments.move(payment.id, 'pay');
      const finish = await slowCopy('cancelOrder');
      await giveBack();
      await notify(other, 'pay');
      await finish();
      assert.equal(await state(), ENDED);
    });
  }
}

test('a refund that is lost after the cart was taken back is made when the notice comes again', async () => {
  const { payments, payment, loseToBo, slowCopy, notify, state } = await checkOut();
  const giveBack = await loseToBo();
  payments.move(payment.id, 'pay');
  const finish = await slowCopy('cancelOrder');
  await giveBack();
  await notify(payment);
  const { refund } = payments.client;
  payments.client.refund = () => Promise.reject(new Error('The service is down.'));
  assert.match(await refusalOf(finish()), 'is down');
  payments.client.refund = refund;
  await notify(payment);
  assert.equal(await state(), ENDED);
});

for (const goodsKept of [false, true]) {
  test(`refunded: goods that are ${goodsKept ? 'kept stay off sale' : 'returned go back on sale'}`, async () => {
    const { payments, payment, notify, state } = await checkOut();
    await notify(payment, 'pay');
    payments.refund(payment.id, goodsKept);
    await notify(payment);
    assert.equal(await state(), [0, 'CANCELLED', 'CANCELLED', goodsKept ? '0,0,0' : '2,0,0']);
  });
}

test('refunded by hand while a slow copy of its notice confirms it: the cart is taken back', async () => {
  const { payments, payment, slowCopy, notify, state } = await checkOut();
  payments.move(payment.id, 'pay');
  const finish = await slowCopy('confirmOrders');
  payments.refund(payment.id);
  await notify(payment);
  await finish();
  assert.equal(await state(), ENDED);
});

/** Calls a SKU off, and gives the shop each event of its orders from the feed, twice at once. */
async function callOff(shop: Json, id: string) {
  await call(service.admin, 'callOff', { id });
  const sql = `select type, subject_id as "subjectId" from sale_event where sale_id = $1 order by number`;
  await eventually(async () => (await service.db.query(sql, [id])).at(-1)?.type === 'order.cancelled');
  for (const event of await service.db.query(sql, [id]))
    await Promise.all([shop.onEvent(event), shop.onEvent(event)]);
}

test('called off: each paid order is refunded once, and the rest of its cart stands', async () => {
  const { shop, skuIds, payment, notify, state } = await checkOut();
  await notify(payment, 'pay');
  await callOff(shop, skuIds[0]!);
  await notify(payment);
  assert.equal((await state()).sort(), ['2,0,0', 500, 'CANCELLED', 'CONFIRMED']);
  await callOff(shop, skuIds[1]!);
  await notify(payment);
  assert.equal(await state(), ENDED);
});

test('called off: a payment that comes afterwards buys nothing, and is refunded', async () => {
  const { shop, skuIds, payment, notify, state } = await checkOut();
  await callOff(shop, skuIds[0]!);
  await notify(payment, 'pay');
  assert.equal((await state()).sort(), [0, '2,0,0', 'CANCELLED', 'HELD']);
});

test.run();
