import { mock } from 'node:test';
import * as assert from 'uvu/assert';
import { eventually, suite } from '../../support/index.js';
import { NO_CACHE, notesDatabase, startLibrary, times } from '../library.js';

const test = suite('groups');

async function liking(options = {}) {
  const database = await notesDatabase();
  // Without Redis there are no markers, so duplicates reach the group.
  const a = await startLibrary(database, { redis: undefined, ...options });
  // With no-cache, calls that are made together wait for one poll, and so arrive in one turn.
  const like = async (user, { key = 'k', id = 1, headers = NO_CACHE.headers } = {}) => {
    const { data, errors } = await a.gql(
      `mutation { like(idempotencyKey: "${key}", id: "${id}") { outcome replayed } }`,
      { user, headers },
    );
    return errors ? errors[0].extensions.code : `${data.like.outcome}${data.like.replayed ? ' again' : ''}`;
  };
  const likers = async () =>
    (await database.query('select user_id from note_like order by 1')).map((row) => row.user_id);
  const statementsFor = async (work) => {
    const before = a.breakwater.stats().statements.write;
    return [await work(), a.breakwater.stats().statements.write - before];
  };
  return { database, a, like, likers, statementsFor };
}

test('one transaction settles all who wait, in arrival order', async () => {
  const { like, likers, statementsFor } = await liking();
  const [outcomes, statements] = await statementsFor(() => times(40, (index) => like(`u${index}`)));
  assert.equal([outcomes, statements], [['OK', 'OK', 'OK', ...Array(37).fill('FULL')], 6]);
  assert.equal(await likers(), ['u0', 'u1', 'u2']);
});

test('once it is full, one read refuses a group and replays its retries; and a freed place is given out', async () => {
  const { database, like, statementsFor } = await liking();
  await times(3, (index) => like(`u${index}`));
  await like('late');
  assert.equal(await statementsFor(() => times(4, (index) => like(`u${index + 2}`))), [
    ['OK again', 'FULL', 'FULL', 'FULL'],
    2,
  ]);
  await database.query('update note set likes = 2');
  assert.equal(await times(2, (index) => like(`v${index}`)), ['OK', 'FULL']);
});

test("a refusal's payload is as new as the refusal", async () => {
  const { database, a } = await liking();
  await a.title(1);
  await database.query('update note set likes = 3');
  const { data } = await a.gql('mutation { like(idempotencyKey: "k", id: 1) { outcome note { likes } } }', {
    user: 'ada',
  });
  assert.equal(data.like, { outcome: 'FULL', note: { likes: 3 } });
});

test('duplicates within a group have one effect, and a reused key is refused', async () => {
  const { like, likers } = await liking();
  const outcomes = await Promise.all([like('ada'), like('ada'), like('ada', { id: ' 1' }), like('bob')]);
  assert.equal(outcomes, ['OK', 'OK again', 'IDEMPOTENCY_KEY_REUSED', 'OK']);
  assert.equal(await likers(), ['ada', 'bob']);
});

test('one key sent to two counters at once has one effect', async () => {
  const { like, likers } = await liking();
  assert.equal((await times(2, (index) => like('ada', { id: index + 1 }))).sort(), [
    'IDEMPOTENCY_KEY_REUSED',
    'OK',
  ]);
  assert.equal(await likers(), ['ada']);
});

test('one bad member does not fail the others', async () => {
  const { like, likers } = await liking();
  const outcomes = await Promise.all(['ada', 'poison', 'bob', 'ada'].map((user) => like(user)));
  assert.equal(outcomes, ['OK', 'INTERNAL_SERVER_ERROR', 'OK', 'OK again']);
  assert.equal(await likers(), ['ada', 'bob']);
});

test('a column added between two claims fails neither', async () => {
  const { database, like } = await liking({ poolSize: 2 });
  // The clock stands still, so the statements stay prepared.
  const nowMs = performance.now();
  const stopped = mock.method(performance, 'now', () => nowMs);
  try {
    assert.is(await like('ada'), 'OK');
    await database.query('alter table note add column extra int');
    assert.is(await like('bob'), 'OK');
  } finally {
    stopped.mock.restore();
  }
});

test('members that wait for a lock give up in time, and are told which', async () => {
  let aheadMs = 0;
  const clock = { now: Date.now, monotonic: () => performance.now() + aheadMs };
  const { database, a, likers } = await liking({ clock });
  const blocker = await database.connect();
  await blocker.query('begin; select from note for update');
  const answers = times(2, () =>
    a.gql('mutation { like(idempotencyKey: "k", id: 1) { outcome } }', { user: 'ada' }),
  );
  await eventually(() => a.breakwater.stats().statements.write > 12);
  aheadMs = 6000;
  for (const { errors } of await answers) {
    assert.is(errors[0].extensions.code, 'UNAVAILABLE');
    assert.match(errors[0].message, 'a lock on note 1');
  }
  assert.equal(await likers(), []);
});

test('a lone claim and a lone cold read wait for no timer', async () => {
  const { a, like } = await liking();
  await Promise.all([like('first'), a.title(2)]);
  // From here no timer fires, so whatever waited for one would hang.
  mock.timers.enable({ apis: ['setTimeout'] });
  try {
    assert.equal([await like('ada', { headers: {} }), await a.title(1)], ['OK', 'A']);
  } finally {
    mock.timers.reset();
  }
});

test.run();
