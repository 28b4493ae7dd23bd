/** The mutations of an organiser. */
import type { Json } from '../../support/index.js';
import { foldCode, NO_REQUIREMENTS, notAmong } from './requirements.js';
import { awaitsDraw, claimsOn, entriesOf, ERASED, giveBack, hasCome, heldOrSold } from './state.js';
import { isStanding, named, remove, salesIn, type State, unitsIn, waitingFor } from './state.js';
import { orBadInput, refuseIf, type Rule } from './verdict.js';

const LISTED = { unlisted: false, externalId: null };
const UNASKED = { questions: [], formerQuestions: [] };

function found(things: Json[], id: string, kind?: string): Json {
  refuseIf({ NOT_FOUND: !named(things, id, kind) });
  return named(things, id, kind);
}

const namesake = (things: Json[], self: Json, { externalId }: Json) =>
  externalId && things.find((other) => other !== self && other.externalId === externalId);

const isBadLimit = ({ perUserLimit, entriesPerUser, capacity, requires }: Json) =>
  (perUserLimit ?? 1) < 1 || (entriesPerUser ?? 1) < 1 || capacity < 0 || requires?.role?.length > 200;

const isBadCode = (code: string) => code.trim().length < 6 || code.trim().length > 64;

function ask(asker: Json, { questions }: Json): void {
  if (questions) asker.formerQuestions = notAmong([...asker.formerQuestions, ...asker.questions], questions);
}

const reopensDraw = (sale: Json, { opensAt }: Json) =>
  sale.drawn && opensAt && opensAt !== sale.opensAt && !hasCome(opensAt);

function saleRefusals(state: State, sale: Json, input: Json) {
  const { opensAt, closesAt, waitlist } = { ...sale, ...input };
  const changesDraw = waitlist !== sale.waitlist && (waitlist === 'DRAW' || awaitsDraw(sale));
  return {
    BAD_USER_INPUT:
      isBadLimit(input) ||
      (closesAt && Date.parse(closesAt) <= Date.parse(opensAt)) ||
      (changesDraw && waitlist === 'DRAW' && hasCome(opensAt)),
    IN_USE: (changesDraw || reopensDraw(sale, input)) && entriesOf(state, sale).length > 0,
    NOT_FOUND: input.requires?.productId && !named(state.products, input.requires.productId),
  };
}

/** A line that nobody has entered begins anew with its mode, or with a later opening after its draw. */
function changeSale(state: State, sale: Json, input: Json): void {
  const isNew = (input.waitlist ?? sale.waitlist) !== sale.waitlist || reopensDraw(sale, input);
  if (isNew && entriesOf(state, sale).length === 0) sale.drawn = false;
  ask(sale, input);
  Object.assign(sale, input);
  sale.requires = { ...NO_REQUIREMENTS, ...sale.requires };
}

function addSale(state: State, fields: Json): Json {
  const line = { waitlist: 'OFF', drawn: false, drawnIds: [] };
  const window = { opensAt: new Date().toISOString(), closesAt: null, paused: false };
  const sale = { ...window, ...line, codes: {}, writtenOff: 0, ...fields };
  state.sales.push(sale);
  return sale;
}

function changeActivity(state: State, activity: Json, { capacity, seriesId, ...input }: Json): string[] {
  const taken = unitsIn(claimsOn(state, activity).filter(isStanding));
  const { IN_USE, NOT_FOUND, ...others } = saleRefusals(state, activity, input);
  refuseIf({
    ...others,
    IN_USE: IN_USE || capacity < taken,
    NOT_FOUND: NOT_FOUND || (seriesId && !named(state.series, seriesId)),
    ALREADY_EXISTS: namesake(state.sales, activity, input),
  });
  changeSale(state, activity, input);
  if (capacity !== undefined) activity.free = capacity - taken;
  if (seriesId !== undefined) activity.group = seriesId;
  return [activity.id];
}

function changeSku(state: State, sku: Json, input: Json): string[] {
  refuseIf(saleRefusals(state, sku, input));
  changeSale(state, sku, input);
  return [sku.id];
}

function addSku(state: State, id: string, group: string, { stock, ...input }: Json): string[] {
  const defaults = { perUserLimit: 1, holdSeconds: 900 };
  return changeSku(state, addSale(state, { kind: 'sku', id, group, free: stock, ...defaults }), input);
}

function changeProduct(state: State, product: Json, input: Json): string[] {
  refuseIf({
    BAD_USER_INPUT: isBadLimit(input),
    ALREADY_EXISTS: namesake(state.products, product, input),
    IN_USE: (input.capacity ?? Infinity) < heldOrSold(state, product),
  });
  ask(product, input);
  return [Object.assign(product, input).id];
}

function deleteSales(state: State, sales: Json[]): void {
  const isOfThem = ({ saleId }: Json) => sales.some(({ id }) => id === saleId);
  const isKept = (claim: Json) => isStanding(claim) || (claim.kind === 'order' && claim.wasConfirmed);
  const isAwaited = (sale: Json) => !hasCome(sale.closesAt) && waitingFor(state, sale).length > 0;
  refuseIf({ IN_USE: state.claims.filter(isOfThem).some(isKept) || sales.some(isAwaited) });
  state.sales = state.sales.filter((sale) => !sales.includes(sale));
  state.claims = state.claims.filter((claim) => !isOfThem(claim));
  state.entries = state.entries.filter((entry) => !isOfThem(entry));
}

