import { createYoga } from 'graphql-yoga';
import * as assert from 'uvu/assert';
import { combineFeatures } from '../../src/server/index.js';
import { sales } from '../../src/sales/index.js';
import {
  addSampleData,
  SAMPLE_ACTIVITY_ID,
  SAMPLE_PRODUCT_ID,
  SAMPLE_SKU_ID,
} from '../../src/sales/demo/sample-data.js';
import { useBreakwater } from '../../src/adapters/index.js';
import { createDatabase, onCleanup, suite } from '../support/index.js';
import { openOrm } from './orm.js';

const test = suite('loaders');
const [base, ...features] = sales;
const typeDefs = base.typeDefs as string;

const EVERYTHING = `{
  activities(first: 2) { nodes { title remaining viewerRegistration { id } registrations { nodes { userId status } } } }
  products(first: 2) { nodes { name skus { name stock orders { nodes { userId quantity } } } } }
  viewer { registrations { nodes { status activity { title } } } orders { nodes { quantity sku { name } } } }
}`;

const changes = [
  `insert into registration (activity_id, user_id) values ('${SAMPLE_ACTIVITY_ID}', 'ann')`,
  `update registration set user_id = 'bob'`,
  `update registration set user_id = 'ann'`,
  `update registration set activity_id = (select id from activity order by created_at desc offset 1 limit 1)`,
  `update registration set status = 'CANCELLED'`,
  `delete from registration`,
  `insert into sku_order (sku_id, user_id, status, unit_price_cents) values ('${SAMPLE_SKU_ID}', 'ann', 'CONFIRMED', 1)`,
  `update sku_order set quantity = 2`,
  `update sku_order set user_id = 'bob'`,
  `delete from sku_order`,
  `update activity set created_at = '2001-01-01Z' where id = '${SAMPLE_ACTIVITY_ID}'`,
  `update activity set title = 'Renamed'`,
  `update activity_seats set remaining = 1`,
  `update sku set name = 'Renamed'`,
  `update sku_stock set stock = 1, total = 1`,
  `update sku set product_id = '${SAMPLE_PRODUCT_ID}'`,
  `update product set name = 'Renamed'`,
  `insert into product (name) values ('Newest')`,
];

test('with @cache on the connections too, every change by plain SQL shows as it does with no cache at all', async () => {
  const db = await createDatabase();

  async function serve(sdl: string) {
    const orm = await openOrm(db.url);
    await addSampleData(orm);
    const user = () => ({ id: 'ann', roles: ['admin'] });
    const { schema, ...api } = combineFeatures([{ ...base, typeDefs: sdl }, ...features]);
    const breakwater = useBreakwater({ ...api, orm, user });
    onCleanup(() => breakwater.stop());
    const yoga = createYoga({ schema, plugins: [breakwater] });
    const url = `http://localhost/graphql?query=${encodeURIComponent(EVERYTHING)}`;
    return async () => (await yoga.fetch(url, { headers: { 'cache-control': 'no-cache' } })).json();
  }
  const uncached = await serve(typeDefs.replaceAll(/ @cache\(ttl.*?\)/g, ''));
  const cached = await serve(
    typeDefs.replaceAll(/: (Registration|Order)Connection!?/g, '$& @cache(ttlSeconds: 600, scope: PRIVATE)'),
  );

  let previous = await cached();
  assert.is(previous.errors, undefined);
  for (const change of changes) {
    await db.query(change);
    const expected = await uncached();
    assert.not.equal(expected, previous, `${change} should change the answer`);
    assert.equal((previous = await cached()), expected, change);
  }
  await db.statements.reset();
  await cached();
  assert.is(await db.statements.dataReads(), 0);
});

test.run();
