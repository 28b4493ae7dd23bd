/**
 * One small conference after another. A crowd races for a shared room, for codes and for lines, while the admin keeps
 * changing the rules and at last calls it off. Rules come and go, so some claims are under way when one is set.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { type Json, tokenFor } from '../../support/index.js';
import { ADMIN, times } from '../kit/calls.js';
import { act, TILL } from './acts.js';
import { type Run, untilPostgresAnswers } from './clients.js';
import type { Random } from './random.js';

/** The description by which the referee knows these sales. */
export const CONFERENCE = 'Conference';

const [ATTENDEES, ROUNDS, PRICE_CENTS] = [5, 3, 900];
const CODES = ['Early-bird', 'Crew-2101'];
const DIET = { key: 'diet', label: 'Diet', required: true };
const TICKET = { name: 'Ticket', priceCents: PRICE_CENTS, stock: 5, perUserLimit: 4, holdSeconds: 1 };
const CODED = { requires: { code: true } };

type Go = (name: string, args: Json, as?: typeof ADMIN) => Promise<string[] | undefined>;
type Conference = Awaited<ReturnType<typeof open>>;

async function open({ world }: Run, go: Go) {
  const made = async (name: string, args: Json) => (await go(name, args))![0]!;
  const shared = { description: CONFERENCE, questions: [DIET] };
  const line = { ...TICKET, waitlist: 'IN_ORDER' };
  const skus = [
    TICKET,
    { ...TICKET, ...CODED },
    { ...line, ...CODED, stock: 1 },
    { ...line, stock: 0 },
    { ...line, stock: 0 },
  ];
  const productId = await made('createProduct', {
    input: { ...shared, name: 'Hall', capacity: 2, entriesPerUser: 1, skus },
  });
  const workshop = (input: Json) =>
    made('createActivity', { input: { ...shared, title: '0', capacity: 3, ...input } });
  const [rows, spare, ...workshops] = await Promise.all([
    untilPostgresAnswers(() =>
      world.sql.query('select id from sku where product_id = $1 order by position', [productId]),
    ),
    made('addSku', { productId, input: { ...TICKET, holdSeconds: 3600 } }),
    workshop({ ...CODED, waitlist: 'IN_ORDER' }),
    workshop({ requires: { role: 'member' } }),
    workshop({ requires: { productId } }),
  ]);
  const ids: string[] = rows.map(({ id }) => id);
  const coded = [ids[1]!, ids[2]!, workshops[0]!];
  await Promise.all(coded.map((id) => go('setCodes', { id, codes: CODES, uses: 2 })));
  return { productId, skus: ids, tickets: ids.slice(0, 3), lines: ids.slice(2), spare, workshops, coded };
}

/** Gives a round, in which one person sends several things at once. */
async function attendee(run: Run, conference: Conference, go: Go, { pick, chance, shuffled }: Random) {
  const { tickets, lines, spare, workshops } = conference;
  const userId = crypto.randomUUID();
  const user = { token: await tokenFor(userId, chance(0.7) ? ['member'] : [], { name: userId }) };
  // Each has an admin of their own, as one admin would meet the rate limit.
  const desk = { token: await tokenFor(crypto.randomUUID(), ['admin']) };
  const person = { for: { userId, name: userId, email: 'speaker@example.com' } };
  const answers = () => [{ key: DIET.key, value: pick(['Any', 'Vegan']) }];
  const entrance = () => ({ answers: answers(), code: pick(CODES) });
  const item = (skuId: string) => ({
    skuId,
    quantity: pick([1, 1, 2]),
    ...entrance(),
    expectedPriceCents: PRICE_CENTS,
  });

  return async () => {
    const own = await untilPostgresAnswers(() =>
      run.world.sql.query(
        `select id, 'order ' || status as state from sku_order where user_id = $1 and sku_id <> $2
        union all select id, 'place ' || status from registration where user_id = $1
        union all select id, 'entry ' || status from waitlist_entry where user_id = $1`,
        [userId, spare],
      ),
    );
    const having = (state: RegExp) =>
      shuffled(own.filter((row) => state.test(row.state))).map(({ id }) => id);
    const [[row], [place], [entry]] = [having(/./), having(/place CONFIRMED/), having(/WAITING/)];
    const [[order], unpaid] = [having(/order (HELD|CONFIRMED)/), having(/HELD|EXPIRED/)];
    const wishes = [
      () => go('placeOrder', item(pick(tickets)), user),
      () => go('placeOrder', { ...item(pick(tickets)), ...person }, desk),
      () => go('placeOrders', { items: shuffled(tickets).slice(0, 2).map(item) }, user),
      () => Promise.all(lines.map((id) => go('joinWaitlist', { id, ...entrance() }, user))),
      () => go('register', { activityId: pick(workshops), ...entrance() }, user),
      () => go('joinWaitlist', { id: workshops[0], ...entrance() }, user),
      () => go('register', { activityId: pick(workshops), ...entrance(), ...person }, desk),
      row && (() => go('updateAnswers', { id: row, answers: answers() }, user)),
      place &&
        (() => go('swapRegistration', { id: place, toActivityId: pick(workshops), ...entrance() }, user)),
      entry && (() => go('leaveWaitlist', { id: entry }, pick([user, desk]))),
      order && (() => go('cancelOrder', { id: order, onlyIfHeld: false, restock: chance(0.8) }, TILL)),
      order && (() => go('extendOrder', { id: order, seconds: 2 }, TILL)),
      unpaid[0] && (() => go('confirmOrder', { id: unpaid[0], revive: true }, TILL)),
      unpaid[1] && (() => go('confirmOrders', { ids: unpaid.slice(0, 2), revive: true }, TILL)),
    ];
    const chosen = shuffled(wishes.filter(Boolean)).slice(0, 4);
    await Promise.all(chosen.map((wish) => wish()));
  };
}

