import * as assert from 'uvu/assert';

import { eventually, suite } from '../../support/index.js';
import { FUTURE, LATER_PAST, PAST, type Service, startService } from '../service.js';

const test = suite('orders');
let service: Service;
test.before(async () => void (service = await startService()));

const stockBecomes = (skuId: string, counts: object) =>
  eventually(async () => assert.equal(await service.stockOf(skuId), counts));

test('an order holds its units, at the price of the moment, until it is confirmed', async () => {
  const { skuId } = await service.newSku({ perUserLimit: 3, holdSeconds: 60, currency: 'JPY' });
  const { order, sku } = await service.user('ann').placeOrder({ skuId, quantity: 2 });
  const { id, createdAt } = order;
  const expiresAt = new Date(Date.parse(createdAt) + 60_000).toISOString();
  assert.equal(order, {
    id,
    createdAt,
    expiresAt,
    userId: 'ann',
    status: 'HELD',
    quantity: 2,
    unitPriceCents: 500,
    currency: 'JPY',
  });
  assert.equal([sku.stock, sku.held], [8, 2]);

  await service.admin.updateSku({ id: skuId, input: { priceCents: 900, paused: true } });
  assert.equal((await service.admin.confirmOrder({ id })).order, {
    ...order,
    status: 'CONFIRMED',
    expiresAt: null,
  });
  assert.equal(await service.stockOf(skuId), { stock: 8, held: 0, sold: 2 });
});

test("a SKU lists the viewer's held and confirmed orders, newest first, and says if it is paused", async () => {
  const { skuId } = await service.newSku({ perUserLimit: 9 });
  const ann = service.user('ann');
  const ids = [];
  while (ids.length < 4) ids.push((await ann.placeOrder({ skuId })).order.id);
  await service.admin.confirmOrder({ id: ids[0] });
  await ann.cancelOrder({ id: ids[1] });
  await service.lapse(ids[2]);
  await service.admin.updateSku({ id: skuId, input: { paused: true } });
  const seenBy = async (client) =>
    (await client.query(`{ sku(id: "${skuId}") { paused viewerOrders { id } } }`)).sku;
  assert.equal(await seenBy(ann), { paused: true, viewerOrders: [{ id: ids[3] }, { id: ids[0] }] });
  for (const other of [service.user('bob'), service.guest])
    assert.equal((await seenBy(other)).viewerOrders, []);
});

test('only an admin cancels a confirmed order, and its units come back once', async () => {
  const { admin } = service;
  const ann = service.user('ann');
  const { skuId } = await service.newSku();
  const { id } = (await ann.placeOrder({ skuId })).order;
  const steps = [
    [admin.confirmOrder, 'OK', 'CONFIRMED', 9],
    [admin.confirmOrder, 'ALREADY_CONFIRMED', 'CONFIRMED', 9],
    [ann.cancelOrder, 'ALREADY_CONFIRMED', 'CONFIRMED', 9],
    [admin.cancelOrder, 'OK', 'CANCELLED', 10],
    [ann.cancelOrder, 'ALREADY_CANCELLED', 'CANCELLED', 10],
    [admin.confirmOrder, 'ALREADY_CANCELLED', 'CANCELLED', 10],
  ] as const;
  for (const [mutate, ...expected] of steps) {
    const { outcome, order, sku } = await mutate({ id });
    assert.equal([outcome, order.status, sku.stock], expected);
  }
});

test('a SKU that one order emptied opens again when that is cancelled', async () => {
  const { skuId } = await service.newSku({ stock: 2, perUserLimit: 2 });
  const ann = service.user('ann');
  const { order, sku } = await ann.placeOrder({ skuId, quantity: 2 });
  assert.is(sku.status, 'SOLD_OUT');
  assert.is((await service.user('bob').placeOrder({ skuId })).outcome, 'SOLD_OUT');
  assert.is((await ann.cancelOrder({ id: order.id })).sku.status, 'OPEN');
  assert.is((await ann.placeOrder({ skuId, quantity: 2 })).outcome, 'OK');
});

