/** The mutations of those who sign up, wait, order and pay. */
import type { Json } from '../../support/index.js';
import { areWrong, codeFor, notAmong, questionsOf, unmetRequirement, usesLeft } from './requirements.js';
import { awaitsDraw, dueTo, entriesOf, giveBack, hasCome, hasEnded, named, onOffer } from './state.js';
import { passesLimit, placeOf, productOf, remove, salesIn, setStatus } from './state.js';
import { type State, take, waitingFor } from './state.js';
import { type Caller, eachOf, orBadInput, refuseIf, type Rule } from './verdict.js';

const personOf = ({ userId, name = null, email = null }: Json) => ({ userId, name, email });

const closedOf = ({ calledOffAt }: Json) => ({ CLOSED: calledOffAt && 'called off' });

const windowOf = (sale: Json) => ({
  CLOSED: closedOf(sale).CLOSED || hasEnded(sale),
  PAUSED: sale.paused,
  NOT_OPEN: !hasCome(sale.opensAt),
});

/** What stands in for the window when an admin acts for someone. */
const adminWindowOf = (state: State, sale: Json) => ({
  ...closedOf(sale),
  IN_USE: awaitsDraw(sale) && entriesOf(state, sale).length > 0,
});

const unitsOf = (state: State, sale: Json, userId: string, quantity: number) => ({
  LIMIT_REACHED: passesLimit(state, sale, userId, quantity),
  SOLD_OUT: onOffer(state, sale) < quantity && (sale.free - dueTo(state, sale) < quantity || 'capacity'),
});

const endOf = ({ status }: Json) => ({
  ALREADY_CONFIRMED: status === 'CONFIRMED' || status === 'SERVED',
  ALREADY_CANCELLED: ['CANCELLED', 'LEFT', 'SKIPPED'].includes(status),
  EXPIRED: status === 'EXPIRED',
});

const isBadCart = (ids: string[]) => ids.length < 1 || ids.length > 20 || new Set(ids).size < ids.length;

/** To anyone but its owner and those with these roles, it does not exist. */
function visible(thing: Json, { userId, role }: Caller, ...roles: string[]): Json {
  refuseIf({ NOT_FOUND: !thing || (thing.userId !== userId && !roles.includes(role)) });
  return thing;
}

/** Gives the code whose uses the caller takes. */
function admit(state: State, sale: Json, caller: Caller, typed: string | undefined, units: number) {
  const code = codeFor(sale, typed);
  refuseIf({ NOT_ELIGIBLE: unmetRequirement(state, sale, caller, code, units) });
  for (const [name, value] of Object.entries(sale.requires))
    if (value) state.notes.push(`admitted by ${name}`);
  return code;
}

/** Makes a registration or an order. */
function claim(state: State, sale: Json, args: Json, caller: Caller, id: string): Json {
  const { quantity = 1, answers = [], expectedPriceCents = sale?.priceCents } = args;
  const person = personOf(args.for ?? caller);
  refuseIf({
    FORBIDDEN: args.for && caller.role !== 'ADMIN',
    BAD_USER_INPUT: quantity < 1,
    NOT_FOUND: !sale,
  });
  refuseIf({
    BAD_USER_INPUT: areWrong(answers, questionsOf(state, sale)) && 'answers',
    ALREADY_REGISTERED: sale.kind === 'activity' && placeOf(state, sale, person.userId),
    ...(args.for ? adminWindowOf(state, sale) : windowOf(sale)),
  });
  const code = args.for ? undefined : admit(state, sale, caller, args.code, quantity);
  refuseIf(unitsOf(state, sale, person.userId, quantity));
  refuseIf({ PRICE_CHANGED: expectedPriceCents !== sale.priceCents });
  if (Object.values(windowOf(sale)).some(Boolean)) state.notes.push('an admin ignores the window');
  return take(state, sale, { id, ...person, quantity, answers, code });
}

const register: Rule = (state, args, caller) => [
  claim(state, named(state.sales, args.activityId, 'activity'), args, caller, caller.newId('registration'))
    .id,
];

const hold = (state: State, item: Json, caller: Caller, id: string): Json =>
  claim(state, named(state.sales, item.skuId, 'sku'), item, caller, id);

function confirm(state: State, id: string, { reference = null, revive }: Json): string {
  const order = named(state.claims, id, 'order');
  refuseIf({ NOT_FOUND: !order });
  const sale = named(state.sales, order.saleId);
  if (order.status === 'EXPIRED' && revive) {
    refuseIf({ CLOSED: sale.calledOffAt && 'a revival' });
    refuseIf({ NOT_ELIGIBLE: order.code && usesLeft(state, sale, order.code) < order.quantity });
    refuseIf(unitsOf(state, sale, order.userId, order.quantity));
    sale.free -= order.quantity;
    if (order.code) state.notes.push('a revival takes its use anew');
  } else refuseIf({ ...endOf(order), ...closedOf(sale) });
  order.reference = reference;
  setStatus(state, order, 'CONFIRMED');
  return id;
}

function passesEntries(state: State, sale: Json, userId: string): boolean {
  const product = productOf(state, sale);
  if (!product?.entriesPerUser) return false;
  const entries = salesIn(state, product).flatMap((sku) => waitingFor(state, sku));
  return entries.filter((entry) => entry.userId === userId).length >= product.entriesPerUser;
}

