/** Shoppers who race themselves against limits and lines, and the organiser who holds draws for them. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { type Json, tokenFor } from '../../support/index.js';
import { ADMIN, times } from '../kit/calls.js';
import { addActivities, addSku } from '../kit/data.js';
import { act, TILL } from './acts.js';
import { type Run, send, untilPostgresAnswers } from './clients.js';
import type { Random } from './random.js';

export const [SERIES_LIMIT, PRODUCT_LIMIT] = [2, 3];

export type Fair = Awaited<ReturnType<typeof openFair>>;

/** Four workshops in a series and four sizes of a product. Two of each have a line. */
export async function openFair(run: Run, random: Random) {
  const waitlist = (index: number) => (index % 2 ? 'IN_ORDER' : 'OFF');
  const make = async (name: string, input: Json) => (await act(run, random, name, { input }))![0]!;
  const seriesId = await make('createSeries', { title: 'Workshops', perUserLimit: SERIES_LIMIT });
  const activities = await Promise.all(
    times(4, (index) =>
      make('createActivity', { title: '0', capacity: 2, seriesId, waitlist: waitlist(index) }),
    ),
  );
  const size = { name: 'Size', priceCents: 900, stock: 3, perUserLimit: 2, holdSeconds: 2 };
  const productId = await make('createProduct', {
    name: 'Shoe',
    perUserLimit: PRODUCT_LIMIT,
    skus: times(4, (index) => ({ ...size, waitlist: waitlist(index) })),
  });
  const rows = await run.world.sql.query('select id from sku where product_id = $1 order by position', [
    productId,
  ]);
  const skus: string[] = rows.map(({ id }) => id);
  return {
    seriesId,
    productId,
    activities,
    skus,
    lines: [activities[1]!, activities[3]!, skus[1]!, skus[3]!],
  };
}

const OWN = `{ viewer {
  registrations(first: 10) { nodes { id status } }
  orders(first: 10) { nodes { id status quantity sku { id stock waitlist { waiting } } } }
  waitlistEntries(first: 10) { nodes { id status position activity { remaining waitlist { waiting drawnIds } } } }
} }`;

/** Each step, one user looks at what they have and sends three things at once. Now and then the user is erased. */
export function shopper(run: Run, { activities, skus, lines }: Fair, random: Random) {
  const { pick, chance, shuffled } = random;
  let userId = crypto.randomUUID();
  return async () => {
    await sleep(random.below(200));
    const user = { token: await tokenFor(userId, [], { name: userId }) };
    const { payload: own } = await send(run, (client) => client.gql(OWN, {}, user), random);
    const having = ({ nodes }: Json, ...statuses: string[]): Json[] =>
      shuffled<Json>(nodes).filter(({ status }) => statuses.includes(status));
    const [place] = having(own.registrations, 'CONFIRMED');
    const [entry] = having(own.waitlistEntries, 'WAITING');
    const [order] = having(own.orders, 'HELD', 'CONFIRMED');
    const unpaid = having(own.orders, 'HELD', 'EXPIRED').map(({ id }) => id);
    const go = (name: string, args: Json, as = user) => act(run, random, name, args, as);
    const cart = () => shuffled(skus).slice(0, 2);

    async function refund() {
      // A hold may have expired by now, and then no units are written off to be replaced.
      const restock = order.status === 'HELD' || chance(0.7);
      const isDone = await go('cancelOrder', { id: order.id, onlyIfHeld: false, restock }, TILL);
      if (isDone && !restock) await go('adjustStock', { skuId: order.sku.id, delta: order.quantity }, ADMIN);
    }
    const wishes = [
      () => go('register', { activityId: pick(activities) }),
      () => go('joinWaitlist', { id: pick(lines) }),
      () => go('placeOrder', { skuId: pick(skus), quantity: pick([1, 2]) }),
      () => go('placeOrders', { items: cart().map((skuId) => ({ skuId })) }),
      place && (() => go('cancelRegistration', { id: place.id })),
      place && (() => go('swapRegistration', { id: place.id, toActivityId: pick(activities) })),
      entry && (() => go('leaveWaitlist', { id: entry.id })),
      unpaid[0] && (() => go('confirmOrder', { id: unpaid[0], revive: chance(0.8) }, TILL)),
      unpaid[1] && (() => go('confirmOrders', { ids: unpaid.slice(0, 2), revive: true }, TILL)),
      order && (() => go('extendOrder', { id: order.id, seconds: 3 }, TILL)),
      order && (() => go('cancelOrder', { id: order.id, onlyIfHeld: true, restock: true })),
      order && refund,
      unpaid[0] && (() => go('cancelOrder', { id: unpaid[0], onlyIfHeld: false, restock: true }, TILL)),
    ];
    const chosen = shuffled(wishes.filter(Boolean)).slice(0, 3);
    await Promise.all(chosen.map((wish) => wish()));
    if (!chance(0.08)) return;
    await go('eraseUser', { userId }, ADMIN);
    userId = crypto.randomUUID();
  };
}

