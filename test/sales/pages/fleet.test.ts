/** What the console knows of all the instances, whichever is asked. */
import * as assert from 'uvu/assert';
import { joinRestarts } from '../../../src/sales/console/restarts.js';
import { Sales } from '../../../src/sales/console/sales.js';
import { totalsOver } from '../../../src/sales/console/totals.js';
import { addActivity, registerMutation } from '../../server/support.js';
import {
  createDatabase,
  eventually,
  sharedRedis,
  startInstance,
  startProxy,
  suite,
  tokenFor,
} from '../../support/index.js';

const test = suite("the console's fleet");
let db, redis, instances, admin;

test.before(async () => {
  db = await createDatabase();
  redis = await startProxy(sharedRedis().url);
  instances = await Promise.all(
    [1, 2, 3].map(() => startInstance({ DATABASE_URL: db.url, REDIS_URL: redis.url })),
  );
  admin = await tokenFor('ada', ['admin']);
});

const report = async (search = '') =>
  JSON.parse((await instances[0].request(`/console/data${search}`, { token: admin })).text);
const memberOf = ({ fleet }, { url }) =>
  fleet.members.find(({ name }) => name.endsWith(`:${new URL(url).port}`));

test('outcomes and errors are summed over the instances', async () => {
  for (let count = 0; count < 13; count++) await addActivity(db, 'Over');
  await db.query(`update activity set opens_at = now() - interval '2 s', closes_at = now() - interval '1 s'`);
  const [open, upcoming] = [await addActivity(db, 'Open'), await addActivity(db, 'Upcoming')];
  await db.query(`update activity set opens_at = now() + interval '1 day' where id = $1`, [upcoming]);
  for (const [index, api] of instances.entries()) {
    const token = await tokenFor(`user ${index}`);
    await api.gql(registerMutation(open), {}, { token });
    await api.gql(registerMutation(open));
  }
  await eventually(async () => {
    const { sales, fleet } = await report();
    assert.equal(
      sales.map(({ title }) => title),
      ['Open', 'Upcoming'],
    );
    assert.equal([sales[0].outcomes, sales[0].sold, sales[0].waiting], [{ OK: 3, ERROR: 3 }, 3, 0]);
    assert.ok(fleet.samples.some(({ rates }) => rates.failedClaims > 0));
    assert.equal(
      fleet.members.map(({ state, version }) => [state, /^\d+\./.test(version)]),
      Array(3).fill(['live', true]),
    );
  });
});

test('a Redis that is frozen shows, though no request needs it', async () => {
  redis.swallow();
  await eventually(
    async () =>
      assert.equal(
        (await report()).fleet.members.map(({ latest }) => latest.redisDown),
        [true, true, true],
      ),
    { timeoutMs: 20_000 },
  );
});

test('without Redis, an instance that is killed is silent, and one that was stopped is not', async () => {
  const [, killed, stopped] = instances;
  await Promise.all([killed.kill(), stopped.stop()]);
  const seen = await eventually(async () =>
    ((now) => memberOf(now, killed).state === 'silent' && now)(await report()),
  );
  assert.equal(
    instances.map((instance) => memberOf(seen, instance).state),
    ['live', 'silent', 'stopped'],
  );
  const { fleet } = await report(`?instance=${memberOf(seen, killed).id}`);
  assert.ok(fleet.samples.length > 0 && fleet.samples.at(-1).atMs < seen.nowMs + 1000);
});

test('sales with recent claims come first, and those with old ones after all that are open', async () => {
  const nowMs = 10_000_000;
  const secondsAgo = { old: 901, earlier: 300, busy: 30, busier: 1, gone: 100, 'made up': 1 };
  const rows = ['old', 'idle', 'earlier', 'busy', 'busier'].map((id) => ({
    id,
    phase: id === 'idle' ? 'CURRENT' : 'PAST',
  }));
  // Each is claimed on through an instance of its own.
  const tallies = Object.entries(secondsAgo).map(([id, seconds]) => ({
    outcomes: { [id]: id === 'made up' ? { SOLD_OUT: 1 } : { OK: 1 } },
    claimedAtMs: { [id]: nowMs - seconds * 1000 },
    errors: {},
  }));
  const sales = new Sales();
  await sales.read(async () => rows as never, tallies);
  assert.equal(
    sales.list(tallies, true, nowMs).map(({ id }) => id),
    ['busy', 'busier', 'gone', 'earlier', 'idle', 'old'],
  );
});

test('a process continues an instance of its name only if that had ended', () => {
  const ran = (id, name, startedAtMs, heardAtMs, hasStopped = false) => ({
    identity: { id, name, startedAtMs, version: '1' },
    heardAtMs,
    hasStopped,
  });
  const instances = joinRestarts([
    ran('after the deploy', 'a:1', 29, 99),
    ran('killed', 'a:1', 0, 10),
    ran('stopped', 'a:1', 11, 30, true),
    ran('dead twin', 'b:1', 1, 50),
    ran('live twin', 'b:1', 2, 99),
    ran('elsewhere', 'b:2', 60, 99),
  ]);
  assert.equal(
    instances.map((processes) => processes.map(({ identity }) => identity.id)),
    [['killed', 'stopped', 'after the deploy'], ['dead twin'], ['live twin'], ['elsewhere']],
  );
});

test('totals take one sample of each instance for each second, whenever it sampled', () => {
  const at = (atMs, requests, more) => ({
    ...{ atMs, rates: { requests }, postgresDown: false, redisDown: null, pollAgeMs: 1, waiting: 1 },
    ...{ audit: { checked: 1, mismatches: 0 }, webhookLagSeconds: null, ...more },
  });
  const drifting = [at(1999, 1), at(3001, 2), at(3999, 3), at(5000, 4), at(6000, 5)];
  const dying = [at(2500, 10, { redisDown: true })];
  const totals = totalsOver([drifting, dying], 7, 6500);
  assert.equal(
    totals.map(({ rates }) => rates.requests),
    [1, 11, 13, 13, 14, 5],
  );
  assert.equal(
    totals.map(({ redisDown }) => redisDown),
    [null, true, true, true, true, null],
  );
});

test.run();
