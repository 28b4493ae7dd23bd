/**
 * Three instances serve 48 readers, 12 writers, 4 buyers, 500 payers and 8 shoppers, for at least ten minutes, a
 * million operations and 100,000 writes. `CHAOS_SECONDS` sets the time, and the other two in proportion.
 *
 * Each writer counts one title or one stock upwards, through the API or by plain SQL, so a read says which write it
 * saw. Buyers sign up, order and cancel against counters of four places, double-click, and retry on any instance.
 * Payers order from SKUs whose holds last a second, one of which has four units. They then confirm, confirm at the
 * last moment, race a cancellation against the confirmation, or let the hold end.
 *
 * Each shopper sends three things at once to a series and a product that have limits and waitlists: sign-ups, swaps,
 * entries, carts, extensions, revivals and refunds. Now and then a shopper is erased. An organiser holds one small
 * draw after another. Another holds conferences, with a shared capacity, codes and a limit on entries, changes those
 * rules under the crowd, and calls each conference off.
 *
 * A reader follows `events`, and a receiver verifies webhooks with the `standardwebhooks` package. A sign-up by plain
 * SQL stays uncommitted for the whole run, as a prepared transaction, so that it outlives each crash. Both must have
 * every other event before it commits, and then its own. The instances run with `AUDIT_RATE=1`, and any mismatch
 * fails the run.
 *
 * The faults come in shuffled rounds. An instance is killed, paused or cut off from Postgres. Redis is flushed,
 * paused or rewound to a dump. Postgres crashes. The reply to a `COMMIT` is lost. Loads are held back until their
 * rows have changed. The seed fixes each client's choices and the order of the faults, but not how the processes
 * interleave.
 *
 * An operation is one row read or one write answered. Half of the readers' requests ask for one row, and half for all
 * twelve.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../support/index.js';
import { times } from '../kit/calls.js';
import { addActivities, addSku } from '../kit/data.js';
import { timed } from '../kit/figures.js';
import { startLoops } from '../kit/loops.js';
import { untriedIn } from './acts.js';
import { buyer, newSubject, payer, reader, type Run, SALES, writer } from './clients.js';
import { conferences } from './conference.js';
import { janitor, openFair, organiser, regulars, shopper } from './crowd.js';
import { feedReader, leaveTransactionOpen } from './followers.js';
import type { History } from './history.js';
import { seeded } from './random.js';
import { refereeSql } from './referee.js';
import { COUNT_UPDATES, remainsIn } from './subjects.js';
import { FAULTS, INSTANCES, type World } from './world.js';

const [WRITERS, BUYERS, PLACES] = [12, 4, 4];

interface Plan {
  seed: number;
  readers: number;
  payers: number;
  shoppers: number;
  /** Dealt like cards: each comes once before any comes again. */
  faults: (keyof typeof FAULTS)[];
  /** The longest calm between two faults. */
  calmMs: number;
  /** Asked after each round of the faults. */
  isDone(history: History): boolean;
}

/** Those that were answered. A retry that got no answer does not count. */
export const writesIn = ({ writes, claims, cancelled, acts }: History): number =>
  claims.reduce(
    (sum, { answers, moves }) =>
      sum + answers.length + (moves ? moves.confirm.length + moves.cancel.length : 0),
    acts.reduce((sum, { tries }) => sum + tries.length, writes.length + cancelled.length),
  );

/** Rows read and writes answered. */
export const operationsIn = (history: History): number => history.reads.length + writesIn(history);

/** Nothing is left to happen by itself: no short hold, no draw, no call-off, and no line beside a free unit. */
const UNSETTLED = `select from sku_order where status = 'HELD' and expires_at < now() + interval '1 minute'
  union all select from waitlist where mode = 'DRAW' and not drawn
  union all select from call_off
  union all select from activity_seats where waiting > 0 and remaining > 0
  union all select from sku_stock where waiting > 0 and stock > 0`;

/** Waits for as long as the feed's reader and the receiver keep hearing of more. */
async function catchUp({ world, history }: Run, followers: ReturnType<typeof startLoops>): Promise<void> {
  const [made] = await world.sql.query(
    'select (select count(*) from sale_event)::int + (select count(*) from sale_event_pending)::int as count',
  );
  for (const heard of [history.feed, history.webhooks]) {
    while (heard.length < made!.count) {
      const sofar = heard.length;
      await followers.until(() => heard.length > sofar);
    }
  }
}

export async function runChaos(world: World, plan: Plan) {
  const { seed, readers, payers, shoppers, faults, calmMs, isDone } = plan;
  const random = seeded(seed);
  const own = () => seeded(random.forkSeed());
  const history: History = {
    ...{ writes: [], reads: [], claims: [], cancelled: [], acts: [], erased: [], calledOff: [] },
    ...{ feed: [], webhooks: world.receiver.heard },
  };
  await world.sql.query(COUNT_UPDATES);
  const [activityId] = await addActivities(world.sql, 1, { capacity: PLACES, title: '0' });
  const sales = [
    { id: activityId!, ...SALES.places },
    { id: await addSku(world.sql, { stock: PLACES, holdSeconds: 86_400 }), ...SALES.units },
  ];
  const skus = {
    scarce: await addSku(world.sql, { stock: PLACES, holdSeconds: 1 }),
    ample: await Promise.all(times(8, () => addSku(world.sql, { stock: 1_000_000, holdSeconds: 1 }))),
  };
  const run: Run = { world, history, sales, subjects: [], queries: 0 };
  run.subjects = await Promise.all(times(WRITERS, (index) => newSubject(run, index)));

  const fair = await openFair(run, own());
  await world.sql.query(refereeSql(fair));
  const analyst = await leaveTransactionOpen(world.sql);

  const followers = startLoops([feedReader(run, own())]);
  const clients = startLoops([
    ...times(readers, (index) => reader(run, index % INSTANCES, own())),
    ...times(WRITERS, (index) => writer(run, index, own())),
    ...times(BUYERS, () => buyer(run, own())),
    ...times(payers, () => payer(run, skus, own())),
    ...times(shoppers, () => shopper(run, fair, own())),
    ...(shoppers > 0
      ? [
          janitor(run, fair, own()),
          organiser(run, own()),
          ...(await regulars(run, own())),
          conferences(run, own()),
        ]
      : []),
  ]);
  let faultCount = 0;
  do {
    for (const name of random.shuffled(faults)) {
      const [written] = await Promise.all([history.writes.length, sleep(random.below(calmMs))]);
      // However slow the machine, some writes get through between two faults.
      await clients.until(() => history.writes.length >= written + 3);
      await FAULTS[name](world, random.below(INSTANCES), random);
      faultCount++;
    }
  } while (!isDone(history));
  if (shoppers > 0) await clients.until(() => untriedIn(history.acts).length === 0);
  await clients.stop();
  await eventually(async () => (await world.sql.query(UNSETTLED)).length === 0, {
    timeoutMs: 60_000,
    intervalMs: 200,
  });

  const [catchUpMs] = await timed(() => catchUp(run, followers));
  await analyst.commit();
  history.acts.push({ name: 'plain SQL', tries: [], facts: [[analyst.id, 'CONFIRMED']] });
  await catchUp(run, followers);
  await followers.stop();
  return { history, faultCount, catchUpMs, queries: run.queries, remains: await remainsIn(world.postgres) };
}
