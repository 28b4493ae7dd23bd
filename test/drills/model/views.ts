/** The reads that follow each step: a query, and the answer that the model gives to it. */
import type { Json } from '../../support/index.js';
import { USERS } from './inputs.js';
import { prizeOf, sha256 } from './line.js';
import { inAnyOrder } from './match.js';
import { foldCode, usesTaken } from './requirements.js';
import { awaitsDraw, claimsOn, entriesOf, ERASED, hasCome, hasEnded, isStanding, lineOf } from './state.js';
import { named, onOffer, phaseOf, placeOf, salesIn, type State, unitsIn, waitingFor } from './state.js';

export interface View {
  /** One field of `Query` for each name. A `$name` in it stands for that thing's id. */
  fields: Record<string, string>;
  expected: Json;
}

/** Holds last whole hours, or the default quarter of one, so a history's own length does not count. */
const SLACK_SECONDS = 600;

const ALL = '(first: 100)';
const PERSON = 'id userId status name email answers { key value }';
const QUESTIONS = 'questions { key label required choices } formerQuestions { key label required choices }';
const SALE = `status paused calledOffAt requires { code role productId } codes${ALL} { nodes { code uses used } }
  waitlist { id mode waiting drawCommitment drawSeed drawnIds removedIds
    laterRemovedIds: removedIds(skip: 1, count: 1)
    waiters: entries(first: 100, status: WAITING) { nodes { id } }
    entries${ALL} { nodes { ${PERSON} position registration { id } order { id } activity { id } sku { id } } } }`;
const ACTIVITY = `{ title capacity remaining unlisted externalId series { id } ${SALE} ${QUESTIONS}
  confirmed: registrations(first: 100, status: CONFIRMED) { nodes { id } }
  registrations${ALL} { nodes { ${PERSON} cancelledAt } } }`;
const SKU = `{ priceCents perUserLimit stock held sold writtenOff product { id } ${SALE}
  expired: orders(first: 100, status: EXPIRED) { nodes { id } }
  orders${ALL} { nodes { ${PERSON} quantity unitPriceCents reference expiresAt confirmedAt cancelledAt } } }`;
const PRODUCT = `{ name perUserLimit capacity entriesPerUser unlisted externalId skus { id } ${QUESTIONS} }`;

const ref = (thing?: Json) => (thing ? { id: thing.id } : null);
const page = (nodes: Json[]) => ({ nodes: inAnyOrder(nodes) });
const timeIf = (isSet: boolean) => (isSet ? (instant: string) => Date.parse(instant) > 0 : null);
const withStatus = (things: Json[], wanted: string) => things.filter(({ status }) => status === wanted);

/** The driver turns every id that it knows into a name, so a UUID that is left is nobody's. */
export const userView = (userId: string) =>
  userId === ERASED ? (id: string) => /[\da-f]{8}-?[\da-f]{4}/.test(id) : userId;

const personView = ({ id, userId, status, name, email, answers }: Json) => ({
  ...{ id, userId: userView(userId), status, name, email },
  answers: inAnyOrder(answers, 'key'),
});

const questionsView = ({ questions, formerQuestions }: Json) => ({
  questions,
  formerQuestions: inAnyOrder(formerQuestions, 'key'),
});

/** The schema does not say which spelling of a code is shown. */
const codesView = (state: State, sale: Json) => (nodes: Json[], path: string) =>
  inAnyOrder(
    Object.entries(sale.codes).map(([code, uses]) => ({ code, uses, used: usesTaken(state, sale, code) })),
    'code',
  )(
    nodes.map((node) => ({ ...node, code: foldCode(node.code) })),
    path,
  );

function statusOf(state: State, sale: Json): string {
  if (hasEnded(sale)) return 'CLOSED';
  if (sale.paused) return 'PAUSED';
  if (!hasCome(sale.opensAt)) return 'UPCOMING';
  return onOffer(state, sale) > 0 ? 'OPEN' : 'SOLD_OUT';
}

