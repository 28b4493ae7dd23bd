import { trackTableSql } from '../../dist/core/index.js';
import { connected } from './postgres.js';
import { GROUPS, userIdOf } from './users.js';

export const SPREAD_ACTIVITIES = 5000;
export const PLACES = 500;
/** The users who keep reloading one activity's page. `PLACES` of them are registered for it. */
const REGULARS = 20_000;
const PLENTY = 1e8;

/** Activities that a workload has to itself, with their capacities. */
const SPECIAL = {
  hot: PLACES,
  reload: PLENTY,
  changing: PLENTY,
  signup: PLENTY,
  watched: PLENTY,
  full: PLACES,
  line: 0,
};

const DESCRIPTION = `'An evening of short talks, with time for questions and something to eat afterwards. Doors open half an hour before the first talk.'`;

// Each kind takes the age of its newest row, so that rows added later can stay off the first page.
const addActivities = (titles, daysOld) => `
  with wanted (title, capacity) as (${titles}), added as (
    insert into activity (title, description, opens_at, created_at)
    select title, ${DESCRIPTION}, now() - interval '1 hour',
      now() - interval '${daysOld} days' - row_number() over () * interval '1 second'
    from wanted returning id, title
  )
  insert into activity_seats (activity_id, capacity, remaining)
  select id, capacity, capacity from added join wanted using (title)`;

const numbered = (word, count) => `select '${word} ' || n, ${PLACES} from generate_series(1, ${count}) n`;

const addProducts = (count, daysOld, { word = 'Product', skus = 3, stock = 100 } = {}) => `
  with products as (
    insert into product (name, description, created_at)
    select '${word} ' || n, ${DESCRIPTION}, now() - interval '${daysOld} days' - n * interval '1 second'
    from generate_series(1, ${count}) n returning id
  ), skus as (
    insert into sku (product_id, name, price_cents, opens_at)
    select id, 'Size ' || n, 1000 + 250 * n, now() - interval '1 hour'
    from products, generate_series(1, ${skus}) n order by id, n returning id
  )
  insert into sku_stock (sku_id, total, stock) select id, ${stock}, ${stock} from skus`;

const addRegistrations = (titlePattern, each) => `
  with chosen as (
    update activity_seats set remaining = remaining - ${each}
    where activity_id in (select id from activity where title like '${titlePattern}') returning activity_id
  )
  insert into registration (activity_id, user_id)
  select activity_id, md5(activity_id::text || n) from chosen, generate_series(1, ${each}) n`;

const regularIds = () => Array.from({ length: REGULARS }, (_, index) => userIdOf(GROUPS.regulars + index));

function registerRegulars() {
  const chosen = regularIds().filter((_id, index) => index % (REGULARS / PLACES) === 0);
  return `
    with seats as (
      update activity_seats set remaining = remaining - ${PLACES}
      where activity_id = (select id from activity where title = 'reload') returning activity_id
    )
    insert into registration (activity_id, user_id)
    select activity_id, unnest('{${chosen}}'::text[]) from seats`;
}

// Postgres plans to scan a table that it knows to be empty, and a prepared statement keeps that plan as it grows.
const ADD_HISTORY = `
  with orders as (
    insert into sku_order (sku_id, user_id, status, unit_price_cents)
    select id, gen_random_uuid(), 'EXPIRED', price_cents from sku, generate_series(1, 2) returning id, user_id
  )
  insert into idempotency_record (user_id, key, fingerprint, result, expires_at)
  select user_id, id, 'history', '{}', now() + interval '24 hours' from orders`;

/** `action` is `disable` or `enable always`. Foreign keys, which are triggers too, are left alone. */
export const switchTriggers = (action) => `do $$ declare found record; begin
  for found in select tgrelid::regclass as relation, tgname from pg_trigger where not tgisinternal loop
    execute format('alter table %s ${action} trigger %I', found.relation, found.tgname);
  end loop;
end $$`;

/** Tables of twelve columns that no request reads. */
export const trackExtraTables = (database, count) =>
  connected(database.url, async (client) => {
    const columns = Array.from({ length: 11 }, (_, index) => `c${index} text`);
    for (let index = 0; index < count; index++) {
      const table = `extra_${index}`;
      const create = `create table ${table} (id int primary key, ${columns})`;
      await client.query([create, ...trackTableSql({ table, list: ['c0'] })].join(';'));
    }
  });