/** Bad input may be refused before its subject is looked for. */
function subjectOf(things: Json[], id: string, input: Json, kind?: string): Json {
  const { opensAt = '1970', closesAt } = input;
  const isBad = isBadLimit(input) || (closesAt && Date.parse(closesAt) <= Date.parse(opensAt));
  if (!named(things, id, kind)) refuseIf({ NOT_FOUND: true, BAD_USER_INPUT: isBad });
  return named(things, id, kind);
}

export const ADMIN_RULES: Record<string, Rule> = {
  createActivity(state, { input }, { newId }) {
    const fields = { kind: 'activity', id: newId('activity'), group: null, ...UNASKED, ...LISTED };
    return changeActivity(state, addSale(state, fields), input);
  },
  updateActivity: (state, { id, input }) =>
    changeActivity(state, subjectOf(state.sales, id, input, 'activity'), input),
  deleteActivity(state, { id }) {
    deleteSales(state, [found(state.sales, id, 'activity')]);
    return [];
  },

  createSeries(state, { input }, { newId }) {
    refuseIf({ BAD_USER_INPUT: isBadLimit(input) });
    state.series.push({ id: newId('series'), ...input });
    return [newId('series')];
  },
  updateSeries(state, { id, input }) {
    const series = subjectOf(state.series, id, input);
    refuseIf({ BAD_USER_INPUT: isBadLimit(input) });
    return [Object.assign(series, input).id];
  },
  deleteSeries(state, { id }) {
    state.series.splice(state.series.indexOf(found(state.series, id)), 1);
    for (const sale of state.sales) if (sale.group === id) sale.group = null;
    return [];
  },

  createProduct(state, { input: { skus, ...input } }, { newId }) {
    const limits = { perUserLimit: null, capacity: null, entriesPerUser: null };
    const product = { id: newId('product'), ...limits, ...UNASKED, ...LISTED };
    const isBad =
      skus.some(isBadLimit) || skus.some(({ waitlist, opensAt }) => waitlist === 'DRAW' && hasCome(opensAt));
    state.products.push(product);
    orBadInput(isBad, () => {
      changeProduct(state, product, input);
      for (const [at, sku] of skus.entries()) addSku(state, `${newId('sku')}.${at}`, product.id, sku);
    });
    return [product.id];
  },
  updateProduct: (state, { id, input }) => changeProduct(state, subjectOf(state.products, id, input), input),
  deleteProduct(state, { id }) {
    state.products.splice(state.products.indexOf(found(state.products, id)), 1);
    deleteSales(state, salesIn(state, { id }));
    return [];
  },
  addSku(state, { productId, input }, { newId }) {
    const { calledOffAt } = subjectOf(state.products, productId, input);
    const sku = { waitlist: 'OFF', opensAt: new Date().toISOString() };
    refuseIf({ CLOSED: calledOffAt, ...saleRefusals(state, sku, input) });
    return addSku(state, newId('sku'), productId, input);
  },
  deleteSku(state, { id }) {
    deleteSales(state, [found(state.sales, id, 'sku')]);
    return [];
  },
  updateSku: (state, { id, input }) => changeSku(state, subjectOf(state.sales, id, input, 'sku'), input),
  adjustStock(state, { skuId, delta }) {
    const sku = found(state.sales, skuId, 'sku');
    refuseIf({ IN_USE: sku.free + delta < 0 });
    sku.free += delta;
    return [skuId];
  },

  setCodes(state, { id, codes, uses = 1 }) {
    const sale = named(state.sales, id);
    refuseIf({ BAD_USER_INPUT: uses < 0 || codes.some(isBadCode), NOT_FOUND: !sale });
    for (const code of codes) sale.codes[foldCode(code)] = uses;
    return [id];
  },

  callOff(state, { id }) {
    const subject = found([...state.sales, ...state.products], id);
    refuseIf({ CLOSED: subject.calledOffAt });
    const sales = subject.kind ? [subject] : salesIn(state, subject);
    for (const each of [subject, ...sales]) each.calledOffAt ??= new Date().toISOString();
    state.notes.push(`called off: ${subject.kind ?? 'product'}`);
    for (const sale of sales) {
      const [claims, entries] = [claimsOn(state, sale).filter(isStanding), waitingFor(state, sale)];
      for (const { kind, status } of [...claims, ...entries])
        state.notes.push(`called off: ${kind} ${status}`);
      for (const claim of claims) giveBack(state, claim, 'CANCELLED');
      for (const entry of entries) remove(state, entry);
    }
    return [id];
  },

  eraseUser(state, { userId }) {
    const own = (things: Json[]) => things.filter((thing) => thing.userId === userId);
    refuseIf({ NOT_FOUND: own(state.events).length === 0 && !state.keys[userId] });
    for (const entry of own(state.entries)) if (entry.status === 'WAITING') remove(state, entry);
    for (const row of own([...state.claims, ...state.entries])) {
      if (row.answers.length > 0) state.notes.push(`erased answers: ${row.kind}`);
      Object.assign(row, { userId: ERASED, name: null, email: null, answers: [] });
    }
    for (const event of own(state.events)) event.userId = ERASED;
    delete state.keys[userId];
    return [];
  },
};
