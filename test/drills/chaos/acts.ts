/** How the fair's and the conference's mutations are sent, and recorded in the history. */
import { type Json, tokenFor } from '../../support/index.js';
import { ADMIN, type Call } from '../kit/calls.js';
import { type Run, send } from './clients.js';
import type { Act } from './history.js';
import type { Random } from './random.js';

export const TILL = { token: await tokenFor('till', ['payments']) };

const ENTRANCE = { answers: '[AnswerInput!]', code: 'String' };

/** Each mutation's arguments, what its payload is about, and the status that an OK gives to that. */
const ACTS: Record<string, [types: Record<string, string>, subject?: string, status?: string]> = {
  register: [{ activityId: 'ID!', ...ENTRANCE, for: 'PersonInput' }, 'registration', 'CONFIRMED'],
  cancelRegistration: [{ id: 'ID!' }, 'registration', 'CANCELLED'],
  swapRegistration: [{ id: 'ID!', toActivityId: 'ID!', ...ENTRANCE }, 'registration', 'CONFIRMED'],
  updateAnswers: [{ id: 'ID!', answers: '[AnswerInput!]!' }],
  joinWaitlist: [{ id: 'ID!', ...ENTRANCE }, 'entry', 'WAITING'],
  leaveWaitlist: [{ id: 'ID!' }, 'entry', 'LEFT'],
  placeOrder: [
    { skuId: 'ID!', quantity: 'Int!', ...ENTRANCE, expectedPriceCents: 'Int', for: 'PersonInput' },
    'order',
    'HELD',
  ],
  placeOrders: [{ items: '[OrderItemInput!]!' }, 'orders', 'HELD'],
  confirmOrder: [{ id: 'ID!', revive: 'Boolean!' }, 'order', 'CONFIRMED'],
  confirmOrders: [{ ids: '[ID!]!', revive: 'Boolean!' }, 'orders', 'CONFIRMED'],
  extendOrder: [{ id: 'ID!', seconds: 'Int!' }, 'order'],
  cancelOrder: [{ id: 'ID!', onlyIfHeld: 'Boolean!', restock: 'Boolean!' }, 'order', 'CANCELLED'],
  adjustStock: [{ skuId: 'ID!', delta: 'Int!' }],
  createActivity: [{ input: 'CreateActivityInput!' }, 'activity'],
  updateActivity: [{ id: 'ID!', input: 'UpdateActivityInput!' }],
  createProduct: [{ input: 'CreateProductInput!' }, 'product'],
  updateProduct: [{ id: 'ID!', input: 'UpdateProductInput!' }],
  addSku: [{ productId: 'ID!', input: 'SkuInput!' }, 'sku'],
  updateSku: [{ id: 'ID!', input: 'UpdateSkuInput!' }],
  deleteSku: [{ id: 'ID!' }],
  setCodes: [{ id: 'ID!', codes: '[String!]!', uses: 'Int!' }],
  callOff: [{ id: 'ID!' }],
  createSeries: [{ input: 'CreateSeriesInput!' }, 'series'],
  updateSeries: [{ id: 'ID!', input: 'UpdateSeriesInput!' }],
  deleteSeries: [{ id: 'ID!' }],
  eraseUser: [{ userId: 'String!' }],
};

export const untriedIn = (acts: Act[]): string[] =>
  Object.keys(ACTS).filter((name) => !acts.some((each) => each.name === name && each.facts));

/** Sends one key, sometimes by a double click or again later, and gives the ids that an OK carried. */
export async function act(run: Run, random: Random, name: string, args: Json, as = ADMIN) {
  const [types, subject, status] = ACTS[name]!;
  const declared = Object.entries(types).map(([arg, type]) => `$${arg}: ${type}`);
  const passed = Object.keys(types).map((arg) => `${arg}: $${arg}`);
  const query = `mutation ($key: String!, ${declared}) {
    ${name}(idempotencyKey: $key, ${passed}) { outcome replayed ${subject ? `made: ${subject} { id }` : ''} } }`;
  const variables = { key: crypto.randomUUID(), ...args };
  const call: Call = (client) => client.gql(query, variables, as);

  const record: Act = { name, tries: [] };
  const once = async () => {
    const isLate = record.tries.some(({ outcome }) => outcome === 'OK');
    const { outcome, replayed, made } = (await send(run, call, random)).payload;
    record.tries.push({ outcome, replayed, isLate, ids: [made ?? []].flat().map(({ id }) => id) });
  };
  await Promise.all([once(), random.chance(0.2) && once()]);
  if (random.chance(0.15)) await once();

  const ids = record.tries.find(({ outcome }) => outcome === 'OK')?.ids;
  if (ids) record.facts = status ? ids.map((id) => [id, status]) : [];
  if (ids && name === 'swapRegistration') record.facts!.push([args.id, 'CANCELLED']);
  if (ids && name === 'eraseUser') run.history.erased.push(args.userId);
  run.history.acts.push(record);
  return ids;
}
