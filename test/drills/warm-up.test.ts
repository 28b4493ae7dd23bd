/**
 * At full length: An instance warms up, once with the counters' tables locked.
 *
 * What must hold: No row, Redis key, metric or log line is left, and it listens all the same.
 */
import * as assert from 'uvu/assert';
import { RUSH_MUTATIONS } from '../../src/sales/warm-up-writes.js';
import { createDatabase, type Database, dedicatedRedis, startInstance, suite } from '../support/index.js';
import { ADMIN, fieldOf, signUp } from './kit/calls.js';
import { addActivities, addSku } from './kit/data.js';

const test = suite('Warming up');

const TABLES = ['registration', 'sku_order', 'idempotency_record', 'sale_event_pending', 'sale_event'];
const rowsIn = (database: Database) =>
  database.query(
    [...TABLES, 'activity_seats', 'sku_stock']
      .map((table) => `select to_json(${table})::text from ${table}`)
      .join(' union all '),
  );

test('its writes reach Postgres, and leave no row, Redis key, metric or line in the log', async () => {
  const [database, redis] = await Promise.all([createDatabase(), dedicatedRedis()]);
  await Promise.all([addActivities(database, 1), addSku(database)]);
  const before = await rowsIn(database);
  // Ample time, so that it ends by its count on a busy machine too.
  const api = await startInstance({
    DATABASE_URL: database.url,
    REDIS_URL: redis.url,
    WARM_UP_SECONDS: '30',
  });

  for (const table of ['activity_seats', 'sku_stock'])
    assert.ok((await database.statements.count(new RegExp(`${table}.*for update`, 's'))) > 10, table);
  assert.equal(await rowsIn(database), before);
  assert.equal(await redis.client.keys('*{once:*'), []);
  assert.equal(await redis.client.keys('*{limit:*'), []);
  const { text } = await api.request('/metrics');
  assert.match(text, /^breakwater_\w*(request|group|mutation)\w*(\{.*\})? 0$/m);
  assert.not.match(text, /^breakwater_\w*(request|group|mutation)\w*(\{.*\})? [1-9]/m);
  assert.equal(
    api.logs.filter((line) => !line.includes('"listening"')),
    [],
  );

  for (const mutation of RUSH_MUTATIONS) {
    const variables = { key: crypto.randomUUID(), id: crypto.randomUUID() };
    assert.is(fieldOf(await api.gql(mutation, variables, ADMIN)).outcome, 'NOT_FOUND');
  }
});

test('when its writes wait for a locked table, the instance listens without them', async () => {
  const database = await createDatabase();
  const [id] = (await addActivities(database, 1)) as [string];
  const holder = await database.connect();
  await holder.query('begin; lock table activity_seats, sku_stock in exclusive mode');
  const api = await startInstance({ DATABASE_URL: database.url, WARM_UP_SECONDS: '1' });
  await holder.query('rollback');
  assert.is(fieldOf(await (await signUp('ann', id))(api)).outcome, 'OK');
  assert.is((await database.query('select from idempotency_record')).length, 1);
});

test.run();
