import * as assert from 'uvu/assert';
import { MAX_SKUS_PER_PRODUCT } from '../../../src/sales/catalog/input.js';
import { MAX_INT } from '../../../src/sales/shared/input.js';
import { type Json, suite } from '../../support/index.js';
import { FUTURE, PAST, type Service, startService, UNKNOWN_ID } from '../service.js';

const test = suite('catalog');
let service: Service;
test.before(async () => void (service = await startService()));

const skuNamed = (name: string) => ({ name, priceCents: 100, stock: 1 });

test('a product keeps its SKUs in the order they were given, through updates', async () => {
  const { admin } = service;
  const names = [...'zaybxc'];
  const { product } = await admin.createProduct({ input: { name: 'Flag', skus: names.map(skuNamed) } });
  const { sku } = await admin.addSku({
    productId: product.id,
    input: { ...skuNamed('m'), currency: ' eur ' },
  });
  const { id, opensAt } = sku;
  assert.equal(sku, {
    ...skuNamed('m'),
    id,
    opensAt,
    currency: 'EUR',
    perUserLimit: 1,
    holdSeconds: 900,
    closesAt: null,
    held: 0,
    status: 'OPEN',
  });
  const changes = { priceCents: 0, perUserLimit: 2, holdSeconds: 5, closesAt: FUTURE };
  const updated = await admin.updateSku({ id: product.skus[0].id, input: changes });
  assert.equal(updated.sku, { ...product.skus[0], ...changes });

  const renamed = (await admin.updateProduct({ id: product.id, input: { name: 'Pennant' } })).product;
  assert.equal([renamed.name, renamed.skus.map(({ name }: Json) => name)], ['Pennant', [...names, 'm']]);
  assert.equal((await admin.createProduct({ input: { name: 'Bare' } })).product.skus, []);
});

test('two additions at once do not pass the limit on SKUs', async () => {
  const skus = Array(MAX_SKUS_PER_PRODUCT - 1).fill(skuNamed('one'));
  const { product } = await service.admin.createProduct({ input: { name: 'Many', skus } });
  const add = () => service.admin.attempt('addSku', { productId: product.id, input: skuNamed('more') });
  const results = (await Promise.all([add(), add()])).map(
    ({ data, errors }) => errors?.[0].extensions.code ?? data.addSku.outcome,
  );
  assert.equal(results.sort(), ['BAD_USER_INPUT', 'OK']);
});

test('stock is adjusted between zero and the largest Int, held units included', async () => {
  const { skuId } = await service.newSku({ stock: 3 });
  await service.user('ann').placeOrder({ skuId });
  const adjust = async (delta: number) => {
    const { outcome, sku } = await service.admin.adjustStock({ skuId, delta });
    return [outcome, sku.stock, sku.held];
  };
  assert.equal(await adjust(-3), ['IN_USE', 2, 1]);
  assert.equal(await adjust(-MAX_INT - 1), ['IN_USE', 2, 1]);
  assert.equal(await adjust(-2), ['OK', 0, 1]);
  const { errors } = await service.admin.attempt('adjustStock', { skuId, delta: MAX_INT });
  assert.equal(errors[0].extensions.code, 'BAD_USER_INPUT');
  assert.match(errors[0].message, `delta must be at most ${MAX_INT - 1}`);
  assert.equal(await adjust(MAX_INT - 1), ['OK', MAX_INT - 1, 1]);
});

test('a product is deleted only when no order stands, and takes its rows along', async () => {
  const { admin, db } = service;
  const { skuId, productId: id } = await service.newSku();
  const { order } = await service.user('ann').placeOrder({ skuId });
  assert.is((await admin.deleteProduct({ id })).outcome, 'IN_USE');
  await admin.cancelOrder({ id: order.id });
  await service.lapse((await service.user('bob').placeOrder({ skuId })).order.id);

  assert.equal(await admin.deleteProduct({ id }), { outcome: 'OK', replayed: false, product: null });
  assert.equal(await admin.query(`{ sku(id: "${skuId}") { id } node(id: "${order.id}") { id } }`), {
    sku: null,
    node: null,
  });
  assert.equal(await db.query('select from sku_stock where sku_id = $1', [skuId]), []);
});