export const CROWD_RULES: Record<string, Rule> = {
  register,

  cancelRegistration(state, { id }, caller) {
    const registration = visible(named(state.claims, id, 'registration'), caller, 'ADMIN');
    refuseIf({ ALREADY_CANCELLED: registration.status === 'CANCELLED' });
    giveBack(state, registration, 'CANCELLED');
    return [id];
  },

  swapRegistration(state, { id, toActivityId, answers, code }, caller) {
    const old = visible(named(state.claims, id, 'registration'), caller);
    const target = named(state.sales, toActivityId, 'activity');
    const isBad = target && areWrong(answers ?? [], target.questions);
    if (old.status === 'CANCELLED')
      refuseIf({ ALREADY_CANCELLED: true, NOT_FOUND: !target, BAD_USER_INPUT: isBad });
    if (old.saleId === toActivityId) refuseIf({ ALREADY_REGISTERED: old, BAD_USER_INPUT: isBad });
    giveBack(state, old, 'CANCELLED');
    return register(state, { activityId: toActivityId, answers, code }, caller);
  },

  updateAnswers(state, { id, answers }, caller) {
    const row = named([...state.claims, ...state.entries], id);
    visible(row, caller, 'ADMIN');
    const questions = questionsOf(state, named(state.sales, row.saleId));
    refuseIf({ BAD_USER_INPUT: areWrong(answers, questions), ...(row.kind === 'waitlist' && endOf(row)) });
    const former = notAmong(row.answers, questions);
    row.answers = [...former, ...answers];
    state.notes.push(`new answers: ${row.kind}`, ...former.map(() => 'an answer to a former question stays'));
    return [id];
  },

  joinWaitlist(state, { id: saleId, answers = [], code: typed }, caller) {
    const sale = named(state.sales, saleId);
    refuseIf({ NOT_FOUND: !sale });
    refuseIf({
      BAD_USER_INPUT: areWrong(answers, questionsOf(state, sale)),
      ALREADY_WAITING: waitingFor(state, sale).find(({ userId }) => userId === caller.userId),
      ALREADY_REGISTERED: sale.kind === 'activity' && Boolean(placeOf(state, sale, caller.userId)),
      NO_WAITLIST: sale.waitlist === 'OFF',
      ...windowOf(sale),
      ...(sale.waitlist === 'DRAW' && { NOT_OPEN: false }),
    });
    const code = admit(state, sale, caller, typed, 1);
    refuseIf({ LIMIT_REACHED: passesLimit(state, sale, caller.userId, 1) });
    refuseIf({ LIMIT_REACHED: passesEntries(state, sale, caller.userId) && 'entriesPerUser' });
    const entry = { kind: 'waitlist', id: caller.newId('entry'), saleId, ...personOf(caller), answers, code };
    state.entries.push(Object.assign(entry, { joinedAt: Date.now() }));
    setStatus(state, entry, 'WAITING');
    return [entry.id];
  },

  leaveWaitlist(state, { id }, caller) {
    const entry = visible(named(state.entries, id), caller, 'ADMIN');
    refuseIf(endOf(entry));
    if (entry.userId === caller.userId) setStatus(state, entry, 'LEFT');
    else remove(state, entry);
    return [id];
  },

  placeOrder: (state, item, caller) => [hold(state, item, caller, caller.newId('order')).id],

  placeOrders(state, { items }, caller) {
    refuseIf({
      BAD_USER_INPUT: isBadCart(items.map(({ skuId }) => skuId)) || items.some((item) => item.quantity < 1),
    });
    const isBad = items.some(({ skuId, answers = [] }) => {
      const sku = named(state.sales, skuId, 'sku');
      return sku && areWrong(answers, questionsOf(state, sku));
    });
    const orders = orBadInput(isBad, () =>
      eachOf(items, (item, at) => hold(state, item, caller, `${caller.newId('order')}.${at}`)),
    );
    const earliest = Math.min(...orders.map(({ holdSeconds }) => holdSeconds));
    for (const order of orders) order.holdSeconds = earliest;
    return orders.map(({ id }) => id);
  },

  confirmOrder: (state, args) => [confirm(state, args.id, args)],

  confirmOrders(state, args) {
    refuseIf({ BAD_USER_INPUT: isBadCart(args.ids) });
    return eachOf<string>(args.ids, (id) => confirm(state, id, args));
  },

  extendOrder(state, { id, seconds }) {
    const order = named(state.claims, id, 'order');
    refuseIf({ BAD_USER_INPUT: seconds < 0, NOT_FOUND: !order });
    refuseIf(endOf(order));
    order.holdSeconds = Math.max(order.holdSeconds, seconds);
    return [id];
  },

  cancelOrder(state, { id, onlyIfHeld, restock = true }, caller) {
    refuseIf({ FORBIDDEN: !restock && caller.role === 'USER' });
    const order = visible(named(state.claims, id, 'order'), caller, 'PAYMENTS', 'ADMIN');
    if (order.status === 'CANCELLED' || onlyIfHeld || caller.role === 'USER') refuseIf(endOf(order));
    giveBack(state, order, 'CANCELLED', restock);
    return [id];
  },
};