test('where several refusals apply, the outcome and the status follow one order', async () => {
  const { skuId } = await service.newSku({ stock: 1, perUserLimit: 2 });
  const ann = service.user('ann');
  await service.admin.confirmOrder({ id: (await ann.placeOrder({ skuId })).order.id });
  const steps = [
    [{}, 'SOLD_OUT', 'SOLD_OUT'],
    [{ perUserLimit: 1 }, 'LIMIT_REACHED', 'SOLD_OUT'],
    [{ opensAt: FUTURE }, 'NOT_OPEN', 'UPCOMING'],
    [{ paused: true }, 'PAUSED', 'PAUSED'],
    [{ opensAt: PAST, closesAt: LATER_PAST }, 'CLOSED', 'CLOSED'],
  ] as const;
  for (const [input, ...expected] of steps) {
    await service.admin.updateSku({ id: skuId, input });
    const { outcome, sku } = await ann.placeOrder({ skuId });
    assert.equal([outcome, sku.status], expected);
  }
});

test('a hold that runs out goes back on sale by itself', async () => {
  const { skuId } = await service.newSku({ stock: 1, holdSeconds: 1 });
  const ann = service.user('ann');
  const { id } = (await ann.placeOrder({ skuId })).order;
  await stockBecomes(skuId, { stock: 1, held: 0, sold: 0 });
  for (const mutate of [service.admin.confirmOrder, ann.cancelOrder]) {
    const { outcome, order, sku } = await mutate({ id });
    assert.equal([outcome, order.status, order.expiresAt, sku.stock], ['EXPIRED', 'EXPIRED', null, 1]);
  }
});

test('PAYMENTS may cancel an expired order, swept or not, which moves no units and ends it for good', async () => {
  const { db, till } = service;
  const { skuId } = await service.newSku({ perUserLimit: 9 });
  const place = async () => (await service.user('ann').placeOrder({ skuId, quantity: 2 })).order.id;
  const [swept, unswept] = [await place(), await place()];
  await place();
  await service.lapse(swept);
  await stockBecomes(skuId, { stock: 6, held: 4, sold: 0 });
  await db.query(`create function keep_row() returns trigger language plpgsql as 'begin return null; end';
    create trigger unswept before update on sku_order for each row when (new.status = 'EXPIRED') execute function keep_row()`);
  await service.lapse(unswept);

  for (const id of [swept, unswept]) {
    assert.is((await till.cancelOrder({ id, onlyIfHeld: true })).outcome, 'EXPIRED');
    const { outcome, order } = await till.cancelOrder({ id, restock: false });
    assert.equal([outcome, order.status], ['OK', 'CANCELLED']);
    assert.is((await till.confirmOrder({ id, revive: true })).outcome, 'ALREADY_CANCELLED');
  }
  await db.query('drop trigger unswept on sku_order');
  assert.equal(await service.stockOf(skuId), { stock: 8, held: 2, sold: 0 });
  assert.equal(await service.audit(), []);
});

test('a hold past its time is expired for every purpose before it is swept', async () => {
  const { db, admin } = service;
  const { skuId } = await service.newSku();
  const ann = service.user('ann');
  const { id } = (await ann.placeOrder({ skuId })).order;
  await db.query(`create function skip_row() returns trigger language plpgsql as 'begin return null; end';
    create trigger no_sweep before update on sku_order for each row when (new.status = 'EXPIRED') execute function skip_row()`);
  await service.lapse(id);

  const { node } = await ann.query(`{ node(id: "${id}") { ... on Order { status expiresAt } } }`);
  assert.equal(node, { status: 'EXPIRED', expiresAt: null });
  assert.is((await admin.confirmOrder({ id })).outcome, 'EXPIRED');
  assert.is((await ann.cancelOrder({ id })).outcome, 'EXPIRED');
  assert.is((await ann.placeOrder({ skuId })).outcome, 'OK', 'it does not count towards the limit');
  assert.equal(await service.stockOf(skuId), { stock: 8, held: 2, sold: 0 });
  assert.equal(await service.audit(), []);

  await db.query('drop trigger no_sweep on sku_order');
  await stockBecomes(skuId, { stock: 9, held: 1, sold: 0 });
});

