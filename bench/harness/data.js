import { connected } from './postgres.js';

export const SPREAD_ACTIVITIES = 5000;
export const PLACES = 500;

/** Activities that a workload has to itself, with their capacities. */
const SPECIAL = { hot: PLACES, changing: 1e8, signup: 1e8, full: PLACES, rush: PLACES };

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

const addProducts = (count, daysOld) => `
  with products as (
    insert into product (name, description, created_at)
    select 'Product ' || n, ${DESCRIPTION}, now() - interval '${daysOld} days' - n * interval '1 second'
    from generate_series(1, ${count}) n returning id
  ), skus as (
    insert into sku (product_id, name, price_cents, opens_at)
    select id, 'Size ' || n, 1000 + 250 * n, now() - interval '1 hour'
    from products, generate_series(1, 3) n order by id, n returning id
  )
  insert into sku_stock (sku_id, total, stock) select id, 100, 100 from skus`;

const addRegistrations = (titlePattern, each) => `
  with chosen as (
    update activity_seats set remaining = remaining - ${each}
    where activity_id in (select id from activity where title like '${titlePattern}') returning activity_id
  )
  insert into registration (activity_id, user_id)
  select activity_id, md5(activity_id::text || n) from chosen, generate_series(1, ${each}) n`;

/** `action` is `disable` or `enable always`. Foreign keys, which are triggers too, are left alone. */
export const switchTriggers = (action) => `do $$ declare found record; begin
  for found in select tgrelid::regclass as relation, tgname from pg_trigger where not tgisinternal loop
    execute format('alter table %s ${action} trigger %I', found.relation, found.tgname);
  end loop;
end $$`;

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
    addRegistrations('full', PLACES),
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
    const { rows: products } = await client.query('select id, name from product order by created_at desc');
    for (const product of products) {
      const { rows } = await client.query(
        `select id, name, price_cents as "priceCents", stock
         from sku join sku_stock on sku_id = id where product_id = $1 order by position`,
        [product.id],
      );
      product.skus = rows;
    }
    const special = activities.filter(({ title }) => title in SPECIAL).map((row) => [row.title, row]);
    return {
      ...Object.fromEntries(special),
      spread: activities.filter(({ title }) => !(title in SPECIAL)),
      products,
    };
  });

/** An activity's confirmed registrations, and the places that its counter says are gone. */
export async function countPlaces(database, activityId) {
  const { rows } = await database.query(
    `select capacity - remaining as taken,
       (select count(*)::int from registration where activity_id = $1 and status = 'CONFIRMED') as registrations
     from activity_seats where activity_id = $1`,
    [activityId],
  );
  return rows[0];
}
