/**
 * At full length: Postgres crashes, or all its processes are frozen.
 *
 * What must hold: Cached pages are marked stale until `STALE_IF_ERROR_SECONDS`. The rest is `UNAVAILABLE`, unknown
 * ids included. The refused key then succeeds.
 */
import * as assert from 'uvu/assert';
import { type DedicatedPostgres, dedicatedPostgres, eventually, type Instance } from '../support/index.js';
import { type Json, startInstance, suite } from '../support/index.js';
import { codeOf, fieldOf, isStale, NO_CACHE, persist, readActivity, signUp } from './kit/calls.js';
import { addActivities } from './kit/data.js';
import { figure, sized, timed } from './kit/figures.js';

const test = suite('Postgres is out');

const PAGE = '{ activities(first: 2) { nodes { id title remaining } } }';
let postgres: DedicatedPostgres, instance: Instance, impatient: Instance;

test.before(async () => {
  postgres = await dedicatedPostgres();
  [instance, impatient] = await Promise.all([
    startInstance({ DATABASE_URL: postgres.url }),
    startInstance({ DATABASE_URL: postgres.url, STALE_IF_ERROR_SECONDS: '2' }),
  ]);
});

const confirmedPage = (from: Instance) =>
  eventually(async () => fieldOf(await from.gql(PAGE, {}, NO_CACHE)), { timeoutMs: 30_000 });

function assertUnavailable(answer: Json) {
  assert.is(codeOf(answer), 'UNAVAILABLE', JSON.stringify(answer));
  assert.ok(answer.errors[0].extensions.retryAfterMs > 0);
}

const outages = [
  { name: 'Postgres crashed', begin: () => postgres.crash(), end: () => postgres.restart() },
  { name: 'Postgres hung', begin: () => postgres.pause(), end: () => postgres.resume() },
];

for (const { name, begin, end } of outages) {
  test(`${name}: cached pages are marked stale, the rest is UNAVAILABLE, and all recovers`, async () => {
    const [neverRead] = (await addActivities(postgres, 1)) as [string];
    await addActivities(postgres, 2);
    const page = await confirmedPage(instance);
    const call = await signUp('bea', neverRead);

    await begin();
    // The filter has never heard of this one, but cannot know that it was not made a moment ago.
    const unknown = crypto.randomUUID();
    const others = [
      () => readActivity(instance, neverRead),
      () => readActivity(instance, unknown),
      () => instance.gql(PAGE, {}, NO_CACHE),
      () => call(instance),
    ];
    let [slowestRefusalMs, slowestPageMs] = [0, 0];
    const refused = () =>
      Promise.all(
        others.map(async (send) => {
          const [elapsedMs, answer] = await timed(send);
          assertUnavailable(answer);
          slowestRefusalMs = Math.max(slowestRefusalMs, elapsedMs);
        }),
      );
    async function stale() {
      const [elapsedMs, answer] = await timed(() => instance.gql(PAGE));
      assert.equal(fieldOf(answer), page);
      slowestPageMs = Math.max(slowestPageMs, elapsedMs);
      return isStale(answer);
    }
    async function refusedWithStatus() {
      const uncached = await instance.request('/graphql', {
        ...NO_CACHE,
        body: JSON.stringify({ query: PAGE }),
      });
      assert.equal([uncached.status, Number(uncached.headers['retry-after']) >= 1], [503, true]);
    }
    // The first round is sent before the instance can have noticed, which is the slow case.
    await Promise.all([refused(), refusedWithStatus(), eventually(stale)]);
    const endsAt = performance.now() + sized(0, 5000);
    do {
      await refused();
      assert.ok(await stale());
    } while (performance.now() < endsAt);
    assert.is((await instance.request('/readyz')).status, 200);

    await end();
    const [recoveryMs, payload] = await timed(() => persist(call, () => instance));
    assert.equal([payload.outcome, payload.activity], ['OK', { remaining: 99 }]);
    await eventually(async () => !(await stale()));
    assert.is(fieldOf(await readActivity(instance, unknown)), null);
    figure(`${name}: slowest UNAVAILABLE`, slowestRefusalMs, 'ms', 3000);
    figure(`${name}: slowest cached page`, slowestPageMs, 'ms', 3000);
    figure(`${name}: from its return until a sign-up succeeds`, recoveryMs, 'ms');
  });
}

test('stale answers end after STALE_IF_ERROR_SECONDS', async () => {
  await addActivities(postgres, 2);
  const [page] = await Promise.all([confirmedPage(instance), confirmedPage(impatient)]);
  await postgres.crash();
  await eventually(async () => assertUnavailable(await impatient.gql(PAGE)));
  assert.ok((await impatient.metrics()).value('breakwater_poll_age_seconds') >= 2);
  const answer = await instance.gql(PAGE);
  assert.equal([fieldOf(answer), isStale(answer)], [page, true]);
});

test.run();