async function walkIn(go: Go, skuId: string, code?: string) {
  const stranger = { token: await tokenFor(crypto.randomUUID(), [], { name: 'Stranger' }) };
  return go('placeOrder', { skuId, quantity: 1, code, answers: [{ key: DIET.key, value: 'Any' }] }, stranger);
}

function changeRules({ productId, tickets, lines, coded, workshops }: Conference, go: Go, { pick }: Random) {
  const limits = { capacity: pick([null, 3, 5, 7]), entriesPerUser: pick([null, 1, 1, 2]) };
  const questions = pick([[DIET], [DIET, { key: 'note', label: 'Note' }]]);
  const requires = pick([null, CODED.requires]);
  return Promise.all([
    go('updateProduct', { id: productId, input: { ...limits, questions } }),
    ...coded.map((id) => go('setCodes', { id, codes: CODES, uses: pick([0, 2, 4]) })),
    pick([
      () => go('adjustStock', { skuId: pick(lines), delta: 1 }),
      () => go('updateActivity', { id: pick(workshops), input: { requires } }),
    ])(),
    go('updateSku', { id: pick(tickets), input: pick([{ requires }, { priceCents: PRICE_CENTS + 1 }]) }),
  ]);
}

export const conferences = (run: Run, random: Random) => async () => {
  const go: Go = (name, args, as = ADMIN) => act(run, random, name, args, as);
  const conference = await open(run, go);
  const { productId, skus, spare, workshops } = conference;
  const rounds = await Promise.all(times(ATTENDEES, () => attendee(run, conference, go, random)));
  // The admin starts a moment after the crowd, so that the change meets claims that have read the old rules.
  const during = (change: () => Promise<unknown>) =>
    Promise.all([...rounds.map((round) => round()), sleep(random.below(60)).then(change)]);

  // Either the order finds no SKU, or the SKU is in use.
  const [ordered, deleted] = await Promise.all([walkIn(go, spare), go('deleteSku', { id: spare })]);
  assert.not(ordered && deleted, 'A SKU was deleted with an order');
  if (!deleted)
    assert.ok(await go('deleteSku', { id: (await go('addSku', { productId, input: TICKET }))![0] }));

  // The doors open: more people than the room holds, on two counters that only the product's lock orders.
  await Promise.all(times(6, (index) => walkIn(go, skus[index % 2]!, CODES[0])));
  await go('updateProduct', { id: productId, input: { capacity: 6 } });
  for (let round = 0; round < ROUNDS; round++) {
    await during(() => changeRules(conference, go, random));
    // Long enough for the holds to end, so that the next rounds have orders to revive.
    if (round === 1) await sleep(TICKET.holdSeconds * 1000);
  }
  const callOff = async (id: string) => assert.ok(await go('callOff', { id }));
  await during(() => Promise.all([workshops[0]!, random.pick(skus)].map(callOff)));
  await during(() => Promise.all([...workshops.slice(1), productId].map(callOff)));
  // Late payments and claims meet the job that is cancelling everyone.
  await Promise.all(rounds.map((round) => round()));
  run.history.calledOff.push(...skus, spare, ...workshops);
};
