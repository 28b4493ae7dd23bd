/** The steps that a history may take next, and how likely each is. Few people want few places, so that most meet a rule. */
import type { Random } from '../chaos/random.js';
import type { Json } from '../../support/index.js';
import { inputsFor, NOTE, SIZE, USERS } from './inputs.js';
import { awaitsDraw, claimsOn, hasCome, heldOrSold, isStanding, named, onOffer } from './state.js';
import { salesIn, type State, waitingFor } from './state.js';

export const EXTERNAL_IDS = ['first id', 'second id'];
const [HOUR, NOTHING] = [3600, 'nothing'];

type Choice = [weight: number, make: () => [user: string, args: Json]];

/** A conference has few activities, and most of its sales have rules. At any other fair, few have. */
export function choicesFor(
  state: State,
  random: Random,
  at: number,
  isConference: boolean,
): Record<string, Choice> {
  const { pick, chance, below } = random;
  const inputs = inputsFor(state, random, at);
  const { maybe, entrance, buyer } = inputs;
  const ruled = (probability: number, fields: Json) => maybe(probability / (isConference ? 1 : 3), fields);
  const some = (fields: Json) =>
    Object.fromEntries(random.shuffled(Object.entries(fields)).slice(0, 1 + below(2)));
  const instant = (year: number) => new Date(Date.UTC(year, 0, 1, below(1000))).toISOString();
  const ofKind = (things: Json[], kind: string) => things.filter((thing) => thing.kind === kind);
  const [activities, skus] = [ofKind(state.sales, 'activity'), ofKind(state.sales, 'sku')];
  const [registrations, orders] = [ofKind(state.claims, 'registration'), ofKind(state.claims, 'order')];
  const everything = [...state.sales, ...state.claims, ...state.entries, { id: NOTHING }];

  /** Mostly one that suits, sometimes any of its kind, and seldom something else altogether. */
  function one(things: Json[], suits: (thing: Json) => unknown = () => true): Json {
    if (things.length === 0 || chance(0.03)) return pick(everything);
    const suited = things.filter((thing) => !thing.calledOffAt && suits(thing));
    return pick(suited.length > 0 && chance(0.85) ? suited : things);
  }
  const ownerOf = ({ userId }: Json, ...others: string[]) =>
    USERS.includes(userId) && chance(0.75) ? userId : pick([...others, pick(USERS)]);
  const is =
    (...statuses: string[]) =>
    ({ status }: Json) =>
      statuses.includes(status);
  const hasRoom = (sale: Json) => onOffer(state, sale) > 0 && hasCome(sale.opensAt);
  const needsLine = (sale: Json) =>
    awaitsDraw(sale) || (sale.waitlist !== 'OFF' && onOffer(state, sale) === 0);

  const item = (sku: Json) => ({
    ...{ skuId: sku.id, ...entrance(sku), ...inputs.price(sku) },
    ...maybe(0.3, { quantity: pick([1, 2, 2, 2, 3, 0]) }),
  });
  function claim(sales: Json[], argsFor: (sale: Json) => Json): [string, Json] {
    if (chance(0.15)) return inputs.forSomeone(argsFor(one(sales)));
    const sale = one(sales, (each) => hasRoom(each) || (isConference && each.free > 0 && chance(0.3)));
    return [buyer(sale), argsFor(sale)];
  }
  const payment = () => ({ ...maybe(0.6, { revive: true }), ...maybe(0.7, { reference: `paid at ${at}` }) });
  const mode = () => pick(['OFF', 'IN_ORDER', 'IN_ORDER', 'DRAW']);
  const listing = () => ({ unlisted: chance(0.5), externalId: pick([...EXTERNAL_IDS, null]) });
  const newListing = () => ({
    ...maybe(0.2, { unlisted: true }),
    ...maybe(0.5, { externalId: pick(EXTERNAL_IDS) }),
  });
  const newSale = () => ({ ...newWindow(), ...ruled(0.45, { requires: inputs.requires() }) });
  const newWindow = () =>
    pick([
      ...(isConference ? [{ waitlist: 'IN_ORDER' }, { waitlist: 'IN_ORDER' }] : []),
      maybe(0.5, { opensAt: instant(2001) }),
      { waitlist: 'IN_ORDER' },
      { waitlist: mode(), opensAt: instant(2001), closesAt: instant(2102) },
      { waitlist: 'DRAW', opensAt: instant(2101) },
    ]);
  const newSku = () => ({
    ...{ name: `Size ${at}`, priceCents: 100 + below(900), stock: 1 + below(3), ...newSale() },
    ...maybe(0.8, { perUserLimit: 1 + below(3), holdSeconds: HOUR * (1 + below(3)) }),
  });
  const isShut = (sale: Json) => sale.paused || hasCome(sale.closesAt) || !hasCome(sale.opensAt);
  const hasEntrants = (sale: Json) => state.entries.filter(({ saleId }) => saleId === sale.id).length > 1;
  /** A sale that is shut is soon opened again, or most steps would be refused. */
  function change(sales: Json[], own: Json): [string, Json] {
    const sale = one(
      sales,
      (each) => chance(0.5) || (isShut(each) && (!awaitsDraw(each) || hasEntrants(each))),
    );
    const opening = { opensAt: instant(2001), closesAt: null, paused: chance(0.15) };
    const window = { opensAt: instant(pick([2001, 2101])), closesAt: instant(pick([2002, 2102])) };
    const requires = chance(0.3) ? null : inputs.requires();
    const input =
      isShut(sale) && chance(0.7)
        ? opening
        : some({ ...window, paused: true, waitlist: mode(), requires, ...own });
    return ['admin', { id: sale.id, input }];
  }
  const room = (things: Json[], wanted: number) => {
    const { length } = things.filter(({ calledOffAt }) => !calledOffAt);
    return length < wanted && things.length < 3 * wanted
      ? 25
      : length === wanted && things.length < 3 * wanted
        ? 1
        : 0;
  };
  const forActivities = isConference ? 0.4 : 1;
  /** Without a capacity, the schema does not say which of a user's lines serves them first. */
  const hasDoubleEntry = (product: Json) => {
    const users = salesIn(state, product).flatMap((sku) =>
      waitingFor(state, sku).map(({ userId }) => userId),
    );
    return new Set(users).size < users.length;
  };
  const given = (things: Json[], weight: number) => (things.length > 0 ? weight : 0.1);
  const [held, expired] = [orders.filter(is('HELD')), orders.filter(is('EXPIRED'))];
  const unsold = state.products.filter(({ id }) =>
    skus.every(
      (sku) =>
        sku.group !== id || !claimsOn(state, sku).some((order) => isStanding(order) || order.wasConfirmed),
    ),
  );
  const remove = (things: Json[]): Choice => [given(things, 0.8), () => ['admin', { id: one(things).id }]];

  return {
    register: [
      given(activities, 9 * forActivities),
      () => claim(activities, (activity) => ({ activityId: activity.id, ...entrance(activity) })),
    ],
    updateAnswers: [
      given([...state.claims, ...state.entries], 4),
      () => {
        const row = one([...state.claims, ...state.entries], ({ answers }) => answers.length > 0);
        const { answers = [] } = inputs.answers(named(state.sales, row.saleId) ?? {});
        return [ownerOf(row, 'admin', 'till'), { id: row.id, answers }];
      },
    ],
    cancelRegistration: [
      given(registrations, 5 * forActivities),
      () => {
        const registration = one(registrations, isStanding);
        return [ownerOf(registration, 'admin', 'till'), { id: registration.id }];
      },
    ],
    swapRegistration: [
      given(registrations, 6 * forActivities),
      () => {
        const old = one(registrations, isStanding);
        const to = one(activities, (activity) => activity.id !== old.saleId && hasRoom(activity));
        return [ownerOf(old, 'admin'), { id: old.id, toActivityId: to.id, ...entrance(to) }];
      },
    ],
    joinWaitlist: [
      given(state.sales, 16),
      () => {
        const sale = one(state.sales, needsLine);
        return [buyer(sale), { id: sale.id, ...entrance(sale) }];
      },
    ],
    leaveWaitlist: [
      given(state.entries, 3),
      () => {
        const entry = one(state.entries, is('WAITING'));
        return [ownerOf(entry, 'admin', 'till'), { id: entry.id }];
      },
    ],
    placeOrder: [given(skus, isConference ? 12 : 7), () => claim(skus, item)],
    placeOrders: [
      given(skus, 6),
      () => {
        const cart = random.shuffled(chance(0.6) ? skus.filter(hasRoom) : skus).slice(0, 2 + below(2));
        return [pick(USERS), { items: [...cart, ...(chance(0.1) ? [one(skus)] : [])].map(item) }];
      },
    ],
    lapse: [held.length > 0 ? 6 : 0, () => ['clock', { id: pick(held).id }]],
    confirmOrder: [
      given(orders, expired.length > 0 ? 7 : 2),
      () => ['till', { id: one(orders, is(expired.length > 0 ? 'EXPIRED' : 'HELD')).id, ...payment() }],
    ],
    confirmOrders: [
      given(orders, 3),
      () => {
        const cart = random.shuffled(chance(0.75) ? [...held, ...expired] : orders).slice(0, 2 + below(2));
        const ids = [...cart, ...(chance(0.1) ? [one(orders)] : [])].map(({ id }) => id);
        return ['till', { ids, ...payment() }];
      },
    ],
    extendOrder: [
      given(orders, 2),
      () => ['till', { id: one(orders, is('HELD')).id, seconds: pick([HOUR, 2 * HOUR, 4 * HOUR, -1]) }],
    ],
    cancelOrder: [
      given(orders, 6),
      () => {
        const order = one(orders, chance(0.3) ? is('EXPIRED') : isStanding);
        const options = { ...maybe(0.3, { onlyIfHeld: true }), ...maybe(0.25, { restock: false }) };
        return [chance(0.5) ? pick(['till', 'admin']) : ownerOf(order), { id: order.id, ...options }];
      },
    ],

    createActivity: [
      room(activities, isConference ? 1 : 3),
      () => {
        const own = {
          title: pick(['Yoga', '100% Judo']),
          capacity: 1 + below(2),
          ...newSale(),
          ...newListing(),
        };
        const series = maybe(state.series.length > 0 ? 0.8 : 0.05, { seriesId: one(state.series).id });
        return ['admin', { input: { ...own, ...series, ...maybe(0.3, { questions: [SIZE, NOTE] }) } }];
      },
    ],
    updateActivity: [
      given(activities, 7 * forActivities),
      () =>
        change(activities, {
          ...{
            title: pick(['Polo', 'Judo']),
            capacity: below(5),
            questions: inputs.questions(),
          },
          ...{ seriesId: chance(0.8) ? one(state.series).id : null, ...listing() },
        }),
    ],
    deleteActivity: remove(activities),
    createSeries: [
      isConference ? 0 : 2 * room(state.series, 1),
      () => ['admin', { input: { title: `Series ${at}`, perUserLimit: pick([1, 1, 2]) } }],
    ],
    updateSeries: [
      given(state.series, 1.5),
      () => [
        'admin',
        { id: one(state.series).id, input: some({ title: `Day ${at}`, perUserLimit: below(3) }) },
      ],
    ],
    deleteSeries: remove(state.series),
    createProduct: [
      room(state.products, 1),
      () => {
        const own = { name: pick(['Mug', 'Judo belt']), skus: [newSku(), newSku()], ...newListing() };
        const rules = {
          ...ruled(0.9, { capacity: 1 + below(3) }),
          ...ruled(0.5, { entriesPerUser: 1 }),
          ...ruled(0.7, { questions: [SIZE, NOTE] }),
        };
        return ['admin', { input: { ...own, ...rules, ...maybe(0.8, { perUserLimit: 1 + below(3) }) } }];
      },
    ],
    updateProduct: [
      given(state.products, isConference ? 7 : 3),
      () => {
        const product = one(state.products);
        const units = heldOrSold(state, product) + pick([-1, 0, 1, 1, 2]);
        const capacity = chance(0.15) && !hasDoubleEntry(product) ? null : units;
        const input = some({
          name: pick(['Cap', 'Polo']),
          perUserLimit: pick([null, 0, 1, 2]),
          entriesPerUser: pick([null, 0, 1, 2]),
          questions: inputs.questions(),
          ...listing(),
        });
        return ['admin', { id: product.id, input: { ...input, ...ruled(0.6, { capacity }) } }];
      },
    ],
    deleteProduct: [
      given(state.products, unsold.length > 0 ? 3 : 0.5),
      () => ['admin', { id: one(state.products, (product) => unsold.includes(product)).id }],
    ],
    addSku: [
      skus.length < 4 ? 1.5 : 0,
      () => ['admin', { productId: one(state.products).id, input: newSku() }],
    ],
    updateSku: [
      given(skus, 6),
      () =>
        change(skus, { priceCents: below(900), perUserLimit: below(4), holdSeconds: HOUR * (1 + below(3)) }),
    ],
    deleteSku: remove(skus),
    adjustStock: [
      given(skus, 4),
      () => ['admin', { skuId: one(skus).id, delta: pick([-2, -1, 1, 1, 2, 3]) }],
    ],
    setCodes: [
      given(state.sales, state.sales.some((sale) => !sale.calledOffAt && inputs.lacksCodes(sale)) ? 12 : 1),
      () => ['admin', { id: one(state.sales, inputs.lacksCodes).id, ...inputs.codes() }],
    ],
    // It comes late, since nothing can be done with the sale afterwards.
    callOff: [at < 30 ? 0.1 : 2, () => ['admin', { id: one([...state.sales, ...state.products]).id }]],
    eraseUser: [1.5, () => ['admin', { userId: pick(USERS) }]],
  };
}
