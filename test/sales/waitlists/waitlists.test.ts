import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as assert from 'uvu/assert';
import { eventually, suite } from '../../support/index.js';
import {
  assertRefused,
  FUTURE,
  LATER_PAST,
  PAST,
  type Service,
  startService,
  tally,
  UNKNOWN_ID,
} from '../service.js';

const test = suite('waitlists on two instances');
let service: Service;
test.before(async () => void (service = await startService(2)));

const outcome = async (payload) => (await payload).outcome;
const crowd = (size, name = 'user') =>
  Array.from({ length: size }, (_, n) => service.user(`${name} ${n}`, { on: n }));
const join = async (id, user) => (await service.user(user).joinWaitlist({ id })).entry;
const entry = (id, fields = 'status position') => service.read('WaitlistEntry', id, fields);
const becomes = (id, status) => eventually(async () => assert.is((await entry(id)).status, status));
const change = (id, input) => service.admin.updateActivity({ id, input });
const lineOf = async (id, fields) => (await service.read('Activity', id, `waitlist { ${fields} }`)).waitlist;

async function entriesOf(id, status = '') {
  const all = [];
  for (let after = null; ;) {
    const { entries } = await lineOf(
      id,
      `entries(first: 40, after: ${JSON.stringify(after)} ${status && `status: ${status}`}) {
      nodes { id status position } pageInfo { hasNextPage endCursor } }`,
    );
    all.push(...entries.nodes);
    if (!entries.pageInfo.hasNextPage) return all;
    after = entries.pageInfo.endCursor;
  }
}

test('a freed place goes to the first in line, with their answers, past those who left or reached a limit', async () => {
  const seriesId = await service.newSeries();
  const id = await service.newActivity({
    capacity: 1,
    seriesId,
    waitlist: 'IN_ORDER',
    questions: [{ key: 'k', label: 'K' }],
  });
  const { registration } = await service.user('ann').register({ activityId: id });
  assert.is(await outcome(service.user('ann').joinWaitlist({ id })), 'ALREADY_REGISTERED');
  const [bob, eve] = [await join(id, 'bob'), await join(id, 'eve')];
  const answers = [{ key: 'k', value: 'v' }];
  const { entry: joy } = await service.user('joy', { claims: { name: 'Joy' } }).joinWaitlist({ id, answers });
  const max = await join(id, 'max');
  assert.equal(
    [bob, eve, joy, max].map(({ position }) => position),
    [1, 2, 3, 4],
  );
  assert.equal(await service.user('bob', { on: 1 }).joinWaitlist({ id }), {
    outcome: 'ALREADY_WAITING',
    replayed: false,
    entry: bob,
  });

  assert.is(await outcome(service.user('eve').leaveWaitlist({ id: bob.id })), 'NOT_FOUND');
  assert.equal(await service.user('eve').query(`{ node(id: "${bob.id}") { id } }`), { node: null });
  assert.equal((await service.user('bob').leaveWaitlist({ id: bob.id })).entry, {
    ...bob,
    status: 'LEFT',
    position: null,
  });
  await service.user('eve').register({ activityId: await service.newActivity({ seriesId }) });
  await change(id, { waitlist: 'OFF' });
  assert.is(await outcome(service.user('zoe').joinWaitlist({ id })), 'NO_WAITLIST');
  await service.user('ann').cancelRegistration({ id: registration.id });
  await becomes(joy.id, 'SERVED');

  assert.equal(
    await entry(joy.id, 'activity { id } sku { id } registration { userId name answers { key value } }'),
    {
      activity: { id },
      sku: null,
      registration: { userId: 'joy', name: 'Joy', answers },
    },
  );
  assert.equal(
    (await entriesOf(id)).map(({ status, position }) => position ?? status),
    ['LEFT', 'SKIPPED', 'SERVED', 1],
  );
  const leaving = await Promise.all(
    [bob, eve, joy].map(({ id }) => outcome(service.admin.leaveWaitlist({ id }))),
  );
  assert.equal(leaving, ['ALREADY_CANCELLED', 'ALREADY_CANCELLED', 'ALREADY_CONFIRMED']);
  const again = await join(id, 'max');
  assert.equal(
    await service
      .user('max')
      .query(
        `{ viewer { waitlistEntries { nodes { id } } } activity(id: "${id}") { waitlist { mode waiting viewerEntry { id } } } }`,
      ),
    {
      viewer: { waitlistEntries: { nodes: [{ id: again.id }] } },
      activity: { waitlist: { mode: 'OFF', waiting: 1, viewerEntry: { id: max.id } } },
    },
  );
});

