// All that a visitor can ask for, each with the goal by which the page knows that it has happened.
import type { Line, Sku } from './cart.js';
import type { Details, Target } from './fields.js';
import * as Api from './generated.js';
import { mergeOrders } from './own.js';

import type { Plan, Visit } from './visit.js';

const forPlace = (visit: Visit, target: Target): Plan<NonNullable<Api.RegisterMutation['result']>> => ({
  goal: { kind: 'place', ...visit.now },
  targets: [target],
  // An outcome of OK may be the replay of a sign-up that has since been cancelled.
  shows: ({ registration }, before) =>
    registration?.status === 'CONFIRMED' ? { ...before, registrationId: registration.id } : undefined,
});

export const signUp = (visit: Visit, target: Target, details: Details): Promise<void> =>
  visit.press(Api.RegisterDocument, { id: target.id, ...details }, forPlace(visit, target));

export const swap = (visit: Visit, from: string, target: Target, details: Details): Promise<void> =>
  visit.press(Api.SwapDocument, { from, id: target.id, ...details }, forPlace(visit, target));

export const cancelPlace = (visit: Visit, id: string): Promise<void> =>
  visit.press(Api.CancelRegistrationDocument, { id }, { goal: { kind: 'end', id } });

export function join(visit: Visit, target: Target, details: Details): Promise<void> {
  return visit.press(
    Api.JoinDocument,
    { id: target.id, ...details },
    { goal: { kind: 'entry', saleId: target.id, ...visit.now }, targets: [target] },
  );
}

export const leave = (visit: Visit, id: string): Promise<void> =>
  visit.press(Api.LeaveDocument, { id }, { goal: { kind: 'end', id } });

/** Each line names the price that the page shows, so that nothing is held at another. */
export function hold(visit: Visit, lines: Line[], detailsOf: (sku: Sku) => Details): Promise<void> {
  const items = lines.map(({ sku, quantity }) => ({
    skuId: sku.id,
    quantity,
    expectedPriceCents: sku.priceCents,
    ...detailsOf(sku),
  }));
  const cart = Object.fromEntries(items.map(({ skuId, quantity }) => [skuId, quantity]));
  return visit.press(
    Api.HoldDocument,
    { items },
    {
      goal: { kind: 'orders', cart, ...visit.now },
      targets: lines.map(({ sku }) => sku),
      shows: ({ orders }, before) => ({ ...before, orders: mergeOrders(before.orders, orders) }),
    },
  );
}

export const release = (visit: Visit, id: string): Promise<void> =>
  visit.press(Api.ReleaseDocument, { id }, { goal: { kind: 'end', id } });