/** Takes back what has been kept for a while, an erased user's too, so that the fair never stays sold out. */
export const janitor = (run: Run, fair: Fair, random: Random) => async () => {
  await sleep(500);
  const isOld = `status = 'CONFIRMED' and created_at < now() - interval '3 seconds'`;
  const rows = await untilPostgresAnswers(() =>
    run.world.sql.query(
      `select id, 'cancelRegistration' as name from registration where activity_id = any($1) and ${isOld}
      union all select id, 'cancelOrder' from sku_order where sku_id = any($2) and ${isOld}`,
      [fair.activities, fair.skus],
    ),
  );
  await Promise.all(
    rows.map(({ id, name }) => act(run, random, name, { id, onlyIfHeld: false, restock: true })),
  );
};

/** Two who have their sales to themselves. However slow the machine, each of their mutations succeeds. */
export async function regulars(run: Run, random: Random) {
  const { sql } = run.world;
  const [from, to] = await addActivities(sql, 2, { title: '0' });
  const skuId = await addSku(sql, { stock: 1_000_000 });
  const go = async (name: string, args: Json, as = ADMIN) => {
    const ids = await act(run, random, name, args, as);
    assert.ok(ids, `${name} was refused`);
    return ids[0];
  };
  const full = await go('createActivity', { input: { title: '0', capacity: 0, waitlist: 'IN_ORDER' } });
  const visit = (steps: (user: typeof ADMIN) => Promise<unknown>) => async () => {
    const userId = crypto.randomUUID();
    await steps({ token: await tokenFor(userId, [], { name: userId }) });
    await go('eraseUser', { userId });
    await sleep(random.below(2000));
  };
  return [
    visit(async (user) => {
      const id = await go('register', { activityId: from }, user);
      await go(
        'cancelRegistration',
        { id: await go('swapRegistration', { id, toActivityId: to }, user) },
        user,
      );
      await go('leaveWaitlist', { id: await go('joinWaitlist', { id: full }, user) }, user);
    }),
    visit(async (user) => {
      const [id, other] = await Promise.all([
        go('placeOrders', { items: [{ skuId }] }, user),
        go('placeOrder', { skuId, quantity: 1 }, user),
      ]);
      await go('extendOrder', { id, seconds: 3600 }, TILL);
      await Promise.all([
        go('confirmOrders', { ids: [id], revive: false }, TILL),
        go('confirmOrder', { id: other, revive: false }, TILL),
      ]);
      await Promise.all([
        go('cancelOrder', { id, onlyIfHeld: false, restock: false }, TILL),
        go('adjustStock', { skuId, delta: 1 }),
      ]);
    }),
  ];
}

/** Holds one small draw after another, in a series that comes and goes. */
export const organiser = (run: Run, random: Random) => async () => {
  const go = (name: string, args: Json, as = ADMIN) => act(run, random, name, args, as);
  const [seriesId] = (await go('createSeries', { input: { title: 'Draw', perUserLimit: 1 } }))!;
  // A fault may delay the request past a near opening, and a draw cannot be chosen then.
  const input = { title: '0', capacity: 2, seriesId, opensAt: '2101-01-01T00:00:00Z', waitlist: 'DRAW' };
  const [id] = (await go('createActivity', { input }))!;
  assert.ok(await go('updateActivity', { id, input: { opensAt: new Date(Date.now() + 700).toISOString() } }));
  // Some enter before it opens and some after, while others try to walk in.
  await Promise.all(
    times(8, async (index) => {
      const user = { token: await tokenFor(crypto.randomUUID(), [], { name: 'Entrant' }) };
      await sleep(index < 4 ? 0 : 500 + random.below(400));
      await (index < 6 ? go('joinWaitlist', { id }, user) : go('register', { activityId: id }, user));
    }),
  );
  assert.ok(await go('updateActivity', { id, input: { capacity: 3 } }));
  assert.ok(await go('updateSeries', { id: seriesId, input: { perUserLimit: 2 } }));
  assert.ok(await go('deleteSeries', { id: seriesId }));
};
