/** Chooses a history's next step. Few people want few places, so that most steps meet a rule. */
import type { Random } from '../chaos/random.js';
import type { Json } from '../../support/index.js';
import type { Request } from './mutations.js';
import { awaitsDraw, claimsOn, hasCome, isStanding, onOffer, type State } from './state.js';

/** A mutation by a user; or, named `lapse`, the end of a hold. `at` names what it makes. */
export type Step = Request & { at: number; user: string };

export const USERS = ['ann', 'bo', 'cy', 'di', 'ed'];
export const EXTERNAL_IDS = ['first id', 'second id'];
const [HOUR, NOTHING] = [3600, 'nothing'];
const SIZE = { key: 'size', label: 'Size', required: true, choices: ['S', 'M'] };
const NOTE = { key: 'note', label: 'Note', required: false, choices: [] };

type Choice = [weight: number, make: () => [user: string, args: Json]];

function choicesFor(state: State, random: Random, at: number): Record<string, Choice> {
  const { pick, chance, below } = random;
  const maybe = (probability: number, fields: Json) => (chance(probability) ? fields : {});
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
    const suited = things.filter(suits);
    return pick(suited.length > 0 && chance(0.85) ? suited : things);
  }
  const ownerOf = ({ userId }: Json, ...others: string[]) =>
    USERS.includes(userId) && chance(0.75) ? userId : pick([...others, pick(USERS)]);
  const is =
    (...statuses: string[]) =>
    ({ status }: Json) =>
      statuses.includes(status);
  const hasRoom = (sale: Json) => onOffer(state, sale) > 0 && hasCome(sale.opensAt);
  const needsLine = (sale: Json) => awaitsDraw(sale) || (sale.waitlist !== 'OFF' && sale.free === 0);

  function answersFor({ questions = [] }: Json): Json {
    if (chance(0.06))
      return { answers: pick([[], [{ key: 'size', value: 'XL' }], [{ key: 'age', value: '9' }]]) };
    const answers = questions
      .filter(({ required }) => required || chance(0.5))
      .map(({ key, choices }) => ({ key, value: pick(choices.length > 0 ? choices : ['=1+1', 'Żółć "x"']) }));
    return answers.length > 0 ? { answers } : {};
  }
  const item = (sku: Json) => ({ skuId: sku.id, ...maybe(0.3, { quantity: pick([1, 2, 2, 2, 3, 0]) }) });
  const payment = () => ({ ...maybe(0.6, { revive: true }), ...maybe(0.7, { reference: `paid at ${at}` }) });
  const mode = () => pick(['OFF', 'IN_ORDER', 'IN_ORDER', 'DRAW']);
  const listing = () => ({ unlisted: chance(0.5), externalId: pick([...EXTERNAL_IDS, null]) });
  const newListing = () => ({
    ...maybe(0.2, { unlisted: true }),
    ...maybe(0.5, { externalId: pick(EXTERNAL_IDS) }),
  });
  const newSale = () =>
    pick([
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
    const input =
      isShut(sale) && chance(0.7) ? opening : some({ ...window, paused: true, waitlist: mode(), ...own });
    return ['admin', { id: sale.id, input }];
  }
  const room = (things: Json[], wanted: number) =>
    things.length < wanted ? 25 : things.length > wanted ? 0 : 1;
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
      given(activities, 9),
      () => {
        const activity = one(activities, hasRoom);
        return [pick(USERS), { activityId: activity.id, ...answersFor(activity) }];
      },
    ],
    cancelRegistration: [
      given(registrations, 5),
      () => {
        const registration = one(registrations, isStanding);
        return [ownerOf(registration, 'admin', 'till'), { id: registration.id }];
      },
    ],
    swapRegistration: [
      given(registrations, 6),
      () => {
        const old = one(registrations, isStanding);
        const to = one(activities, (activity) => activity.id !== old.saleId && hasRoom(activity));
        return [ownerOf(old, 'admin'), { id: old.id, toActivityId: to.id, ...answersFor(to) }];
      },
    ],
    joinWaitlist: [
      given(state.sales, 16),
      () => {
        const sale = one(state.sales, needsLine);
        return [pick(USERS), { id: sale.id, ...answersFor(sale) }];
      },
    ],
    leaveWaitlist: [
      given(state.entries, 3),
      () => {
        const entry = one(state.entries, is('WAITING'));
        return [ownerOf(entry, 'admin', 'till'), { id: entry.id }];
      },
    ],
    placeOrder: [given(skus, 7), () => [pick(USERS), item(one(skus, hasRoom))]],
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
      room(activities, 3),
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
      given(activities, 7),
      () =>
        change(activities, {
          ...{
            title: pick(['Polo', 'Judo']),
            capacity: below(5),
            questions: pick([[], [NOTE], [NOTE, SIZE]]),
          },
          ...{ seriesId: chance(0.8) ? one(state.series).id : null, ...listing() },
        }),
    ],
    deleteActivity: remove(activities),
    createSeries: [
      2 * room(state.series, 1),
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
        return ['admin', { input: { ...own, ...maybe(0.8, { perUserLimit: 1 + below(3) }) } }];
      },
    ],
    updateProduct: [
      given(state.products, 2),
      () => {
        const input = some({
          name: pick(['Cap', 'Polo']),
          perUserLimit: pick([null, 0, 1, 2]),
          ...listing(),
        });
        return ['admin', { id: one(state.products).id, input }];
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
    adjustStock: [
      given(skus, 4),
      () => ['admin', { skuId: one(skus).id, delta: pick([-2, -1, 1, 1, 2, 3]) }],
    ],
    eraseUser: [1.5, () => ['admin', { userId: pick(USERS) }]],
  };
}

export function nextStep(state: State, earlier: Step[], random: Random, unmet: string[] = []): Step {
  const at = earlier.length;
  const sent = earlier.filter(({ name }) => name !== 'lapse');
  // A retry: of a success it is a replay, and of a refusal a new try.
  if (sent.length > 0 && random.chance(0.08)) return { ...random.pick(sent), at };

  const choices = Object.entries(choicesFor(state, random, at));
  // Only a sale that nobody has ordered or waits for can go, so that takes a new one.
  const wanted = unmet.flatMap((each) => [each, each.replace(/^delete(?=Product|Activity)/, 'create')]);
  const tickets = choices.flatMap(([name, [weight, make]]) =>
    Array(Math.ceil(weight * (wanted.includes(`${name} OK`) ? 200 : 10))).fill([name, make]),
  );
  const [name, make] = random.pick(tickets);
  const [rightful, args] = make();
  const user = name !== 'lapse' && random.chance(0.03) ? random.pick([...USERS, 'till']) : rightful;
  // Keys are each user's own, so another's is as good as new.
  const key = sent.length > 0 && random.chance(0.08) ? random.pick(sent).key : `key ${at}`;
  return { at, user, name, key, args };
}

export function nextFilter({ pick, chance }: Random): Json {
  return {
    ...(chance(0.6) && { phase: pick(['UPCOMING', 'CURRENT', 'PAST']) }),
    ...(chance(0.2) && { externalId: pick(EXTERNAL_IDS) }),
    ...(chance(0.2) && { search: pick(['JUDO', '%', 'o']) }),
    ...(chance(0.3) && { includeUnlisted: true }),
  };
}
