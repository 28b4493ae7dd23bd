/** examples/payments under random histories, against a real instance and a mock payment service. */
import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import * as assert from 'uvu/assert';
import { breakwaterAt } from '../../examples/payments/breakwater.js';
import { createShop } from '../../examples/payments/shop.js';
import { eventually, FULL_DRILLS, type Json, suite, tokenFor } from '../support/index.js';
import { call } from '../sales/admin/support.js';
import { keptCents, mockPaymentService, type Move } from '../sales/payment-service.js';
import { type Service, startService } from '../sales/service.js';

const test = suite('the payments example, under random histories');

const [HISTORIES, AT_ONCE] = [FULL_DRILLS ? 200 : 24, 8];
const CRASH = new Error('The backend crashed.');

const WEIGHTS = {
  begin: 4,
  pay: 6,
  decline: 1,
  abandon: 1,
  debit: 1,
  clear: 2,
  bounce: 1,
  refundByHand: 1,
  settleRefund: 1,
  lapse: 2,
  rivalOrders: 3,
  rivalCancels: 2,
  buyerCancels: 1,
  callOff: 1,
  deliverEvent: 2,
  deliver: 6,
  deliverAgain: 4,
  forgetKeys: 1,
  step: 12,
  crashBeforeCall: 1,
  crashAfterCall: 1,
};
type Kind = keyof typeof WEIGHTS;
const kinds = Object.entries(WEIGHTS).flatMap(([kind, weight]) => Array<Kind>(weight).fill(kind as Kind));
const histories = fc.record({
  seesRefunds: fc.boolean(),
  // The number picks the cart, payment, notice or call that an event is about.
  events: fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat(999)), { minLength: 60, maxLength: 60 }),
});

/** Holds each call that the shop makes until the history lets it go, so that a seed decides how they interleave. */
function heldCalls() {
  const waiting: ((crash?: 'before' | 'after') => Promise<void>)[] = [];
  return {
    waiting,
    hold:
      (call: (...args: Json[]) => Promise<unknown>) =>
      (...args: Json[]) =>
        new Promise((resolve, reject) => {
          waiting.push(async (crash) => {
            if (crash !== 'before') await call(...args).then(crash ? () => {} : resolve, reject);
            if (crash) reject(CRASH);
          });
        }),
    async release(pick: number, crash?: 'before' | 'after') {
      await waiting.splice(pick % waiting.length, 1)[0]?.(crash);
      await nextTurn();
    },
  };
}

