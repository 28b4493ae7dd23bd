/** The mutations of those who sign up, wait, order and pay. */
import type { Json } from '../../support/index.js';
import { giveBack, hasCome, named, onOffer, passesLimit, placeOf, setStatus, take } from './state.js';
import { type State, waitingFor } from './state.js';
import { type Caller, eachOf, refuseIf, type Rule } from './verdict.js';

const personOf = ({ userId, name, email }: Caller) => ({ userId, name, email });

const windowOf = ({ opensAt, closesAt, paused }: Json) => ({
  CLOSED: hasCome(closesAt),
  PAUSED: paused,
  NOT_OPEN: !hasCome(opensAt),
});

const unitsOf = (state: State, sale: Json, userId: string, quantity: number) => ({
  LIMIT_REACHED: passesLimit(state, sale, userId, quantity),
  SOLD_OUT: onOffer(state, sale) < quantity,
});

const endOf = ({ status }: Json) => ({
  ALREADY_CONFIRMED: status === 'CONFIRMED' || status === 'SERVED',
  ALREADY_CANCELLED: ['CANCELLED', 'LEFT', 'SKIPPED'].includes(status),
  EXPIRED: status === 'EXPIRED',
});

function areWrong(answers: Json[], { questions = [] }: Json): boolean {
  const fits = ({ key, value }: Json) =>
    questions.some((asked) => asked.key === key && (!asked.choices.length || asked.choices.includes(value)));
  const isMissing = ({ key, required }: Json) => required && !answers.some((answer) => answer.key === key);
  return !answers.every(fits) || questions.some(isMissing);
}

const isBadCart = (ids: string[]) => ids.length < 1 || ids.length > 20 || new Set(ids).size < ids.length;

/** To anyone but its owner and those with these roles, it does not exist. */
function visible(thing: Json, { userId, role }: Caller, ...roles: string[]): Json {
  refuseIf({ NOT_FOUND: !thing || (thing.userId !== userId && !roles.includes(role)) });
  return thing;
}

const register: Rule = (state, { activityId, answers = [] }, caller) => {
  const sale = named(state.sales, activityId, 'activity');
  refuseIf({ NOT_FOUND: !sale });
  refuseIf({
    BAD_USER_INPUT: areWrong(answers, sale),
    ALREADY_REGISTERED: placeOf(state, sale, caller.userId),
    ...windowOf(sale),
    ...unitsOf(state, sale, caller.userId, 1),
  });
  return [take(state, sale, { id: caller.newId('registration'), ...personOf(caller), answers }).id];
};

function hold(state: State, { skuId, quantity = 1 }: Json, caller: Caller, id: string): Json {
  const sale = named(state.sales, skuId, 'sku');
  refuseIf({ BAD_USER_INPUT: quantity < 1, NOT_FOUND: !sale });
  refuseIf({ ...windowOf(sale), ...unitsOf(state, sale, caller.userId, quantity) });
  return take(state, sale, { id, ...personOf(caller), quantity });
}

function confirm(state: State, id: string, { reference = null, revive }: Json): string {
  const order = named(state.claims, id, 'order');
  refuseIf({ NOT_FOUND: !order });
  if (order.status === 'EXPIRED' && revive) {
    const sale = named(state.sales, order.saleId);
    refuseIf(unitsOf(state, sale, order.userId, order.quantity));
    sale.free -= order.quantity;
  } else refuseIf(endOf(order));
  order.reference = reference;
  setStatus(state, order, 'CONFIRMED');
  return id;
}

export const CROWD_RULES: Record<string, Rule> = {
  register,

  cancelRegistration(state, { id }, caller) {
    const registration = visible(named(state.claims, id, 'registration'), caller, 'ADMIN');
    refuseIf({ ALREADY_CANCELLED: registration.status === 'CANCELLED' });
    giveBack(state, registration, 'CANCELLED');
    return [id];
  },

  swapRegistration(state, { id, toActivityId, answers }, caller) {
    const old = visible(named(state.claims, id, 'registration'), caller);
    const target = named(state.sales, toActivityId, 'activity');
    const isBad = target && areWrong(answers ?? [], target);
    if (old.status === 'CANCELLED')
      refuseIf({ ALREADY_CANCELLED: true, NOT_FOUND: !target, BAD_USER_INPUT: isBad });
    if (old.saleId === toActivityId) refuseIf({ ALREADY_REGISTERED: old, BAD_USER_INPUT: isBad });
    giveBack(state, old, 'CANCELLED');
    return register(state, { activityId: toActivityId, answers }, caller);
  },

  joinWaitlist(state, { id: saleId, answers = [] }, caller) {
    const sale = named(state.sales, saleId);
    refuseIf({ NOT_FOUND: !sale });
    refuseIf({
      BAD_USER_INPUT: areWrong(answers, sale),
      ALREADY_WAITING: waitingFor(state, sale).find(({ userId }) => userId === caller.userId),
      ALREADY_REGISTERED: sale.kind === 'activity' && Boolean(placeOf(state, sale, caller.userId)),
      NO_WAITLIST: sale.waitlist === 'OFF',
      ...windowOf(sale),
      ...(sale.waitlist === 'DRAW' && { NOT_OPEN: false }),
      LIMIT_REACHED: passesLimit(state, sale, caller.userId, 1),
    });
    const entry = { kind: 'waitlist', id: caller.newId('entry'), saleId, ...personOf(caller), answers };
    state.entries.push(entry);
    setStatus(state, entry, 'WAITING');
    return [entry.id];
  },

  leaveWaitlist(state, { id }, caller) {
    const entry = visible(named(state.entries, id), caller, 'ADMIN');
    refuseIf(endOf(entry));
    setStatus(state, entry, 'LEFT');
    return [id];
  },

  placeOrder: (state, item, caller) => [hold(state, item, caller, caller.newId('order')).id],

  placeOrders(state, { items }, caller) {
    refuseIf({
      BAD_USER_INPUT: isBadCart(items.map(({ skuId }) => skuId)) || items.some((item) => item.quantity < 1),
    });
    const orders = eachOf(items, (item, at) => hold(state, item, caller, `${caller.newId('order')}.${at}`));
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
    giveBack(state, order, 'CANCELLED', restock && order.status !== 'EXPIRED');
    return [id];
  },
};