test("a SKU's line gets a hold that has ended, and no late payment gets ahead of it, even in a pause", async () => {
  const { skuId: id } = await service.newSku({ stock: 1, waitlist: 'IN_ORDER' });
  const { order } = await service.user('ann').placeOrder({ skuId: id });
  assert.is(await outcome(service.user('ann').joinWaitlist({ id })), 'LIMIT_REACHED');
  const [bob, eve] = [await join(id, 'bob'), await join(id, 'eve')];
  await service.admin.updateSku({ id, input: { paused: true } });
  await service.lapse(order.id);
  await eventually(async () => (await service.stockOf(id)).stock === 1);
  assert.is(await outcome(service.till.confirmOrder({ id: order.id, revive: true })), 'SOLD_OUT');
  assert.equal(
    [await service.read('Sku', id, 'stock'), await entry(bob.id)],
    [{ stock: 0 }, { status: 'WAITING', position: 1 }],
  );

  await service.admin.updateSku({ id, input: { paused: false } });
  await becomes(bob.id, 'SERVED');
  const served = await entry(bob.id, 'order { id userId status quantity }');
  assert.equal(Object.values(served.order).slice(1), ['bob', 'HELD', 1]);
  await service.lapse(served.order.id);
  await becomes(eve.id, 'SERVED');
});

test('joining is refused like a sign-up, and a mode changes only as far as entrants allow', async () => {
  const ann = service.user('ann');
  for (const id of [UNKNOWN_ID, 'nonsense']) {
    assert.equal(
      [await outcome(ann.joinWaitlist({ id })), await outcome(ann.leaveWaitlist({ id }))],
      ['NOT_FOUND', 'NOT_FOUND'],
    );
  }
  const id = await service.newActivity({ opensAt: FUTURE, capacity: 0 });
  const steps = [
    [{}, 'NO_WAITLIST'],
    [{ waitlist: 'IN_ORDER' }, 'NOT_OPEN'],
    [{ waitlist: 'DRAW', paused: true }, 'PAUSED'],
    [{ paused: false }, 'OK'],
  ];
  for (const [input, expected] of steps) {
    await change(id, input);
    assert.is(await outcome(ann.joinWaitlist({ id })), expected);
  }
  const { drawCommitment } = await lineOf(id, 'drawCommitment');
  assert.equal(
    [await outcome(change(id, { waitlist: 'OFF' })), await outcome(change(id, { waitlist: 'DRAW' }))],
    ['IN_USE', 'OK'],
  );
  await change(id, { opensAt: PAST });
  await eventually(async () => (await lineOf(id, 'drawSeed')).drawSeed !== null);
  assert.equal(
    [await outcome(change(id, { waitlist: 'IN_ORDER' })), await outcome(change(id, { waitlist: 'DRAW' }))],
    ['OK', 'IN_USE'],
  );
  assert.equal(await lineOf(id, 'drawCommitment'), { drawCommitment });
  for (const range of ['count: 0', 'count: 10001', 'skip: -1'])
    assertRefused(
      await ann.send(`{ activity(id: "${id}") { waitlist { drawnIds(${range}) } } }`),
      range.split(':')[0],
    );

  const [{ id: entryId }] = await entriesOf(id);
  await change(id, { closesAt: LATER_PAST });
  assert.is(await outcome(service.admin.deleteActivity({ id })), 'OK');
  assert.is(await entry(entryId), null);
});

