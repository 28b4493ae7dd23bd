/** What a batch function may return, what of it is cached, and loads inside a transaction. */
import * as assert from 'uvu/assert';
import { defineLoader, sql } from '../../../src/core/index.js';
import { suite } from '../../support/index.js';
import { shopDatabase, startHost } from './host.js';
import { hostWith } from './mutations.js';

const test = suite('batch functions');
let database;
test.before(async () => void (database = await shopDatabase()));

const BY_ID = { table: 'bike', by: 'id', key: 'integer' };

async function hostLoading(load, reads = BY_ID) {
  const asked = [];
  const bike = defineLoader({
    name: 'bike',
    reads,
    load: (ids, ...more) => (asked.push(...ids), load(ids, ...more)),
  });
  return { ...(await startHost(database, { loaders: { bike }, finishedResponses: true })), asked };
}

async function inOrder(ids, _em, query) {
  const rows = await query(sql`select id, name from bike where id = any(${ids})`);
  return ids.map((id) => rows.find((row) => row.id === id));
}

test("an array is in the keys' order, and an error in it fails its key alone and is not cached", async () => {
  const host = await hostLoading(async (...given) =>
    (await inOrder(...given)).map((row) => (row?.id === 2 ? new Error('Not this one.') : row)),
  );
  for (let round = 0; round < 2; round++) {
    const { data, errors } = await (
      await host.post('{ b: bike(id: 2) { name } a: bike(id: 1) { name } }')
    ).json();
    assert.equal(data, { b: null, a: { name: 'Red' } });
    assert.equal(
      errors.map(({ message, path }) => [message, path]),
      [['Not this one.', ['b']]],
    );
  }
  assert.equal(host.asked, [2, 1, 2]);
  assert.is(await host.name(9), null);
});

test('an array of another length is an error', async () => {
  const host = await hostLoading((_ids, _em, query) => query(sql`select id, name from bike`));
  assert.match(await host.name(1), "or an array of length 1 in the keys' order, got an array of length 2.");
});

test('what was read past Breakwater is not cached, and a batch that sends a statement still is', async () => {
  const elsewhere = ({ text, values }) => database.query(text, values);
  const host = await hostLoading((ids, em, query) => inOrder(ids, em, ids[0] === 1 ? elsewhere : query));
  for (const id of [1, 1, 1, 2, 2, 2]) assert.is(await host.name(id), id === 1 ? 'Red' : 'Blue');
  assert.equal(host.asked, [1, 1, 1, 2]);
  assert.is(host.said(/without a statement through Breakwater/).length, 1);
});

test('a loader that is cached by time alone needs no statement', async () => {
  const host = await hostLoading(async (ids) => ids.map(() => ({ name: 'Far' })), {
    cachedByTimeAlone: true,
  });
  for (let round = 0; round < 2; round++) assert.is(await host.name(1), 'Far');
  assert.equal(host.asked, ['1']);
});

test("a resolver's loads see each of its writes, and nobody else sees one that is rolled back", async () => {
  const batches = [];
  const load = async (ids, em) => (
    batches.push(ids),
    new Map((await em.find('Bike', ids)).map(({ id, name }) => [id, { name }]))
  );
  const seen = [];
  const host = await hostWith(
    database,
    async (_parent, _args, { em, loaders }) => {
      const look = async () => seen.push((await loaders.bike.load(1)).name, await host.name(1));
      assert.equal(await loaders.bike.loadMany([1, '1', 9, 'x']), [
        { name: 'Red' },
        { name: 'Red' },
        null,
        null,
      ]);
      (await em.findOne('Bike', 1)).name = 'Unflushed';
      await look();
      await em.execute(`update bike set name = 'Raw' where id = 1`);
      await look();
      throw new Error('Undone.');
    },
    { loaders: { bike: defineLoader({ name: 'bike', reads: BY_ID, load }) } },
  );
  assert.is(await host.name(1), 'Red');
  assert.is(await host.act(), 'Undone.');
  assert.equal(seen, ['Unflushed', 'Red', 'Raw', 'Red']);
  assert.equal(batches, [[1], [1, 9], [1], [1]]);
  assert.is(await host.name(1), 'Red');
});

test.run();
