import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { codeOf, kitWith, uuid } from './kit.js';

const id = uuid(1);
const talk = { id, title: 'Talk', opensAt: '2031-03-04T10:00:00Z', closesAt: '2031-03-04T11:00:00Z' };
const STATUS = 'query ($id: ID!) { activity(id: $id) { status } }';
const REGISTER = `mutation ($key: String!, $id: ID!) {
  register(idempotencyKey: $key, activityId: $id) { outcome replayed registration { userId } }
}`;

test('an activity opens on time, without being loaded again', async () => {
  const kit = kitWith({ loaders: { activity: { [id]: talk }, seats: { [id]: { remaining: 3 } } } });
  assert.is((await kit.execute(STATUS, { id })).data.activity.status, 'UPCOMING');
  kit.advance({ seconds: 60 });
  assert.is((await kit.execute(STATUS, { id })).data.activity.status, 'OPEN');
  assert.equal(
    kit.batches.map(({ loader }) => loader),
    ['activity', 'seats'],
  );
});

test('closed comes before paused, paused before upcoming, and upcoming before sold out', async () => {
  const statusOf = async (changes, seconds) => {
    const kit = kitWith({
      loaders: { activity: { [id]: { ...talk, ...changes } }, seats: { [id]: { remaining: 0 } } },
    });
    kit.advance({ seconds });
    return (await kit.execute(STATUS, { id })).data.activity.status;
  };
  assert.is(await statusOf({ paused: true }, 3660), 'CLOSED');
  assert.is(await statusOf({ paused: true }, 0), 'PAUSED');
  assert.is(await statusOf({}, 0), 'UPCOMING');
  assert.is(await statusOf({}, 60), 'SOLD_OUT');
});

test('a change to the places loads them again, and not the description', async () => {
  const seats = { [id]: { remaining: 3 } };
  const kit = kitWith({ loaders: { activity: { [id]: talk }, seats } });
  const remaining = async () =>
    (await kit.execute(`{ activity(id: "${id}") { remaining } }`)).data.activity.remaining;
  assert.is(await remaining(), 3);
  seats[id] = { remaining: 2 };
  kit.changed('seats', id);
  assert.is(await remaining(), 2);
  assert.equal(
    kit.batches.map(({ loader }) => loader),
    ['activity', 'seats', 'seats'],
  );
});

test('each user has their own viewerRegistration, and nobody signed out has one', async () => {
  const confirmedRegistration = ({ userId }) => (userId === 'ada' ? { id: uuid(2) } : null);
  const kit = kitWith({ loaders: { activity: { [id]: talk }, confirmedRegistration } });
  const seen = [];
  for (const user of ['ada', 'bob', null, 'ada']) {
    kit.signIn(user);
    seen.push(
      (await kit.execute(`{ activity(id: "${id}") { viewerRegistration { id } } }`)).data.activity
        .viewerRegistration,
    );
  }
  assert.equal(seen, [{ id: uuid(2) }, null, null, { id: uuid(2) }]);
  assert.is(kit.batches.filter(({ loader }) => loader === 'confirmedRegistration').length, 2);
});

test('a second click replays the first', async () => {
  const kit = kitWith({
    loaders: { registration: { [uuid(2)]: { userId: 'ada' } } },
    commands: { register: () => ({ outcome: 'OK', registrationId: uuid(2) }) },
  });
  kit.signIn('ada');
  const click = async () => (await kit.execute(REGISTER, { key: 'k', id })).data.register;
  assert.equal(await click(), { outcome: 'OK', replayed: false, registration: { userId: 'ada' } });
  assert.equal(await click(), { outcome: 'OK', replayed: true, registration: { userId: 'ada' } });
  assert.equal(
    kit.calls.map(({ command, input }) => [command, input.saleId, input.userId]),
    [['register', id, 'ada']],
  );
});

test('signing up takes a token, and is limited to 30 calls in 10 seconds, replays included', async () => {
  const kit = kitWith({ commands: { register: () => ({ outcome: 'OK' }) } });
  const click = () => kit.execute(REGISTER, { key: 'k', id });
  assert.is(codeOf(await click()), 'UNAUTHENTICATED');
  kit.signIn('ada');
  assert.equal([...new Set((await Promise.all(Array.from({ length: 30 }, click))).map(codeOf))], [undefined]);
  const { code, retryAfterMs } = (await click()).errors[0].extensions;
  assert.is(code, 'RATE_LIMITED');
  assert.ok(retryAfterMs > 0 && retryAfterMs <= 10_000);
  kit.advance({ seconds: 10 });
  assert.is(codeOf(await click()), undefined);
});

test('only an admin creates an activity, also in a replay, and bad input reaches no command', async () => {
  const kit = kitWith({ commands: { createActivity: () => ({ outcome: 'OK' }) } });
  const create = (title) =>
    kit.execute(
      `mutation { createActivity(idempotencyKey: "k", input: { title: "${title}", capacity: 5 }) { outcome } }`,
    );
  kit.signIn('ada', ['admin']);
  for (const blank of [' ', '\u200b']) assert.match((await create(blank)).errors[0].message, 'input.title');
  assert.is(kit.calls.length, 0);
  assert.is((await create('Talk')).data.createActivity.outcome, 'OK');
  kit.signIn('ada');
  assert.is(codeOf(await create('Talk')), 'FORBIDDEN');
});

test('a subscriber is told when it opens', async () => {
  const kit = kitWith({ loaders: { activity: { [id]: talk }, seats: { [id]: { remaining: 3 } } } });
  const events = await kit.subscribe(`subscription { activityChanged(id: "${id}") { status } }`);
  assert.is((await events.next()).value.data.activityChanged.status, 'UPCOMING');
  kit.advance({ seconds: 60 });
  assert.is((await events.next()).value.data.activityChanged.status, 'OPEN');
  await events.return();
});

test.run();