/** `seen` has the positions and commitments that earlier reads gave. */
function lineView(state: State, sale: Json, seen: Map<string, Json>): Json {
  const line = lineOf(state, sale);
  const positionOf = (entry: Json) => (position: number) => {
    const ahead = line.slice(0, line.indexOf(entry));
    const least = withStatus(ahead, 'WAITING').length + 1;
    const most = Math.min(least + withStatus(ahead, 'LEFT').length, seen.get(entry.id) ?? Infinity);
    if (position < least || position > most)
      throw new Error(`${entry.id} is at position ${position}, but the model has ${least} to ${most}`);
    seen.set(entry.id, position);
  };
  const isFixed = (commitment: string) => {
    if (line.length > 0 && !seen.has(sale.id)) seen.set(sale.id, commitment);
    return /^[\da-f]{64}$/.test(commitment) && commitment === (seen.get(sale.id) ?? commitment);
  };
  const entryView = (entry: Json) => {
    const prize = entry.status === 'SERVED' ? { id: prizeOf(entry.id) } : null;
    return {
      ...personView(entry),
      position: entry.status === 'WAITING' && !awaitsDraw(sale) ? positionOf(entry) : null,
      ...(sale.kind === 'activity'
        ? { activity: ref(sale), registration: prize, sku: null, order: null }
        : { activity: null, registration: null, sku: ref(sale), order: prize }),
    };
  };
  // Of a draw that was turned off with nobody in it, the schema says nothing.
  const isTold = sale.drawn && (sale.waitlist === 'DRAW' || sale.drawnIds.length > 0);
  const committed = sale.drawn ? sha256(sale.seed) : undefined;
  const removedIds = entriesOf(state, sale).flatMap(({ id, isRemoved }) => (isRemoved ? [id] : []));
  return {
    // An id that something else has would have been turned into its name.
    id: (id: string) => id !== sale.id && (seen.get(id) ?? seen.set(id, sale.id).get(id)) === sale.id,
    removedIds,
    laterRemovedIds: removedIds.slice(1, 2),
    mode: sale.waitlist,
    waiting: waitingFor(state, sale).length,
    drawnIds: sale.drawnIds,
    ...(!sale.drawn && { drawSeed: null }),
    ...(awaitsDraw(sale) && { drawCommitment: isFixed }),
    ...(isTold && {
      drawSeed: sale.seed,
      drawCommitment: (commitment: string) => commitment === committed && isFixed(commitment),
    }),
    waiters: { nodes: waitingFor(state, sale).map(ref) },
    entries: page(line.map(entryView)),
  };
}

function claimView(claim: Json): Json {
  const { status, quantity, reference, holdSeconds } = claim;
  const shared = personView(claim);
  const cancelledAt = timeIf(status === 'CANCELLED');
  if (claim.kind === 'registration') return { ...shared, cancelledAt };
  const endsInTime = (instant: string) =>
    Math.abs((Date.parse(instant) - Date.now()) / 1000 - holdSeconds) < SLACK_SECONDS;
  return {
    ...shared,
    quantity,
    reference,
    cancelledAt,
    unitPriceCents: claim.priceCents,
    expiresAt: status === 'HELD' ? endsInTime : null,
    confirmedAt: timeIf(claim.wasConfirmed),
  };
}

function saleView(state: State, sale: Json, seen: Map<string, Json>): Json {
  const claims = claimsOn(state, sale);
  const group = sale.group && { id: sale.group };
  const shared = {
    status: statusOf(state, sale),
    paused: sale.paused,
    calledOffAt: timeIf(Boolean(sale.calledOffAt)),
    requires: sale.requires,
    codes: { nodes: codesView(state, sale) },
    waitlist: lineView(state, sale, seen),
  };
  const { title, unlisted, externalId, priceCents, perUserLimit, writtenOff } = sale;
  if (sale.kind === 'activity') {
    return {
      ...{ title, unlisted, externalId, ...questionsView(sale), series: group },
      registrations: page(claims.map(claimView)),
      confirmed: page(withStatus(claims, 'CONFIRMED').map(ref)),
      capacity: sale.free + unitsIn(claims.filter(isStanding)),
      remaining: onOffer(state, sale),
      ...shared,
    };
  }
  return {
    ...{ priceCents, perUserLimit, writtenOff, product: group },
    orders: page(claims.map(claimView)),
    expired: page(withStatus(claims, 'EXPIRED').map(ref)),
    stock: onOffer(state, sale),
    held: unitsIn(withStatus(claims, 'HELD')),
    sold: unitsIn(withStatus(claims, 'CONFIRMED')),
    ...shared,
  };
}

const viewOf = (parts: [name: string, field: string, expected: Json][]): View => ({
  fields: Object.fromEntries(parts.map(([name, field]) => [name, field])),
  expected: Object.fromEntries(parts.map(([name, , expected]) => [name, expected])),
});

/** Everything, as an admin sees it. `gone` names what was deleted. */
export function adminView(state: State, seen: Map<string, Json>, gone: string[]): View {
  return viewOf([
    ...state.sales.map((sale): Json => [
      sale.id,
      `${sale.kind}(id: $id) ${sale.kind === 'sku' ? SKU : ACTIVITY}`,
      saleView(state, sale, seen),
    ]),
    ...state.products.map((product): Json => {
      const { id, name, perUserLimit, capacity, entriesPerUser, unlisted, externalId } = product;
      const own = { name, perUserLimit, capacity, entriesPerUser, unlisted, externalId };
      const skus = salesIn(state, product).map(ref);
      return [id, `product(id: $id) ${PRODUCT}`, { ...own, ...questionsView(product), skus }];
    }),
    ...state.series.map(({ id, title, perUserLimit }): Json => {
      const listed = salesIn(state, { id }).filter(({ unlisted }) => !unlisted);
      return [
        id,
        `series(id: $id) { title perUserLimit activities${ALL} { nodes { id } } }`,
        { title, perUserLimit, activities: page(listed.map(ref)) },
      ];
    }),
    ...gone.map((id): Json => [id, 'node(id: $id) { id }', null]),
  ]);
}

