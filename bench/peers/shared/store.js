// The peers' reads: the plain driver, with named statements, so that each is planned once for a connection.
import pg from 'pg';

/** The same size as Breakwater's. Its connections stay open while the server waits for its turn. */
export const pool = new pg.Pool({
  connectionString: process.env.DATABASE_URL,
  max: 10,
  idleTimeoutMillis: 0,
});

export const prepared =
  (name, text) =>
  async (values, client = pool) =>
    (await client.query({ name, text, values })).rows;

export const statusSql = (left) => `case
  when closes_at <= now() then 'CLOSED' when paused then 'PAUSED' when opens_at > now() then 'UPCOMING'
  when ${left} = 0 then 'SOLD_OUT' else 'OPEN' end`;

const ACTIVITIES = `select id, title, description, opens_at, remaining, ${statusSql('remaining')} as status
  from activity join activity_seats on activity_id = id`;
const selectActivities = prepared('activities', `${ACTIVITIES} where id = any($1)`);
// Postgres would plan the statement above anew for every array of one.
const selectActivity = prepared('activity', `${ACTIVITIES} where id = $1`);

const selectProducts = prepared(
  'products',
  `select id, name, (
     select json_agg(json_build_object('id', id, 'name', name, 'priceCents', price_cents, 'stock', stock) order by position)
     from sku join sku_stock on sku_id = id where product_id = product.id
   ) as skus
   from product order by created_at desc, id desc limit $1`,
);

const selectRegistration = prepared(
  'registration',
  `select id from registration where activity_id = $1 and user_id = $2 and status = 'CONFIRMED'`,
);

export async function loadActivities(ids, client = pool) {
  const rows = await (ids.length === 1 ? selectActivity(ids, client) : selectActivities([ids], client));
  const found = new Map(
    rows.map(({ opens_at, ...row }) => [row.id, { ...row, opensAt: opens_at.toISOString() }]),
  );
  return ids.map((id) => found.get(id) ?? null);
}

/** The whole page in one statement, so that a cache of resolvers needs one look-up for it. */
export const loadProducts = async (first) => ({ nodes: await selectProducts([first]) });

export const loadRegistration = async (activityId, userId) =>
  (await selectRegistration([activityId, userId]))[0] ?? null;