async function play(service: Service, { seesRefunds, events }: Json) {
  const [buyerId, rival] = [randomUUID(), service.user(randomUUID())];
  const buyer = service.user(buyerId);
  const { skuIds } = await service.newSkus([500, 70].map((priceCents) => ({ priceCents, stock: 1 })));
  const { orders } = await buyer.placeOrders({ items: skuIds.map((skuId) => ({ skuId, quantity: 1 })) });
  const orderIds: string[] = orders.map(({ id }: Json) => id);
  const carts = [orderIds, orderIds, [orderIds[0]], [orderIds[1]]];

  const [notices, rivalsOrders, failures]: [string[], string[], unknown[]] = [[], [], []];
  const payments = mockPaymentService({ seesRefunds, notify: (id) => void notices.push(id) });
  const calls = heldCalls();
  // Another user has none of the keys, just as the same one has none a day later.
  const newTill = async () =>
    breakwaterAt(`${service.instances[0]!.url}/graphql`, await tokenFor(randomUUID(), ['payments']));
  let till = await newTill();
  const { create, get, refund } = payments.client;
  const shop = createShop(
    calls.hold((query, variables) => till(query, variables)),
    { create: calls.hold(create), get: calls.hold(get), refund: calls.hold(refund) },
  );

  const begin = (cart: unknown) =>
    void shop.beginPayment(buyerId, cart).catch((error) => {
      if (error !== CRASH && !/cannot be paid for/.test(error.message)) failures.push(error);
    });
  /** A payment's id stands for its notice, and an order's for its event. Each comes again after a crash. */
  const deliver = (id?: string) =>
    void (
      id &&
      (orderIds.includes(id)
        ? shop.onEvent({ type: 'order.cancelled', subjectId: id })
        : shop.onNotice({ paymentId: id })
      ).catch((error) => (error === CRASH ? notices.push(id) : failures.push(error)))
    );
  async function finish() {
    for (let n = 0; calls.waiting.length + notices.length > 0; n++) {
      assert.ok(n < 2000, 'The notices never end.');
      deliver(notices.pop());
      await calls.release(n * 7);
    }
  }

  async function act(kind: Kind, pick: number) {
    const oneOf = <Item>(items: Item[]) => items[pick % items.length];
    const checkout = oneOf([...payments.checkouts.values()]);
    if (kind === 'begin') return begin(oneOf(carts));
    if (kind === 'deliver') return deliver(notices.splice(pick % notices.length, 1)[0]);
    if (kind === 'deliverAgain') return deliver(checkout?.id);
    if (kind === 'deliverEvent') return deliver(oneOf(orderIds));
    if (kind === 'callOff') return pick % 3 === 0 && call(service.admin, 'callOff', { id: oneOf(skuIds) });
    if (kind === 'crashBeforeCall') return calls.release(pick, 'before');
    if (kind === 'crashAfterCall') return calls.release(pick, 'after');
    if (kind === 'buyerCancels') return pick % 3 === 0 && buyer.cancelOrder({ id: oneOf(orderIds) });
    if (kind === 'rivalCancels') return rivalsOrders[0] && rival.cancelOrder({ id: rivalsOrders.shift() });
    if (kind === 'step') for (const n of [1, 2, 3]) await calls.release(pick * n);
    else if (kind === 'lapse') for (const id of oneOf(carts)!) await service.lapse(id!);
    else if (kind === 'forgetKeys') till = await finish().then(newTill);
    else if (kind === 'rivalOrders') {
      const { order } = await rival.placeOrder({ skuId: oneOf(skuIds) });
      if (order) rivalsOrders.push(order.id);
    } else if (kind === 'refundByHand') {
      // No shop can learn of this refund through a client that does not see it.
      if (seesRefunds && checkout!.intent === 'succeeded') payments.refund(checkout!.id, pick % 3 === 0);
    } else if (kind === 'settleRefund') payments.settleRefund(checkout!.id);
    else payments.move(checkout!.id, kind satisfies Move);
  }

  /** Whenever no notice is outstanding, each payment's money is exactly the price of the orders that it confirmed. */
  async function assertBalanced() {
    await eventually(
      async () =>
        (await service.db.query('select from call_off where sale_id = any($1)', [skuIds])).length === 0,
    );
    notices.push(...orderIds);
    await finish();
    assert.equal(failures, []);
    const confirmed = await service.db.query(
      `select reference, sum(quantity * unit_price_cents)::int as cents from sku_order
       where id = any($1) and status = 'CONFIRMED' group by 1`,
      [orderIds],
    );
    const kept = [...payments.checkouts.values()].filter(keptCents);
    assert.equal(
      Object.fromEntries(kept.map((checkout) => [checkout.id, keptCents(checkout)])),
      Object.fromEntries(confirmed.map(({ reference, cents }) => [reference, cents])),
    );
  }

  // Two begin at once, as after a double click.
  for (const cart of [orderIds, carts[events[0][1] % carts.length]]) begin(cart);
  await finish();
  for (const [kind, pick] of events) await act(kind, pick);
  await assertBalanced();

  // Whatever was refunded stays unsold when its units are free and its notice comes again.
  for (const id of rivalsOrders) await rival.cancelOrder({ id });
  till = await newTill();
  notices.push(...payments.checkouts.keys());
  await assertBalanced();
  return [...payments.checkouts.values()];
}

test('the money kept always equals the confirmed orders', async () => {
  const service = await startService();
  const left = [...fc.sample(histories, { seed: 4217, numRuns: HISTORIES }).entries()];
  const ends = { kept: 0, refunded: 0, unpaid: 0 };
  const playAll = async () => {
    for (let next; (next = left.shift());) {
      const [index, history] = next;
      const checkouts = await play(service, history).catch((error) => {
        left.length = 0;
        error.message = `History ${index}, ${JSON.stringify(history)}: ${error.message}`;
        throw error;
      });
      for (const each of checkouts) ends[keptCents(each) ? 'kept' : each.refund ? 'refunded' : 'unpaid']++;
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, playAll));
  // A shop that refunded everything would balance too.
  assert.ok(Math.min(...Object.values(ends)) >= HISTORIES / 4, JSON.stringify(ends));
});

test.run();
