/** An `@idempotent` mutation whose key may be left out. */
import * as assert from 'uvu/assert';
import { redisClient, sharedRedis, startProxy, suite } from '../../support/index.js';
import { shopDatabase } from './host.js';
import {
  ACT,
  addBike,
  addingInGroups,
  atFirstBike,
  hostWith,
  MADE,
  REPLAYED,
  takeAdded,
} from './mutations.js';

const test = suite('optional keys');
let database;
test.before(async () => void (database = await shopDatabase()));

const add = (_parent, _args, { em }) => addBike(em).then(() => ({ outcome: 'OK' }));
const typeDefs = ACT.replace('String!', 'String');
const KEYLESS = 'mutation { act { outcome replayed } }';

for (const [kind, resolver] of Object.entries({
  plain: add,
  inTurn: atFirstBike(add),
  inGroups: addingInGroups(),
})) {
  test(`${kind}: without a key each call has its effect, once, and nothing is stored`, async () => {
    await database.query('delete from idempotency_record');
    const proxy = await startProxy(database.url);
    const redisPrefix = `${database.name}:${kind}:`;
    const host = await hostWith({ ...database, url: proxy.url }, resolver, { typeDefs, redisPrefix });
    const withNull = KEYLESS.replace('act', 'act(idempotencyKey: null)');
    assert.equal(await Promise.all([KEYLESS, KEYLESS, withNull].map((each) => host.ask(each))), [
      MADE,
      MADE,
      MADE,
    ]);
    assert.is(await takeAdded(database), 3);
    assert.equal(await database.query('select from idempotency_record'), []);
    assert.equal(await (await redisClient(sharedRedis().url)).keys(`${redisPrefix}*once*`), []);

    // No record can say that this commit happened, so the work must not be run again.
    void proxy.cutAfter((bytes) => bytes.includes('commit\0') && !bytes.includes('background'));
    assert.match(await host.ask(KEYLESS), /Try again/);
    assert.is(await takeAdded(database), 1);

    assert.equal([await host.act(), await host.act()], [MADE, REPLAYED]);
    assert.is(await takeAdded(database), 1);
  });
}

test('without a key a failure is rolled back all the same', async () => {
  const failing = (_parent, _args, { em }) => addBike(em).then(() => new Error('No.'));
  const host = await hostWith(database, failing, { typeDefs });
  assert.is(await host.ask(KEYLESS), 'No.');
  assert.is(await takeAdded(database), 0);
});

test.run();
