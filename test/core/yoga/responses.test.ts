import * as assert from 'uvu/assert';
import { eventually, startProxy, suite } from '../../support/index.js';
import { holdNextLoad, movableClock, NO_CACHE, notesDatabase, startLibrary, times } from '../library.js';

const test = suite('finished responses');

async function keeping(options = {}, database?) {
  database ??= await notesDatabase();
  const parsed = [];
  const plugins = [{ onParse: ({ params }) => void parsed.push(params.source) }];
  const a = await startLibrary(database, { finishedResponses: true, plugins, ...options });
  /** Whether the second of two equal requests is answered before parsing. */
  const isKept = async (query, request?) => {
    await a.gql(query, request);
    const before = parsed.length;
    await a.gql(query, request);
    return parsed.length === before;
  };
  return { database, a, isKept };
}

test('only an answer that is public and cached throughout is kept', async () => {
  const { isKept } = await keeping();
  assert.ok(await isKept('{ note(id: 1) { title } ids }'));
  for (const query of [
    '{ note(id: 1) { mine } }',
    '{ privateNote(id: 1) { title } }',
    '{ uncachedNote(id: 1) { title } }',
    '{ note(id: 1) { title } limited }',
    '{ note(id: 1) { nonsense } }',
    'mutation { rename(id: 1, title: "x") { outcome } }',
  ]) {
    assert.not(await isKept(query), query);
  }
});

test('nothing is kept unless the host asks, or when the policy keeps nothing in memory', async () => {
  for (const options of [
    { finishedResponses: undefined },
    { policy: 'ttlSeconds: 60, localTtlSeconds: 0' },
  ]) {
    assert.not(await (await keeping(options)).isKept('{ note(id: 1) { title } }'));
  }
});

test('perUser keeps an answer for its caller alone, until it changes', async () => {
  const { database, a, isKept } = await keeping({ finishedResponses: { perUser: true } });
  const page = '{ note(id: 1) { title mine } }';
  assert.ok(await isKept(page, { user: 'ada' }));
  assert.not(await isKept(page));
  const unkept = await keeping({}, database);
  const expectSame = async () => {
    for (const user of ['bob', 'ada', undefined, 'bob', 'ada'])
      assert.equal((await a.gql(page, { user })).data, (await unkept.a.gql(page, { user })).data);
  };
  await expectSame();
  await database.query(`update note set title = 'Changed' where id = 1`);
  await Promise.all([a, unkept.a].map((each) => each.gql('{ __typename }', NO_CACHE)));
  await expectSame();
});

test("one user's data is never served to another", async () => {
  const { a } = await keeping();
  const seen = [];
  for (const user of [undefined, 'ada', 'ada', 'bob', undefined])
    seen.push((await a.gql('{ note(id: 1) { mine } }', { user })).data.note.mine);
  assert.equal(seen, [null, 'ada', 'ada', 'bob', null]);
});

test('operations of one document, and variables, are told apart, also once compiled', async () => {
  const document =
    'query One($id: ID!) { note(id: $id) { title } } query Two($id: ID!) { note(id: $id) { id } }';
  for (const finishedResponses of [true, false]) {
    const { a } = await keeping({ finishedResponses });
    const ask = async (operationName, id) =>
      (await a.gql(document, { operationName, variables: { id } })).data.note;
    for (let round = 0; round < 10; round++) {
      assert.equal(
        [await ask('One', 1), await ask('Two', 1), await ask('One', 2)],
        [{ title: 'A' }, { id: '1' }, { title: 'B' }],
      );
    }
  }
});

test('documents that a later plugin finds by an id are told apart', async () => {
  const onParams = ({ request, setParams }) =>
    setParams({ query: `{ note(id: ${request.headers.get('x-id')}) { title } }` });
  const { a } = await keeping({ plugins: [{ onParams }] });
  const titles = [];
  for (const id of [1, 1, 2])
    titles.push((await a.gql(undefined, { headers: { 'x-id': id } })).data.note.title);
  assert.equal(titles, ['A', 'A', 'B']);
});

test('a response does not outlive a change to anything that it read', async () => {
  const { database, a } = await keeping();
  const page = async () => (await a.gql('{ ids note(id: 3) { title } }')).data;
  const caughtUp = () => a.title(1, NO_CACHE);
  assert.equal([await page(), await page()], Array(2).fill({ ids: ['1', '2'], note: null }));
  await database.query(`insert into note (title) values ('C')`).then(caughtUp);
  assert.equal(await page(), { ids: ['1', '2', '3'], note: { title: 'C' } });
  await database.query(`update note set title = 'D' where id = 3`).then(caughtUp);
  assert.is((await page()).note.title, 'D');
});

