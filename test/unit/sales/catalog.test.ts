import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { codeOf, kitWith, uuid } from './kit.js';

const ids = Array.from({ length: 20 }, (_, n) => uuid(n));
const shop = {
  productPage: ({ limit }) => ids.slice(0, limit).map((id) => ({ id, sortKey: 0 })),
  product: (id) => ({ id, name: 'Lamp' }),
  skusOfProduct: (id) => [1, 2, 3].map((n) => ({ id: uuid(100 * n + ids.indexOf(id)) })),
  stock: () => ({ stock: 5, held: 1 }),
};

test('a page of products with their SKUs and stock is four batches, then none', async () => {
  const kit = kitWith({ loaders: shop });
  const PAGE = '{ products { nodes { name skus { stock held } } } }';
  const [cold, warm] = [await kit.execute(PAGE), await kit.execute(PAGE)];
  assert.equal(cold.data.products.nodes[19], { name: 'Lamp', skus: Array(3).fill({ stock: 5, held: 1 }) });
  assert.equal(warm, cold);
  assert.equal(
    kit.batches.map(({ loader, keys }) => `${loader} ${keys.length}`),
    ['productPage 1', 'product 20', 'skusOfProduct 20', 'stock 60'],
  );
});

test('a page leaves out a product that has gone, and still leads on', async () => {
  const kit = kitWith({ loaders: { ...shop, product: (id) => (id === ids[1] ? null : { id }) } });
  const { data } = await kit.execute('{ products(first: 2) { nodes { id } pageInfo { hasNextPage } } }');
  assert.equal(data.products, { nodes: [{ id: ids[0] }], pageInfo: { hasNextPage: true } });
});

test('a bad page size, cursor or id reaches no loader', async () => {
  const kit = kitWith();
  for (const page of ['first: 0', 'first: 101', 'after: "abc"']) {
    assert.is(codeOf(await kit.execute(`{ products(${page}) { nodes { id } } }`)), 'BAD_USER_INPUT');
  }
  assert.equal(await kit.execute('{ sku(id: -1) { id } }'), { data: { sku: null } });
  assert.equal(kit.batches, []);
});

test('a new SKU gets its defaults, and its currency in capitals', async () => {
  const kit = kitWith({ commands: { addSku: () => ({ outcome: 'NOT_FOUND' }) } });
  kit.signIn('ada', ['admin']);
  await kit.execute(`mutation { addSku(idempotencyKey: "k", productId: "${ids[0]}",
    input: { name: "Red", priceCents: 100, stock: 2, currency: "eur" }) { outcome } }`);
  const { currency, perUserLimit, holdSeconds } = kit.calls[0].input;
  assert.equal([currency, perUserLimit, holdSeconds], ['EUR', 1, 900]);
});

test.run();