/** The people whom `search` finds in the sales of these rows. */
export function searchView(state: State, rows: Json[], search: string, met: Set<string>): View {
  const starts = (text: string | null) => text?.toLowerCase().startsWith(search.toLowerCase());
  const found = (people: Json[]) => {
    // The driver sends a user's name here as their real id, with which no name or email starts.
    const all = people.filter((row) =>
      USERS.includes(search) ? row.userId === search : starts(row.name) || starts(row.email),
    );
    for (const { kind } of all) met.add(`found by search: ${kind}`);
    return page(all.map(ref));
  };
  const list = '(first: 100, search: $search) { nodes { id } }';
  return viewOf(
    rows.map(({ saleId }): Json => {
      const sale = named(state.sales, saleId);
      const field = sale.kind === 'sku' ? 'orders' : 'registrations';
      return [
        sale.id,
        `${sale.kind}(id: $id) { ${field}${list} waitlist { found: entries${list} } }`,
        { [field]: found(claimsOn(state, sale)), waitlist: { found: found(entriesOf(state, sale)) } },
      ];
    }),
  );
}

/** What is one user's own, and whether `others`, which are anyone's rows, exist for them. */
export function ownView(state: State, userId: string, others: Json[]): View {
  const own = (things: Json[]) => things.filter((thing) => thing.userId === userId);
  const statuses = (things: Json[], kind: string) =>
    page(
      own(things).flatMap((thing) => (thing.kind === kind ? [{ id: thing.id, status: thing.status }] : [])),
    );
  const lists = ['registrations', 'orders', 'waitlistEntries'].map(
    (list) => `${list}${ALL} { nodes { id status } }`,
  );
  const mayRead = (row: Json) => row.userId === userId || (userId === 'till' && row.kind === 'order');
  return viewOf([
    [
      'viewer',
      `viewer { id ${lists} }`,
      {
        id: (id: string) => id.length > 0,
        registrations: statuses(state.claims, 'registration'),
        orders: statuses(state.claims, 'order'),
        waitlistEntries: statuses(state.entries, 'waitlist'),
      },
    ],
    ...state.sales.map((sale): Json => {
      const [field, value] =
        sale.kind === 'activity'
          ? ['viewerRegistration', ref(placeOf(state, sale, userId))]
          : ['viewerOrders', inAnyOrder(own(claimsOn(state, sale)).filter(isStanding).map(ref))];
      return [
        sale.id,
        `${sale.kind}(id: $id) { ${field} { id } waitlist { viewerEntry { id } } }`,
        { [field]: value, waitlist: { viewerEntry: ref(own(entriesOf(state, sale)).at(-1)) } },
      ];
    }),
    ...others.map((row): Json => [row.id, 'node(id: $id) { id }', mayRead(row) ? ref(row) : null]),
  ]);
}

const ORDERS: Record<string, (sale: Json) => number> = {
  CURRENT: ({ opensAt }) => -Date.parse(opensAt),
  UPCOMING: ({ opensAt }) => Date.parse(opensAt),
  PAST: ({ closesAt, calledOffAt }) => -Math.min(...[closesAt, calledOffAt].filter(Boolean).map(Date.parse)),
};

/** The lists under one filter. They also hold the sales of other histories, whose ids stay UUIDs. */
export function listView(state: State, { phase, externalId, search, includeUnlisted }: Json): View {
  const passes = (thing: Json, phaseNow?: string) =>
    (!thing.unlisted || includeUnlisted) &&
    (!phase || phase === phaseNow) &&
    (!externalId || thing.externalId === externalId) &&
    (!search || (thing.title ?? thing.name).toLowerCase().includes(search.toLowerCase()));
  const productPhase = ({ id }: Json) =>
    ['CURRENT', 'UPCOMING', 'PAST'].find((each) =>
      state.sales.some((sku) => sku.group === id && phaseOf(sku) === each),
    );
  const activities = state.sales.filter((sale) => sale.kind === 'activity' && passes(sale, phaseOf(sale)));
  const products = state.products.filter((product) => passes(product, productPhase(product)));
  const rank = ORDERS[phase] ?? (() => 0);
  const ranks = (nodes: Json[]) => nodes.map(({ id }) => rank(named(state.sales, id)));
  // Two that open at one instant may come in either order.
  const byPhase = (nodes: Json[], path: string) => {
    inAnyOrder(activities.map(ref))(nodes, path);
    return ranks(nodes).every((value, at, all) => at === 0 || all[at - 1]! <= value);
  };
  const list = (field: string, nodes: Json): Json => [
    field,
    `${field}(first: 100${field === 'allSeries' ? '' : ', filter: $filter'}) { ours: nodes { id } }`,
    { ours: nodes },
  ];
  return viewOf([
    list('activities', phase ? byPhase : activities.toReversed().map(ref)),
    list('products', phase ? inAnyOrder(products.map(ref)) : products.toReversed().map(ref)),
    list('allSeries', state.series.toReversed().map(ref)),
  ]);
}
