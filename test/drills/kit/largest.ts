/** Sales at the largest sizes that the manual allows, in text that takes two bytes a character. */
import { type Database, eventually, type Instance } from '../../support/index.js';
import { ADMIN, fieldOf, times } from './calls.js';

export const BUYER = 'ada';

const text = (length: number) => `repeat('票', ${length})`;
const QUESTIONS = times(20, (question) => ({
  key: `q${question}`,
  label: '問'.repeat(200),
  required: false,
  choices: times(250, (choice) => `${choice}`.padEnd(100, '選')),
}));
const ANSWERS = QUESTIONS.map(({ key }) => ({ key, value: '答'.repeat(1000) }));

export async function addProductsOf(db: Database, products: number, skusEach: number) {
  const rows = await db.query<{ id: string; product_id: string }>(
    `with products as (
      insert into product (name, description) select ${text(200)}, ${text(10_000)} from generate_series(1, $1) returning id
    ), skus as (
      insert into sku (product_id, name, price_cents, per_user_limit, opens_at)
      select id, ${text(200)}, 900, 1000, now() - interval '1 hour' from products, generate_series(1, $2)
      returning id, product_id
    ), stock as (insert into sku_stock (sku_id, total, stock) select id, 100000, 100000 from skus)
    select * from skus`,
    [products, skusEach],
  );
  return { productId: rows[0]!.product_id, skuId: rows[0]!.id };
}

/** A full page of each list, a long history for `BUYER`, and a draw that has been made. */
export async function addLargestSales(
  db: Database,
  api: Instance,
  { entrants = 50_000, cancelledEach = 50, longForms = 100 } = {},
) {
  const { productId, skuId } = await addProductsOf(db, 100, 100);
  const [series] = await db.query(
    `insert into series (title, per_user_limit) values (${text(200)}, 100) returning id`,
  );
  const activities = await db.query(
    `with made as (
      insert into activity (title, description, series_id, questions, opens_at)
      select ${text(200)}, ${text(10_000)}, $1, case when n <= $3 then $2::jsonb else '[]' end, now() - interval '1 hour'
      from generate_series(1, 100) n returning id
    ), seats as (insert into activity_seats select id, 1000, 999 from made)
    insert into registration (activity_id, user_id, answers) select id, $4, $5 from made returning activity_id`,
    [series!.id, JSON.stringify(QUESTIONS), longForms, BUYER, JSON.stringify(ANSWERS)],
  );
  await db.query(
    `with made as (
      insert into sku_order (sku_id, user_id, status, unit_price_cents)
      select id, $2, 'CONFIRMED', 900 from sku, generate_series(1, 10) where product_id = $1
    ) update sku_stock set stock = stock - 10, sold = 10 where sku_id in (select id from sku where product_id = $1)`,
    [productId, BUYER],
  );

  await db.query(
    `insert into registration (activity_id, user_id, status, answers)
      select id, 'former ' || n, 'CANCELLED', $2 from activity, generate_series(1, $3) n where series_id = $1`,
    [series!.id, JSON.stringify(ANSWERS), cancelledEach],
  );

  const change = async (input: string) =>
    fieldOf(
      await api.gql(
        `mutation ($key: String!, $id: ID!) { updateSku(idempotencyKey: $key, id: $id, input: { ${input} }) { outcome } }`,
        { key: input, id: drawn!.id },
        ADMIN,
      ),
    );
  const [drawn] = await db.query(
    `with made as (
      update sku set opens_at = '2101-01-01' where id = (select id from sku where product_id = $1 and id <> $2 limit 1) returning id
    ) update sku_stock set stock = 0, total = sold from made where sku_id = id returning id`,
    [productId, skuId],
  );
  await change('waitlist: DRAW');
  await db.query(`insert into waitlist_entry (sale_id, user_id, ticket, early)
      select '${drawn!.id}', 'user ' || n, n, true from generate_series(1, ${entrants}) n;
    update sku_stock set waiting = ${entrants} where sku_id = '${drawn!.id}'`);
  await change(`opensAt: "${new Date(Date.now() + 300).toISOString()}"`);
  const last = `{ sku(id: "${drawn!.id}") { waitlist { drawnIds(skip: ${entrants - 1}) } } }`;
  await eventually(async () => fieldOf(await api.gql(last)).waitlist.drawnIds.length === 1, {
    timeoutMs: 60_000,
    intervalMs: 200,
  });
  await db.query('analyze');
  return {
    productId,
    skuId,
    drawnSkuId: drawn!.id,
    seriesId: series!.id,
    activityId: activities[0]!.activity_id,
  };
}

export type LargestSales = Awaited<ReturnType<typeof addLargestSales>>;