/** Leaves the change log empty, as it is for rows that were written long ago. */
const fill = (database, statements) =>
  connected(database.url, async (client) => {
    const all = [switchTriggers('disable'), ...statements, switchTriggers('enable always'), 'vacuum analyze'];
    for (const statement of all) await client.query(statement);
  });

export function seed(database) {
  const special = Object.entries(SPECIAL).map(([title, capacity]) => `('${title}', ${capacity})`);
  return fill(database, [
    addActivities(`values ${special.join(', ')}`, 0),
    addActivities(numbered('Activity', SPREAD_ACTIVITIES), 1),
    addProducts(20, 0),
    addProducts(100, 2, { word: 'Shop', skus: 20, stock: PLENTY }),
    addProducts(1, 2, { word: 'Checkout', skus: 1, stock: PLENTY }),
    ...['Plain', 'Limited', 'Shared'].map((word) => addProducts(1, 2, { word, skus: 8, stock: PLENTY })),
    ...['Single', 'Invited'].map((word) => addProducts(1, 2, { word, skus: 1, stock: PLENTY })),
    addRegistrations('full', PLACES),
    registerRegulars(),
    ADD_HISTORY,
  ]);
}

/** Adds about `rows` rows: 40% activities and their seats, 40% registrations, and 20% the catalog. */
export const enlarge = (database, rows) =>
  fill(database, [
    addActivities(numbered('Past', Math.ceil(rows * 0.2)), 30),
    'analyze activity',
    addRegistrations('Past %', 2),
    addProducts(Math.ceil((rows * 0.2) / 7), 30),
  ]);

/** What the right answers are made from: the rows themselves, never a server's reply. */
export const readFixtures = (database) =>
  connected(database.url, async (client) => {
    const { rows: activities } = await client.query(
      `select id, title, description, opens_at as "opensAt", remaining, 'OPEN' as status
       from activity join activity_seats on activity_id = id order by id`,
    );
    const { rows: products } = await client.query(
      'select id, name from product order by created_at desc limit 20',
    );
    for (const product of products) {
      const { rows } = await client.query(
        `select id, name, price_cents as "priceCents", stock
         from sku join sku_stock on sku_id = id where product_id = $1 order by position`,
        [product.id],
      );
      product.skus = rows;
    }
    const skuIdsOf = async (word) => {
      const text =
        'select sku.id from sku join product on product.id = product_id where product.name ^@ $1 order by 1';
      return (await client.query(text, [word])).rows.map(({ id }) => id);
    };
    const { rows: registered } = await client.query('select user_id, id from registration');
    const registrationIds = new Map(registered.map((row) => [row.user_id, row.id]));
    const special = activities.filter(({ title }) => title in SPECIAL).map((row) => [row.title, row]);
    return {
      ...Object.fromEntries(special),
      spread: activities.filter(({ title }) => !(title in SPECIAL)),
      products,
      shopSkuIds: await skuIdsOf('Shop'),
      plainSkuIds: await skuIdsOf('Plain'),
      sharedSkuIds: await skuIdsOf('Shared'),
      singleSkuIds: await skuIdsOf('Single'),
      invitedSkuIds: await skuIdsOf('Invited'),
      limitedSkuIds: await skuIdsOf('Limited'),
      checkoutSkuId: (await skuIdsOf('Checkout'))[0],
      /** For each regular, the id of their registration, if they have one. */
      regulars: regularIds().map((userId) => registrationIds.get(userId)),
    };
  });

/** Orders that wait to be paid for, as their ids. */
export async function holdOrders(database, skuId, count) {
  const { rows } = await database.query(
    `with counter as (update sku_stock set stock = stock - $2, held = held + $2 where sku_id = $1)
     insert into sku_order (sku_id, user_id, unit_price_cents, expires_at)
     select $1, gen_random_uuid(), 1250, now() + interval '1 hour' from generate_series(1, $2) returning id`,
    [skuId, count],
  );
  await database.query('analyze sku_order');
  return rows.map(({ id }) => id);
}
