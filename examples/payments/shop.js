// A shop's backend between Breakwater and a payment service. It stores nothing of its own.
const PAY_WITHIN_SECONDS = 30 * 60;
const MAX_EXTENSIONS = 3;
/** The most that `confirmOrders` takes. */
const MAX_ORDERS = 20;

const ORDER = `query ($id: ID!) {
  node(id: $id) {
    ... on Order { id userId status quantity unitPriceCents currency reference cancelledAt sku { calledOffAt } }
  }
}`;
const EXTEND = `mutation ($key: String!, $id: ID!, $seconds: Int!) {
  extendOrder(idempotencyKey: $key, id: $id, seconds: $seconds) { replayed order { status } }
}`;
const CONFIRM = `mutation ($key: String!, $ids: [ID!]!, $reference: String!) {
  confirmOrders(idempotencyKey: $key, ids: $ids, reference: $reference, revive: true) { outcome }
}`;
const CANCEL = `mutation ($key: String!, $id: ID!, $restock: Boolean! = true) {
  cancelOrder(idempotencyKey: $key, id: $id, restock: $restock) { outcome order { reference } }
}`;

/** `service` wraps the payment service's own client: `create(payment)`, `get(id)` and `refund(id, part)`. */
export function createShop(breakwater, service) {
  const ordersOf = (ids) => Promise.all(ids.map((id) => breakwater(ORDER, { id })));

  /** For the signed-in buyer's cart. The amount comes from the orders, never from the browser. */
  async function beginPayment(userId, ids) {
    if (ids.length < 1 || ids.length > MAX_ORDERS)
      throw new Error(`Pay for 1 to ${MAX_ORDERS} orders at a time.`);
    const found = await ordersOf(ids);
    if (found.some((order) => !order?.id || order.userId !== userId))
      throw new Error('These are not your orders.');
    const orders = [...new Map(found.map((order) => [order.id, order])).values()];
    const [{ currency }] = orders;
    if (orders.some((order) => order.currency !== currency))
      throw new Error('Pay in one currency at a time.');

    for (const { id } of orders) await keepHeld(id);
    const amountCents = orders.reduce((sum, order) => sum + order.quantity * order.unitPriceCents, 0);
    return service.create({ amountCents, currency, orderIds: orders.map(({ id }) => id) });
  }

  /** An order has only a few keys, so a buyer who begins again and again cannot hold it for ever. */
  async function keepHeld(id) {
    for (let n = 1; n <= MAX_EXTENSIONS; n++) {
      const key = `extend ${id} ${n}`;
      const { replayed, order } = await breakwater(EXTEND, { key, id, seconds: PAY_WITHIN_SECONDS });
      // A replay's outcome is the first call's OK, but its order is as it is now.
      if (order?.status !== 'HELD') throw new Error(`This order cannot be paid for: ${order?.status}.`);
      if (!replayed) return;
    }
  }

  /** Notices come twice, late and out of order. So each only prompts a look at the payment as it is now. */
  async function onNotice({ paymentId }) {
    let payment = await service.get(paymentId);
    if (payment.status === 'paid') {
      await confirmOrRefund(payment);
      // It may have been refunded by hand just before we confirmed it.
      payment = await service.get(paymentId);
    }
    if (payment.status === 'refunded') await takeBack(payment);
  }

  async function confirmOrRefund({ id, orderIds }) {
    await breakwater(CONFIRM, { key: `paid ${id}`, ids: orderIds, reference: id });
    const orders = await ordersOf(orderIds);
    for (const order of orders) if (['EXPIRED', 'CANCELLED'].includes(order?.status)) await end(order.id);
    // The outcome would not tell: once its key has expired, a payment that was honoured is refused too.
    if (!orders.some((order) => order?.reference === id)) await service.refund(id);
  }

  /** Cancels an expired order before its payment is refunded, so that no later notice can revive it. */
  async function end(id) {
    const { outcome, order } = await breakwater(CANCEL, { key: `late ${id}`, id });
    if (outcome !== 'OK' || !order.reference) return;
    // Another notice revived it a moment before we cancelled it, so that purchase must be undone as a whole.
    // If we crash here, the next notice finds the order CANCELLED, and the replay leads back to this line.
    await takeBack(await service.get(order.reference));
    await service.refund(order.reference);
  }

  async function takeBack({ id, orderIds, goodsKept }) {
    for (const order of await ordersOf(orderIds))
      if (order?.status === 'CONFIRMED' && order.reference === id)
        await breakwater(CANCEL, { key: crypto.randomUUID(), id: order.id, restock: !goodsKept });
  }

  /** Refunds the paid orders of a sale that is called off. It takes Breakwater's events, which may come twice. */
  async function onEvent({ type, subjectId }) {
    if (type !== 'order.cancelled') return;
    const [order] = await ordersOf([subjectId]);
    // An order that was cancelled before its sale was called off was settled then.
    if (!order?.reference || !order.sku.calledOffAt || !(order.cancelledAt >= order.sku.calledOffAt)) return;
    // Only this order's price goes back, because the rest of its cart may be for a sale that goes on.
    const amountCents = order.quantity * order.unitPriceCents;
    if (amountCents > 0) await service.refund(order.reference, { orderId: order.id, amountCents });
  }

  return { beginPayment, onNotice, onEvent };
}
