import * as assert from 'uvu/assert';
import { eventually, gate, sharedRedis, suite } from '../../support/index.js';
import { notesDatabase, startLibrary, stored, times, TRACE } from '../library.js';

const test = suite('@idempotent');

const ADD = `mutation ($key: String!, $title: String!) {
  add(idempotencyKey: $key, title: $title) { outcome replayed note { id title } }
}`;

/** The payload, or the error's code. */
async function add(instance, key, title, user = 'ada') {
  const { data, errors } = await instance.gql(ADD, { variables: { key, title }, user });
  return errors ? errors[0].extensions.code : data.add;
}

const added = async (database) =>
  (await database.query('select title from note where id > 2')).map(({ title }) => title);

async function forgetRedis(database) {
  await stored(database);
  const { client } = sharedRedis();
  for (const key of await client.keys(`${database.name}:*`)) await client.del(key);
}

test('a retry is replayed from Redis, and from Postgres when Redis has forgotten', async () => {
  const database = await notesDatabase();
  const a = await startLibrary(database);
  const first = await add(a, 'k', 'C');
  assert.equal(first, { outcome: 'OK', replayed: false, note: { id: '3', title: 'C' } });
  const retry = () => a.gql(ADD, { variables: { key: 'k', title: 'C' }, user: 'ada', ...TRACE });
  const warm = await retry();
  await forgetRedis(database);
  const cold = await retry();
  assert.equal([warm.data.add, cold.data.add], Array(2).fill({ ...first, replayed: true }));
  assert.equal([warm.extensions.cache.statements, cold.extensions.cache.statements], [0, 4]);
  await database.query('delete from note where id = 3');
  assert.equal(await add(a, 'k', 'C'), { outcome: 'OK', replayed: true, note: null });
});

test("a key is one user's, for one mutation and one set of arguments", async () => {
  const database = await notesDatabase();
  const a = await startLibrary(database);
  await add(a, 'k', 'C');
  for (let round = 0; round < 2; round++) {
    assert.is(await add(a, 'k', 'D'), 'IDEMPOTENCY_KEY_REUSED');
    const liked = await a.gql('mutation { like(idempotencyKey: "k", id: 1) { outcome } }', { user: 'ada' });
    assert.is(liked.errors[0].extensions.code, 'IDEMPOTENCY_KEY_REUSED');
    await forgetRedis(database);
  }
  assert.is((await add(a, 'k', 'D', 'bob')).replayed, false);
  assert.equal(await added(database), ['C', 'D']);
});

test('another order of fields, variables for literals and a default spelt out all replay', async () => {
  const a = await startLibrary(await notesDatabase());
  const send = async (args, declared = '', variables?) =>
    (await a.gql(`mutation ${declared} { add(${args}) { replayed } }`, { variables, user: 'ada' })).data.add
      .replayed;
  assert.equal(
    [
      await send('idempotencyKey: "k", title: "C", extra: { note: "n", tags: ["x"] }'),
      await send('extra: { tags: "x", pinned: false, note: "n" }, title: "C", idempotencyKey: "k"'),
      await send('idempotencyKey: "k", title: "C", extra: $e', '($e: Extra!)', {
        e: { tags: ['x'], note: 'n' },
      }),
    ],
    [false, true, true],
  );
});

test('a refusal or an error is rolled back and frees its key, and the next mutation stands alone', async () => {
  const database = await notesDatabase();
  const a = await startLibrary(database);
  const { data, errors } = await a.gql(
    `mutation { a: add(idempotencyKey: "k", title: "refuse") { outcome } b: add(idempotencyKey: "k", title: "throw") { outcome }
      c: add(idempotencyKey: "k", title: "kept") { outcome replayed } }`,
    { user: 'ada' },
  );
  assert.equal(data, { a: { outcome: 'REFUSED' }, b: null, c: { outcome: 'OK', replayed: false } });
  assert.not.match(JSON.stringify(errors), 'secret');
  assert.equal(await added(database), ['kept']);
});

test('a resolver that swallows a failed statement is not acknowledged', async () => {
  const database = await notesDatabase();
  const a = await startLibrary(database);
  a.hooks.inWrite = (em) => em.execute('select 1 / 0').catch(() => {});
  assert.equal([await add(a, 'k', 'C'), await added(database)], ['INTERNAL_SERVER_ERROR', []]);
});

test('a nested transaction is a savepoint, and the entity manager dies with its work', async () => {
  const database = await notesDatabase();
  const a = await startLibrary(database);
  let leaked;
  a.hooks.inWrite = async (em) => {
    leaked = em;
    const insert = (title) => (inner) => inner.insert('Note', { title });
    await em.transactional(insert('inner'));
    await em.transactional((inner) => insert('undone')(inner).then(assert.unreachable)).catch(() => {});
  };
  await add(a, 'a', 'refuse');
  await add(a, 'b', 'outer');
  assert.equal(await added(database), ['outer', 'inner']);
  assert.match(
    await leaked.execute('select 1').catch(({ message }) => message),
    'used after its work had ended',
  );
});

test('a key needs a user, and 1 to 255 characters of any text', async () => {
  const a = await startLibrary(await notesDatabase());
  assert.is(await add(a, 'k', 'C', ''), 'UNAUTHENTICATED');
  for (const key of ['', 'x'.repeat(256), 'a\0', '\ud800'])
    assert.is(await add(a, key, 'C'), 'BAD_USER_INPUT');
  for (const key of ['🎟'.repeat(255), `'); --"{}\\?$1`, 'NULL', ' ']) {
    assert.equal([(await add(a, key, 'C')).replayed, (await add(a, key, 'C')).replayed], [false, true]);
  }
});

test('a duplicate that outwaits the marker waits for the key, and replays', async () => {
  const database = await notesDatabase();
  const [a, b] = [await startLibrary(database), await startLibrary(database)];
  const [inside, release] = [gate(), gate()];
  a.hooks.inWrite = () => (inside.open(), release);
  const original = add(a, 'k', 'C');
  await inside;
  const duplicate = add(b, 'k', 'C');
  await eventually(() => b.breakwater.stats().statements.write > 3);
  release.open();
  assert.equal(await duplicate, { ...(await original), replayed: true });
  assert.equal(await added(database), ['C']);
});

test("a mutation's own instance shows it at once, with @idempotent or without", async () => {
  const a = await startLibrary(await notesDatabase(), { finishedResponses: true });
  for (let id = 3; id < 8; id++) {
    assert.is(await a.title(id), null);
    await add(a, `k${id}`, 'made');
    assert.is(await a.title(id), 'made');
    const { data } = await a.gql(
      `mutation { x: rename(id: ${id}, title: "x") { note { title } } y: rename(id: ${id}, title: "y") { note { title } } }`,
    );
    assert.equal([data.x.note.title, data.y.note.title, await a.title(id)], ['x', 'y', 'y']);
  }
});

test('writes that fill their lane leave reads their own', async () => {
  const a = await startLibrary(await notesDatabase(), { poolSize: 2 });
  const release = gate();
  a.hooks.inWrite = () => release;
  const writes = times(5, (index) => add(a, `k${index}`, 'C'));
  await eventually(() => a.breakwater.stats().gate.write.waiting === 4);
  assert.is(await a.title(1), 'A');
  release.open();
  assert.equal(
    (await writes).map(({ outcome }) => outcome),
    Array(5).fill('OK'),
  );
});

test.run();
