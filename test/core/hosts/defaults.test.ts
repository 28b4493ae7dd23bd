/** Mistakes that a host makes by leaving something out. */
import * as assert from 'uvu/assert';
import { defineLoader, indexBy, live, sql } from '../../../src/core/index.js';
import { eventually, sharedRedis, suite } from '../../support/index.js';
import { BIKE, namesBy, shopDatabase, startHost } from './host.js';

const test = suite('defaults');
const reads = { table: 'bike', by: 'id', key: 'integer' };

test("a batch function that was edited does not get its predecessor's values from Redis", async () => {
  const db = await shopDatabase();
  const redisPrefix = `${db.name}:edited:`;
  const deploy = (load) =>
    startHost(db, { redisPrefix, loaders: { bike: defineLoader({ name: 'bike', reads, load }) } });
  const byId = (rows) => indexBy(rows, ({ id }) => id);

  const before = await deploy(async (_ids, _em, query) => byId(await query(sql`select id, name from bike`)));
  assert.is(await before.name(1), 'Red');
  await eventually(async () => (await sharedRedis().client.keys(`${redisPrefix}*}`)).length === 1);
  const after = await deploy(async (_ids, _em, query) =>
    byId(await query(sql`select id, upper(name) as name from bike`)),
  );
  assert.is(await after.name(1), 'RED');
});

test('a clientUrl that asks for TLS, which MikroORM drops, refuses the start', async () => {
  const db = await shopDatabase();
  const failure = await startHost({ ...db, url: `${db.url}?sslmode=verify-full` }).catch((error) => error);
  assert.match(failure.message, /plain text. Use ...postgresOptions/);
});

test('a subscription follows a table that its loader reads undeclared, and that is not under the log', async () => {
  const db = await shopDatabase(`create table maker as select 1 as id, 'Old' as name`);
  const host = await startHost(db, {
    loaders: { bike: namesBy(sql`select bike.id, maker.name from bike join maker on maker.id = maker_id`) },
    typeDefs: 'type Subscription { bike(id: ID!): Bike @cache(ttlSeconds: 600) }',
    resolvers: { Subscription: { bike: live(BIKE.resolvers.Query.bike) } },
  });
  const { body } = await host.post('subscription { bike(id: 1) { name } }', { accept: 'text/event-stream' });
  for await (const chunk of body) {
    const text = Buffer.from(chunk).toString();
    if (text.includes('Old')) await db.query(`update maker set name = 'New'`);
    else if (text.includes('data:')) return assert.match(text, 'New');
  }
  assert.unreachable('The stream ended.');
});

test.run();