test('nor a change that came while it was being made', async () => {
  const { database, a } = await keeping({ redis: undefined });
  const held = holdNextLoad(a);
  const slow = a.title(1);
  const { release } = await held;
  await database.query(`update note set title = 'new' where id = 1`);
  await a.title(2, NO_CACHE);
  release();
  assert.equal([await slow, await a.title(1)], ['A', 'new']);
});

test('those who ask for an outdated response share its remaking, unless they know of a later change', async () => {
  const { database, a } = await keeping({ redis: undefined });
  const query = '{ note(id: 1) { title } }';
  const key = JSON.stringify([query, null, null]);
  const rename = (title) =>
    database.query('update note set title = $1 where id = 1', [title]).then(() => a.title(2, NO_CACHE));
  await a.gql(query);
  await a.gql(query);
  await rename('second');
  const held = holdNextLoad(a);
  const remaking = a.gql(query);
  const { release } = await held;
  const joined = a.breakwater.finishing(key);
  await rename('third');
  assert.is(a.breakwater.finishing(key), undefined);
  release();
  assert.equal(JSON.parse((await joined).body), await remaking);
  assert.is((await a.gql(query)).data.note.title, 'third');
});

test('nor its opening time, nor its shortest policy', async () => {
  const clock = movableClock();
  const { a, isKept } = await keeping({ clock, policy: 'ttlSeconds: 600, localTtlSeconds: 600' });
  const opening = `{ isPast(timeMs: ${clock.now() + 5000}) }`;
  assert.ok(await isKept(opening));
  await a.gql('{ note(id: 1) { id } briefNote(id: 2) { id } }');
  const loads = a.batches.length;
  clock.advanceSeconds(5);
  assert.ok((await a.gql(opening)).data.isPast);
  await a.gql('{ note(id: 1) { id } briefNote(id: 2) { id } }');
  assert.equal(a.batches.slice(loads), [[2]]);
});

test('while Postgres is out of reach it is served, and marked stale', async () => {
  const database = await notesDatabase();
  const proxy = await startProxy(database.url);
  const { a, isKept } = await keeping(
    { url: proxy.url, redis: undefined, memory: { maxEntries: 1 } },
    database,
  );
  const QUERY = '{ note(id: 1) { title } }';
  assert.ok(await isKept(QUERY));
  // Pushes its value out of memory, so that only the response itself is left to serve.
  await a.title(3);
  proxy.refuse();
  await eventually(() => a.breakwater.stats().pollAgeMs > 250);
  const response = await a.post(QUERY);
  assert.equal(await response.json(), {
    data: { note: { title: 'A' } },
    extensions: { cache: { stale: true } },
  });
  assert.is(response.headers.get('cache-control'), 'no-store');
  assert.equal([await a.title(2), await a.title(1, NO_CACHE)], ['UNAVAILABLE', 'UNAVAILABLE']);
});

test('keys seen once do not push out a hot one, and the store keeps to its size', async () => {
  const { a, isKept } = await keeping({ finishedResponses: { maxBytes: 20_000 } });
  assert.ok(await isKept('{ note(id: 1) { title } }'));
  await times(300, (index) => a.title(100 + index));
  const before = a.breakwater.stats().responses;
  await a.gql('{ note(id: 1) { title } }');
  assert.is(a.breakwater.stats().responses.hits, before.hits + 1);
  assert.ok(before.bytes <= 20_000);
});

test('pages that are asked for in turn are all kept, when together they take more than half of the store', async () => {
  const { a } = await keeping({ finishedResponses: { maxBytes: 100_000 } });
  const round = async () => {
    for (let index = 0; index < 50; index++) await a.gql(`{ page${index}: note(id: 1) { title } }`);
    return a.breakwater.stats().responses;
  };
  const [first, second] = [await round(), await round()];
  assert.ok(first.bytes > 50_000, `${first.bytes} bytes`);
  assert.is(second.hits - first.hits, 50);
});

test('Cache-Control follows from what was read, and a matching ETag makes a 304', async () => {
  const { a } = await keeping({ cdnMaxAgeSeconds: 5 });
  const get = (query, headers?) =>
    a.yoga.fetch(`http://localhost/graphql?query=${encodeURIComponent(query)}`, { headers });
  const control = async (query) => (await get(query)).headers.get('cache-control');
  assert.is(await control('{ ids }'), 'public, max-age=0, s-maxage=5, must-revalidate');
  assert.match(
    await control(`{ isPast(timeMs: ${Date.now() + 4000}) }`),
    /^public, max-age=0, s-maxage=[0-3],/,
  );
  assert.is(await control('{ uncachedNote(id: 1) { id } }'), 'no-cache');
  assert.is(await control('{ note(id: 1) { mine } }'), 'private, no-cache');
  const etag = (await get('{ ids }')).headers.get('etag');
  assert.is((await get('{ ids }', { 'if-none-match': etag })).status, 304);
  assert.is((await get('{ ids }', { 'if-none-match': '"other"' })).status, 200);
});

test.run();