test('the winners of a draw are those that anyone can work out, and later entries follow them', async () => {
  const [SIZE, PLACES] = [120, 15];
  const id = await service.newActivity({ capacity: PLACES, opensAt: FUTURE, waitlist: 'DRAW' });
  const joined = await Promise.all(crowd(SIZE + 1).map((user) => user.joinWaitlist({ id })));
  const [gone, ...entrants] = joined.map(({ entry }) => entry);
  await service.admin.leaveWaitlist({ id: gone.id });
  assert.equal([...new Set(entrants.map(({ position }) => position))], [null]);
  assert.equal(await lineOf(id, 'waiting drawSeed drawnIds'), {
    waiting: SIZE,
    drawSeed: null,
    drawnIds: [],
  });
  assert.equal(await service.read('Activity', id, 'remaining status'), {
    remaining: PLACES,
    status: 'UPCOMING',
  });

  // The first try at the draw is cut off when it has begun to write.
  const blocker = await service.db.connect();
  await blocker.query('begin');
  await blocker.query(`insert into waitlist_draw select $1, generate_series(0, 255), 0, '{}'`, [id]);
  await change(id, { opensAt: PAST });
  const cutOff = `select pg_terminate_backend(pid) from pg_stat_activity
    where datname = current_database() and wait_event = 'transactionid' and query like '%insert into waitlist_draw%'`;
  await eventually(async () => (await service.db.query(cutOff)).length > 0, { intervalMs: 5 });
  assert.is((await lineOf(id, 'drawSeed')).drawSeed, null);
  const late = join(id, 'late');
  await blocker.query('rollback');
  await late;
  await eventually(async () => (await lineOf(id, 'waiting')).waiting === SIZE + 1 - PLACES);

  const script = ['test/sales/waitlists/check-draw.js', `${service.instances[1].url}/graphql`, id];
  const ranked = (await promisify(execFile)(process.execPath, script)).stdout.trim().split('\n');
  assert.is(ranked.pop(), `${gone.id} removed, and not in the draw`);
  assert.equal(ranked.toSorted(), entrants.map(({ id }) => id).sort());
  assert.equal(await entriesOf(id), [
    { id: gone.id, status: 'LEFT', position: null },
    ...[...ranked, (await late).id].map((id, n) =>
      n < PLACES
        ? { id, status: 'SERVED', position: null }
        : { id, status: 'WAITING', position: n + 1 - PLACES },
    ),
  ]);
  assert.is((await entriesOf(id, 'SERVED')).length, PLACES);
  assert.equal((await lineOf(id, 'drawnIds(skip: 7, count: 50)')).drawnIds, ranked.slice(7, 57));
  assert.equal(await service.read('Activity', id, 'remaining status'), { remaining: 0, status: 'SOLD_OUT' });
  assert.equal(await service.audit(), []);

  await service.db.query(`update waitlist set seed = 'another' where sale_id = $1`, [id]);
  await service.db.query(
    'update activity_seats set waiting = 1, passed = passed + 1 where activity_id = $1',
    [id],
  );
  assert.equal(
    (await service.audit()).map(({ counter }) => counter),
    ['waiting', 'drawn in order', 'passed over'],
  );
  await service.db.query('delete from activity where id = $1', [id]);
});

test('while people wait, a flood of direct claims never gets what is freed', async () => {
  const activityId = await service.newActivity({ capacity: 0, waitlist: 'IN_ORDER' });
  const { skuId } = await service.newSku({ stock: 0, waitlist: 'IN_ORDER' });
  await Promise.all(
    crowd(12, 'patient').flatMap((user) => [activityId, skuId].map((id) => user.joinWaitlist({ id }))),
  );
  let floods = true;
  const answers = [];
  const flood = crowd(8).map(async (user, n) => {
    while (floods)
      answers.push(await (n % 4 < 2 ? user.register({ activityId }) : user.placeOrder({ skuId })));
  });
  const served = () =>
    service.db.query(
      `select registration_id, order_id from waitlist_entry where sale_id in ($1, $2) and status = 'SERVED' order by ticket`,
      [activityId, skuId],
    );
  try {
    await change(activityId, { capacity: 4 });
    await service.admin.adjustStock({ skuId, delta: 4 });
    await eventually(async () => (await served()).length === 8);
    for (const [n, { registration_id, order_id }] of (await served()).entries()) {
      if (registration_id) await service.admin.cancelRegistration({ id: registration_id });
      else await (n % 3 ? service.lapse(order_id) : service.till.cancelOrder({ id: order_id }));
    }
    await eventually(async () => (await served()).length === 16);
  } finally {
    floods = false;
    await Promise.all(flood);
  }
  assert.equal(Object.keys(tally(answers)), ['SOLD_OUT']);
  assert.equal(await service.audit(), []);
});

test('entries that were ended by hand keep no place off offer', async () => {
  const id = await service.newActivity({ capacity: 0, waitlist: 'IN_ORDER' });
  await join(id, 'ann');
  await service.db.query(`update waitlist_entry set status = 'LEFT' where sale_id = $1`, [id]);
  await change(id, { capacity: 1 });
  await eventually(async () => (await service.read('Activity', id, 'remaining')).remaining === 1);
});

test("200 racing claims by one user never pass a product's limit", async () => {
  const sku = { stock: 100, perUserLimit: 100, waitlist: 'IN_ORDER' };
  const { skuIds, productId } = await service.newSkus([sku, sku, sku, sku]);
  const expired = (await service.user('ann').placeOrders({ items: skuIds.map((skuId) => ({ skuId })) }))
    .orders;
  for (const { id } of expired) await service.lapse(id);
  await service.admin.updateProduct({ id: productId, input: { perUserLimit: 3 } });

  const payloads = await Promise.all(
    Array.from({ length: 200 }, (_, n) => {
      const [on, at] = [n >> 2, (n >> 3) % 4];
      const [ann, till] = [service.user('ann', { on }), service.user('till', { on, roles: ['payments'] })];
      return [
        () => ann.placeOrder({ skuId: skuIds[at] }),
        () => ann.placeOrders({ items: [{ skuId: skuIds[at] }, { skuId: skuIds[3 - at] }] }),
        () => till.confirmOrder({ id: expired[at].id, revive: true }),
        () => ann.joinWaitlist({ id: skuIds[at] }),
      ][n % 4]();
    }),
  );
  assert.ok(tally(payloads).LIMIT_REACHED > 100);
  await eventually(
    async () =>
      (await service.db.query('select from sku_stock where sku_id = any($1) and waiting > 0', [skuIds]))
        .length === 0,
  );
  const standing = `select from sku_order where sku_id = any($1) and (status = 'CONFIRMED' or expires_at > now())`;
  assert.is((await service.db.query(standing, [skuIds])).length, 3);
  assert.equal(await service.audit(), []);
});