test('the last unit can be ordered again the moment its hold ends', async () => {
  const { skuId } = await service.newSku({ stock: 1 });
  // Several times, as a sweep may come in between once.
  for (let round = 0; round < 3; round++) {
    const { outcome, order } = await service.user('ann').placeOrder({ skuId });
    assert.is(outcome, 'OK');
    assert.is((await service.user('bob').placeOrder({ skuId })).outcome, 'SOLD_OUT');
    await service.lapse(order.id);
  }
  await stockBecomes(skuId, { stock: 1, held: 0, sold: 0 });
});

test('a hold that runs out while its confirmation waits for the lock is not confirmed', async () => {
  const { skuId } = await service.newSku();
  const { id } = (await service.user('ann').placeOrder({ skuId })).order;
  const counter = await service.holdCounter('sku_stock', skuId);
  const confirmed = service.admin.confirmOrder({ id });
  await counter.queued(1);
  await counter.client.query(
    `update sku_order set expires_at = date_trunc('ms', clock_timestamp()) where id = $1`,
    [id],
  );
  await counter.release();
  assert.is((await confirmed).outcome, 'EXPIRED');
  await stockBecomes(skuId, { stock: 10, held: 0, sold: 0 });
});

test('a cancellation that waits behind the confirmation is refused', async () => {
  const { skuId } = await service.newSku();
  const ann = service.user('ann');
  const { id } = (await ann.placeOrder({ skuId })).order;
  const counter = await service.holdCounter('sku_stock', skuId);
  const confirmed = service.admin.confirmOrder({ id });
  await counter.queued(1);
  const cancelled = ann.cancelOrder({ id });
  await counter.queued(2);
  await counter.release();
  assert.equal([(await confirmed).outcome, (await cancelled).outcome], ['OK', 'ALREADY_CONFIRMED']);
  assert.equal(await service.stockOf(skuId), { stock: 9, held: 0, sold: 1 });
});

test('a subscriber to a SKU sees each adjustment, an order and its expiry', async () => {
  const { skuId } = await service.newSku({ stock: 1 });
  const query = encodeURIComponent(`subscription { skuChanged(id: "${skuId}") { stock held } }`);
  const { body } = await fetch(new URL(`/graphql?query=${query}`, service.instances[0]!.url), {
    headers: { accept: 'text/event-stream' },
    signal: AbortSignal.timeout(30_000),
  });
  const events = body!.pipeThrough(new TextDecoderStream()).getReader();
  async function sees(stock: number, held: number) {
    for (let text = ''; !text.includes(JSON.stringify({ stock, held }));) {
      const { done, value } = await events.read();
      assert.not(done, text);
      text += value;
    }
  }

  await sees(1, 0);
  for (const stock of [3, 5]) {
    await service.admin.adjustStock({ skuId, delta: 2 });
    await sees(stock, 0);
  }
  const { order } = await service.user('ann').placeOrder({ skuId });
  await sees(4, 1);
  await service.lapse(order.id);
  await sees(5, 0);
  await events.cancel();
});

test('more due holds than one transaction takes are swept, uncounted ones among them', async () => {
  const { skuId } = await service.newSku({ stock: 1100 });
  await service.db.query(
    `with counted as (update sku_stock set stock = 0, held = 1100 where sku_id = $1)
    insert into sku_order (sku_id, user_id, unit_price_cents, expires_at) select $1, n, 1, $2 from generate_series(1, 1105) n`,
    [skuId, PAST],
  );
  await stockBecomes(skuId, { stock: 1100, held: 0, sold: 0 });
  assert.equal(await service.audit(), []);
});

test.run();
