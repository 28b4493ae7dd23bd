/**
 * At full length: A standby that lacks the last commits is promoted: once after a crash, and once while the old
 * primary still answers on open connections.
 *
 * What must hold: No lost value is served, and a lost sign-up runs again instead of being replayed.
 */
import * as assert from 'uvu/assert';
import { dedicatedPostgres, eventually, FULL_DRILLS, startInstance } from '../support/index.js';
import { startProxy, suite } from '../support/index.js';
import { fieldOf, isStale, NO_CACHE, persist, readActivity, rename, signUp } from './kit/calls.js';
import { addActivities } from './kit/data.js';
import { figure, timed } from './kit/figures.js';

const test = suite('Postgres fails over');

/** An instance that reaches the primary through an address that can be moved, as a DNS name can. */
async function setUp() {
  const first = await dedicatedPostgres();
  const address = await startProxy(first.url);
  const [instance, ...standbys] = await Promise.all([
    startInstance({ DATABASE_URL: address.url }),
    first.standby(),
    first.standby(),
  ]);
  return { first, address, instance, standbys };
}
let world: Awaited<ReturnType<typeof setUp>>;
let ids: string[];

test.before(async () => {
  world = await setUp();
  ids = await addActivities(world.first, 2);
  for (const standby of world.standbys) await standby.caughtUp().then(standby.detach);
});

/** Makes commits that no standby has, and lets the instance and Redis remember them. */
async function commitsToLose(id: string) {
  const { instance } = world;
  const call = await signUp('bea', id);
  const lost = await persist(call, () => instance);
  await persist(rename(id, 'Lost'), () => instance);
  assert.equal(fieldOf(await readActivity(instance, id)), { title: 'Lost', remaining: 99 });
  assert.is(fieldOf(await call(instance)).replayed, true);

  return async function assertForgotten(primary: typeof world.first | (typeof world.standbys)[0]) {
    assert.equal(fieldOf(await readActivity(instance, id, NO_CACHE)), { title: 'Yoga', remaining: 100 });
    const again = await persist(call, () => instance);
    assert.equal([again.outcome, again.replayed], ['OK', false]);
    assert.is.not(again.made.id, lost.made.id);
    assert.equal(await primary.query('select id from registration where activity_id = $1', [id]), [
      again.made,
    ]);
  };
}

const untilTitleIsBack = (id: string) =>
  eventually(
    async () => {
      const answer = await readActivity(world.instance, id);
      return !isStale(answer) && fieldOf(answer).title === 'Yoga';
    },
    { timeoutMs: 45_000 },
  );

test('onto a standby that lacks the last commits, no value or replay of theirs survives', async () => {
  const { first, address, instance, standbys } = world;
  const [standby] = standbys;
  const id = ids[0]!;
  const assertForgotten = await commitsToLose(id);

  await first.crash();
  address.repoint(standby.url);
  await eventually(async () => isStale(await readActivity(instance, id)));
  // Past the lost xids before the instance looks, so that they cannot give the loss away.
  address.refuse();
  await standby.promote();
  await standby.query(
    `do $$ begin for i in 1..200 loop perform pg_current_xact_id(); commit; end loop; end $$`,
  );
  address.restore();

  const [recoveryMs] = await timed(() => untilTitleIsBack(id));
  await assertForgotten(standby);
  figure('Standby promoted: until answers are confirmed again', recoveryMs, 'ms');
});

test('when the old primary lives on behind open connections, the instance moves to the new one', async () => {
  const { address, standbys } = world;
  const [old, promoted] = standbys;
  const id = ids[1]!;
  const assertForgotten = await commitsToLose(id);

  await promoted.promote();
  address.repoint(promoted.url);
  // The instance finds out with its next new connection. At full length that is left to come by itself.
  if (!FULL_DRILLS) {
    await old.query(`select pg_terminate_backend(pid) from pg_stat_activity
      where application_name = 'breakwater' and query not like '%pg_current_snapshot()%'`);
  }
  const [movedMs] = await timed(() => untilTitleIsBack(id));
  await assertForgotten(promoted);
  assert.equal(await old.query('select title from activity where id = $1', [id]), [{ title: 'Lost' }]);
  figure('Old primary left running: until the instance has moved', movedMs, 'ms');
});

test.run();
