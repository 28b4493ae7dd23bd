/**
 * Random histories of every mutation, against a model of the descriptions in schema.graphql.
 * `MODEL_SEEDS=200` runs more of them, and `MODEL_SEED=37` begins at that one. A seed fixes the choices, but not
 * who wins a draw.
 */
import * as assert from 'uvu/assert';
import { seeded } from '../chaos/random.js';
import { createDatabase, startInstance, suite } from '../../support/index.js';
import { History, type Server } from './history.js';
import { MUTATIONS } from './mutations.js';
import { nextStep, type Step, stepTowards } from './next-step.js';
import { SCRIPTS } from './scripts.js';

const test = suite('random histories, against a model of the schema');

const [AT_ONCE, STEPS, MOST_STEPS] = [8, 50, 200];
const SHRINK_FOR_MS = 30_000;
const firstSeed = Number(process.env.MODEL_SEED ?? 1);
const seeds = Array.from({ length: Number(process.env.MODEL_SEEDS ?? AT_ONCE) }, (_, at) => firstSeed + at);

let server: Server;
const met = new Set<string>();
const each = (prefix: string, ...endings: string[]) => endings.map((ending) => `${prefix} ${ending}`);
const WANTED = [
  ...Object.keys(MUTATIONS).map((name) => `${name} OK`),
  ...['a replay', 'IDEMPOTENCY_KEY_REUSED', 'a draw', 'waitlist.served', 'order.expired'],
  ...['SOLD_OUT', 'LIMIT_REACHED', 'IN_USE', 'ALREADY_WAITING', 'BAD_USER_INPUT'],
  ...each(
    'placeOrder',
    'SOLD_OUT: capacity',
    'PRICE_CHANGED',
    'BAD_USER_INPUT: answers',
    'CLOSED: called off',
  ),
  ...each('placeOrder NOT_ELIGIBLE:', 'a code', "a code's uses", 'a role'),
  ...each('placeOrders', 'SOLD_OUT: capacity', 'PRICE_CHANGED', 'NOT_ELIGIBLE'),
  ...each('confirmOrder', 'SOLD_OUT: capacity', 'NOT_ELIGIBLE', 'CLOSED: a revival'),
  ...each('joinWaitlist', 'LIMIT_REACHED: entriesPerUser', 'NOT_ELIGIBLE', 'CLOSED: called off'),
  ...each('register', 'NOT_ELIGIBLE', 'for OK', 'for FORBIDDEN'),
  ...each('placeOrder for', 'OK', 'FORBIDDEN', 'IN_USE', 'SOLD_OUT', 'LIMIT_REACHED', 'CLOSED'),
  ...each('admitted by', 'code', 'role', 'productId'),
  ...['NOT_ELIGIBLE: a product', 'swapRegistration NOT_ELIGIBLE', 'an admin ignores the window'],
  ...['an entry hands its use on', 'a revival takes its use anew', 'setCodes BAD_USER_INPUT'],
  ...['lines share a capacity', 'lines tie', 'a paused line keeps its turn', 'updateProduct IN_USE'],
  ...['an answer to a former question stays', 'updateAnswers BAD_USER_INPUT', 'deleteSku IN_USE'],
  ...['new answers:', 'erased answers:', 'found by search:'].flatMap((prefix) =>
    each(prefix, 'registration', 'order', 'waitlist'),
  ),
  ...each('called off:', 'activity', 'sku', 'product', 'registration CONFIRMED', 'waitlist WAITING'),
  ...['called off: order HELD', 'called off: order CONFIRMED', 'callOff CLOSED', 'addSku CLOSED'],
];
const unmet = () => (seeds.length < AT_ONCE ? [] : WANTED.filter((label) => !met.has(label)));

test.before(async () => {
  const db = await createDatabase();
  server = { db, instance: await startInstance({ DATABASE_URL: db.url }) };
});

/** Gives the steps up to a fault, if there is one. */
async function play(next: (history: History, earlier: Step[]) => Step | undefined) {
  const [history, steps] = [new History(server), [] as Step[]];
  try {
    for (let step = next(history, steps); step; step = next(history, steps)) {
      steps.push(step);
      await history.take(step);
      for (const label of history.met) met.add(label);
    }
    await history.finish();
    return undefined;
  } catch (error) {
    return { steps, report: [error.message, ...history.told].join('\n') };
  }
}

/** A list shows 100 sales at most. */
const clearSales = () => server.db.query('delete from activity; delete from product; delete from series');

/** Leaves out ever smaller runs of steps, for as long as some fault remains. */
async function shortest(fault: { steps: Step[]; report: string }): Promise<string> {
  const giveUpAt = performance.now() + SHRINK_FOR_MS;
  for (let length = fault.steps.length >> 1; length > 0; length >>= 1) {
    for (
      let from = fault.steps.length - 1 - length;
      from >= 0 && performance.now() < giveUpAt;
      from -= length
    ) {
      const fewer = fault.steps.toSpliced(from, length);
      await clearSales();
      fault = (await play((_, earlier) => fewer[earlier.length])) ?? fault;
    }
  }
  return fault.report;
}

test('the server and the model agree after each step of the scripted histories', async () => {
  const faults = await Promise.all(
    Object.values(SCRIPTS).map((steps) => play((_, earlier) => steps[earlier.length])),
  );
  const at = faults.findIndex(Boolean);
  if (at >= 0) throw new Error(`When ${Object.keys(SCRIPTS)[at]}: ${faults[at]!.report}`);
});

for (let from = 0; from < seeds.length; from += AT_ONCE) {
  const wave = seeds.slice(from, from + AT_ONCE);
  test(`the server and the model agree after each step of seeds ${wave[0]} to ${wave.at(-1)}`, async () => {
    await clearSales();
    const faults = await Promise.all(
      wave.map((seed) => {
        const random = seeded(seeded(seed).forkSeed());
        return play(({ state }, earlier) => {
          const next = (wanted?: string[]) => nextStep(state, earlier, random, seed % 2 === 0, wanted);
          if (earlier.length < STEPS) return next();
          // Histories go on, and lean towards what none has met, so that chance leaves nothing untested.
          const wanted = unmet();
          const goesOn = wanted.length > 0 && earlier.length < MOST_STEPS;
          return goesOn ? stepTowards(wanted, state, () => next(wanted)) : undefined;
        });
      }),
    );
    const at = faults.findIndex(Boolean);
    if (at >= 0) throw new Error(`MODEL_SEED=${wave[at]}: ${await shortest(faults[at]!)}`);
  });
}

test('the histories had every mutation succeed, and met the rules that matter', () => {
  assert.equal(unmet(), []);
});

test.run();