test('a product is never deleted once an order was paid, though that was refunded', async () => {
  const { admin } = service;
  const { skuId, productId: id } = await service.newSku();
  const { order } = await service.user('ann').placeOrder({ skuId });
  for (const mutate of [admin.confirmOrder, admin.cancelOrder]) {
    assert.is((await mutate({ id: order.id })).outcome, 'OK');
    assert.is((await admin.deleteProduct({ id })).outcome, 'IN_USE');
  }
});

test('of a deletion and an order at once, only one wins', async () => {
  const { skuId, productId } = await service.newSku();
  const counter = await service.holdCounter('sku_stock', skuId);
  const payloads = [
    service.admin.deleteProduct({ id: productId }),
    service.user('ann').placeOrder({ skuId }),
  ];
  await counter.queued(2);
  await counter.release();
  const outcomes = (await Promise.all(payloads)).map(({ outcome }) => outcome);
  assert.equal(outcomes, outcomes[0] === 'OK' ? ['OK', 'NOT_FOUND'] : ['IN_USE', 'OK']);
});

test('an unknown or malformed id is NOT_FOUND', async () => {
  const { admin } = service;
  for (const id of [UNKNOWN_ID, 'flag']) {
    const payloads = await Promise.all([
      admin.updateProduct({ id, input: {} }),
      admin.deleteProduct({ id }),
      admin.addSku({ productId: id, input: skuNamed('x') }),
      admin.updateSku({ id, input: {} }),
      admin.adjustStock({ skuId: id, delta: 1 }),
      admin.placeOrder({ skuId: id }),
      admin.confirmOrder({ id }),
      admin.cancelOrder({ id }),
    ]);
    for (const { outcome } of payloads) assert.is(outcome, 'NOT_FOUND');
  }
});

test('a SKU inserted by hand has no stock until an adjustment gives it some', async () => {
  const { productId } = await service.newSku();
  const [{ id }] = await service.db.query(
    `insert into sku (product_id, name, price_cents, opens_at) values ($1, 'By hand', 1, $2) returning id`,
    [productId, PAST],
  );
  await service.db.query(
    `insert into sku_order (sku_id, user_id, status, unit_price_cents) values ($1, 'ann', 'CONFIRMED', 1)`,
    [id],
  );
  const { outcome, sku } = await service.user('bob').placeOrder({ skuId: id });
  assert.equal([outcome, sku.stock, sku.held, sku.status], ['SOLD_OUT', 0, 0, 'SOLD_OUT']);
  assert.equal(await service.audit(), [
    { table: 'sku_stock', id, counter: 'held', counted: null, actual: 0 },
    { table: 'sku_stock', id, counter: 'sold', counted: null, actual: 1 },
  ]);

  await service.admin.adjustStock({ skuId: id, delta: 4 });
  assert.equal(await service.stockOf(id), { stock: 4, held: 0, sold: 1 });
  assert.equal(await service.audit(), []);
});

test('20 products with 3 SKUs each and their stock cost 4 statements, then none', async () => {
  const { db, guest } = service;
  await db.query(`
    with products as (insert into product (name) select 'Bulk' from generate_series(1, 20) returning id),
    skus as (insert into sku (product_id, name, price_cents) select id, 'S', 1 from products, generate_series(1, 3) returning id)
    insert into sku_stock (sku_id, total, stock) select id, 7, 7 from skus`);
  for (const statements of [4, 0]) {
    await db.statements.reset();
    const { products } = await guest.query('{ products { nodes { name skus { name stock held status } } } }');
    assert.equal(
      products.nodes.flatMap(({ skus }: Json) => skus.map(({ stock }: Json) => stock)),
      Array(60).fill(7),
    );
    assert.is(await db.statements.dataReads(), statements, JSON.stringify(await db.statements.list()));
  }
});

test.run();