test("200 racing claims by one user never pass a series' limit", async () => {
  const seriesId = await service.newSeries(2);
  const [inside, outside] = [[], []];
  for (let n = 0; n < 6; n++) {
    inside.push(await service.newActivity({ seriesId, waitlist: 'IN_ORDER' }));
    outside.push(
      (await service.user('ann').register({ activityId: await service.newActivity() })).registration.id,
    );
  }
  await Promise.all(
    Array.from({ length: 200 }, (_, n) => {
      const [ann, id] = [service.user('ann', { on: n }), inside[(n % 7) % 6]];
      if (n % 3 === 0) return ann.register({ activityId: id });
      return n % 3 === 1
        ? ann.joinWaitlist({ id })
        : ann.swapRegistration({ id: outside[n % 5], toActivityId: id });
    }),
  );
  await eventually(
    async () =>
      (
        await service.db.query('select from activity_seats where activity_id = any($1) and waiting > 0', [
          inside,
        ])
      ).length === 0,
  );
  assert.is(
    (
      await service.db.query(
        `select from registration where activity_id = any($1) and status = 'CONFIRMED'`,
        [inside],
      )
    ).length,
    2,
  );
  assert.equal(await service.audit(), []);
});

test("a claim on one SKU waits for another's that is still committing, and so does a new limit", async () => {
  const {
    skuIds: [a, b],
    productId: id,
  } = await service.newSkus([{}, {}]);
  // Stands for a group that has seen no limit and has not committed.
  const counter = await service.holdCounter('sku_stock', a);
  const limited = service.admin.updateProduct({ id, input: { perUserLimit: 1 } });
  await counter.queued(1);
  assert.equal(await service.read('Product', id, 'perUserLimit'), { perUserLimit: null });
  await counter.release();
  await limited;

  // And this for one that has.
  await counter.client.query(`begin; select from product where id = '${id}' for update;
    insert into sku_order (sku_id, user_id, status, unit_price_cents) values ('${a}', 'ann', 'CONFIRMED', 1);
    update sku_stock set stock = stock - 1, sold = 1 where sku_id = '${a}'`);
  const second = service.user('ann', { on: 1 }).placeOrder({ skuId: b });
  await counter.queued(1);
  await counter.release();
  assert.is(await outcome(second), 'LIMIT_REACHED');
});

test('crossed swaps and carts never deadlock, and a refused one changes nothing', async () => {
  const rooms = [await service.newActivity({ capacity: 22 }), await service.newActivity({ capacity: 22 })];
  const users = crowd(40);
  const side = (n) => (n >> 1) % 2;
  const places = await Promise.all(users.map((user, n) => user.register({ activityId: rooms[side(n)] })));
  const skuIds = [
    (await service.newSku({ stock: 30 })).skuId,
    (await service.newSkus([{ stock: 25 }], { perUserLimit: 1 })).skuIds[0],
  ];
  const [swaps, carts] = await Promise.all([
    Promise.all(
      users.map((user, n) =>
        user.swapRegistration({ id: places[n].registration.id, toActivityId: rooms[1 - side(n)] }),
      ),
    ),
    Promise.all(
      users.map((user, n) =>
        user.placeOrders({ items: (side(n) ? skuIds : skuIds.toReversed()).map((skuId) => ({ skuId })) }),
      ),
    ),
  ]);
  assert.equal(tally(carts), { OK: 25, SOLD_OUT: 15 });
  assert.equal(await service.stockOf(skuIds[0]), { stock: 5, held: 25, sold: 0 });
  assert.ok(tally(swaps).OK >= 4);
  const standing = await service.db.query(
    `select id from registration where activity_id = any($1) and status = 'CONFIRMED' order by id`,
    [rooms],
  );
  assert.equal(
    standing.map(({ id }) => id),
    swaps.map((swap, n) => (swap.outcome === 'OK' ? swap : places[n]).registration.id).sort(),
  );
  assert.equal(
    await service.db.query('select deadlocks::int from pg_stat_database where datname = current_database()'),
    [{ deadlocks: 0 }],
  );
  assert.equal(await service.audit(), []);
});

test.run();
