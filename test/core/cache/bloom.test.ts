import * as assert from 'uvu/assert';
import { eventually, sharedRedis, suite } from '../../support/index.js';
import { notesDatabase, startLibrary, times } from '../library.js';

const test = suite('the Bloom filter');

async function filtering() {
  const database = await notesDatabase();
  const a = await startLibrary(database, { policy: 'ttlSeconds: 60, bloom: true', finishedResponses: true });
  const filter = () => a.breakwater.stats().filters[0];
  assert.is(await a.title(1), 'A');
  await eventually(() => filter().ready);
  return { database, a, filter };
}

test('absent ids are neither loaded nor stored', async () => {
  const { database, a, filter } = await filtering();
  assert.equal(await times(200, (index) => a.title(1000 + index)), Array(200).fill(null));
  const { memory, responses } = a.breakwater.stats();
  assert.equal([filter().refusals, a.batches.length, memory.entries, responses.entries], [200, 1, 1, 1]);
  assert.is((await sharedRedis().client.keys(`${database.name}:*`)).length, 1);
});

test('an id made by plain SQL a moment ago is found', async () => {
  const { database, a } = await filtering();
  for (let id = 100; id < 120; id++) {
    await database.query(`insert into note values ($1, 'new')`, [id]);
    assert.is(await a.title(id), 'new');
  }
});

test('after a gap in the log it is bypassed, and then rebuilt with what it missed', async () => {
  const { database, a, filter } = await filtering();
  await database.query(`alter table note disable trigger change_log; insert into note values (50, 'x'), (51, 'y');
    alter table note enable always trigger change_log; select invalidate_all()`);
  assert.is(await a.title(50), 'x');
  await eventually(() => filter().ready);
  assert.equal([await a.title(51), filter().ids], ['y', 4]);
});

test('it grows as it fills', async () => {
  const { database, a, filter } = await filtering();
  const { bytes } = filter();
  await database.query(`insert into note select id, 'n' from generate_series(10, 9600) id`);
  await eventually(() => filter().ids > 9000);
  await database.query(`insert into note select id, 'n' from generate_series(9601, 19000) id`);
  await eventually(() => filter().bytes > bytes);
  assert.is(a.breakwater.stats().log.gaps, 0);
  assert.ok(filter().estimatedFalsePositiveRate < 0.01);
  assert.equal(await times(3, (index) => a.title([10, 5009, 19_000][index])), ['n', 'n', 'n']);
});

test.run();
