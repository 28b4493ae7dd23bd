/**
 * What the descriptions in schema.graphql say that a sale is, as plain data. It shares no code with the server.
 * A thing's id here is a name, such as `order12`, and each list is in the order of making.
 */
import type { Json } from '../../support/index.js';

export interface State {
  series: Json[];
  products: Json[];
  /** Activities and SKUs. `free` is what nobody has, and `group` the series or the product. */
  sales: Json[];
  /** Registrations and orders. */
  claims: Json[];
  entries: Json[];
  events: { type: string; subjectId: string; saleId: string; userId: string }[];
  /** What each user's used keys stand for. */
  keys: Record<string, Record<string, { request: string; ids: string[] }>>;
  /** The rules that have come into play, where no outcome or event says so. */
  notes: string[];
}

export const emptyState = (): State => ({
  series: [],
  products: [],
  sales: [],
  claims: [],
  entries: [],
  events: [],
  keys: {},
  notes: [],
});

export const ERASED = '(erased)';

export const named = (things: Json[], id: string, kind?: string): Json =>
  things.find((thing) => thing.id === id && (!kind || thing.kind === kind));

export const hasCome = (instant?: string | null) => Boolean(instant) && Date.parse(instant!) <= Date.now();

export const hasEnded = ({ closesAt, calledOffAt }: Json) => Boolean(calledOffAt) || hasCome(closesAt);

export const phaseOf = (sale: Json) =>
  hasEnded(sale) ? 'PAST' : hasCome(sale.opensAt) ? 'CURRENT' : 'UPCOMING';

export const isStanding = ({ status }: Json) => status === 'HELD' || status === 'CONFIRMED';

export const unitsIn = (claims: Json[]) => claims.reduce((sum, { quantity }) => sum + quantity, 0);

export const claimsOn = (state: State, sale: Json) => state.claims.filter(({ saleId }) => saleId === sale.id);

export const entriesOf = (state: State, sale: Json) =>
  state.entries.filter(({ saleId }) => saleId === sale.id);

/** In the order of the line, whatever became of them. */
export const lineOf = (state: State, sale: Json) => [
  ...sale.drawnIds.map((id) => named(state.entries, id)),
  ...entriesOf(state, sale).filter(({ id }) => !sale.drawnIds.includes(id)),
];

export const waitingFor = (state: State, sale: Json) =>
  lineOf(state, sale).filter(({ status }) => status === 'WAITING');

export const awaitsDraw = (sale: Json) => sale.waitlist === 'DRAW' && !sale.drawn;

export const productOf = (state: State, sale: Json) => named(state.products, sale.group);

export const salesIn = (state: State, { id }: Json) => state.sales.filter(({ group }) => group === id);

const sum = (things: Json[], of: (thing: Json) => number) =>
  things.reduce((total, thing) => total + of(thing), 0);

export const heldOrSold = (state: State, product: Json) =>
  sum(salesIn(state, product), (sku) => unitsIn(claimsOn(state, sku).filter(isStanding)));

const hasCapacity = (product?: Json) => typeof product?.capacity === 'number';

/** What is left of a product's capacity. */
export const roomIn = (state: State, product?: Json) =>
  hasCapacity(product)
    ? product.capacity - heldOrSold(state, product) - sum(salesIn(state, product), (sku) => sku.writtenOff)
    : Infinity;

/** The sale, and any others that draw on the same capacity. */
export const sharersOf = (state: State, sale: Json) =>
  hasCapacity(productOf(state, sale)) ? salesIn(state, productOf(state, sale)) : [sale];

/** Units are due to the line from opening to closing, also while paused. */
export const dueTo = (state: State, sale: Json) =>
  phaseOf(sale) === 'CURRENT' ? Math.min(waitingFor(state, sale).length, sale.free) : 0;

export function onOffer(state: State, sale: Json): number {
  const room =
    roomIn(state, productOf(state, sale)) - sum(sharersOf(state, sale), (each) => dueTo(state, each));
  return Math.max(Math.min(sale.free - dueTo(state, sale), room), 0);
}

export const placeOf = (state: State, sale: Json, userId: string) =>
  claimsOn(state, sale).find((claim) => claim.userId === userId && isStanding(claim));

/** Whether so many more units would take the user past the limit of the SKU, its product or the series. */
export function passesLimit(state: State, sale: Json, userId: string, more: number): boolean {
  const passes = (limit: number | null | undefined, counts: (other: Json) => boolean) => {
    const own = state.claims.filter(
      (claim) => claim.userId === userId && isStanding(claim) && counts(named(state.sales, claim.saleId)),
    );
    return unitsIn(own) + more > (limit ?? Infinity);
  };
  const group = named([...state.series, ...state.products], sale.group);
  return (
    passes(sale.perUserLimit, ({ id }) => id === sale.id) ||
    passes(group?.perUserLimit, (other) => other.group === sale.group)
  );
}

export function setStatus(state: State, subject: Json, status: string): void {
  subject.status = status;
  if (status === 'CONFIRMED') subject.wasConfirmed = true;
  const type = `${subject.kind}.${status === 'WAITING' ? 'joined' : status.toLowerCase()}`;
  state.events.push({ type, subjectId: subject.id, saleId: subject.saleId, userId: subject.userId });
}

/** Makes a confirmed registration or a held order. */
export function take(state: State, sale: Json, fields: Json): Json {
  const { id: saleId, holdSeconds, priceCents } = sale;
  const kind = sale.kind === 'activity' ? 'registration' : 'order';
  const claim = { kind, saleId, quantity: 1, holdSeconds, priceCents, reference: null, ...fields };
  state.claims.push(claim);
  sale.free -= claim.quantity;
  setStatus(state, claim, kind === 'order' ? 'HELD' : 'CONFIRMED');
  return claim;
}

export function giveBack(state: State, claim: Json, status: string, restock = true): void {
  if (isStanding(claim)) named(state.sales, claim.saleId)[restock ? 'free' : 'writtenOff'] += claim.quantity;
  setStatus(state, claim, status);
}

/** Takes an entry out of its line, other than by its owner's wish. */
export function remove(state: State, entry: Json): void {
  entry.isRemoved = true;
  setStatus(state, entry, 'LEFT');
}
