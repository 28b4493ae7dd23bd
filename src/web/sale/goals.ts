// What a click is meant to bring about. The visitor's own state can show that it has, even if no answer comes.
import type { Cart } from './cart.js';
import type { Own } from './own.js';

/** The page knows the server's time to about a second. */
const CLOCK_ERROR_MS = 2000;

/** Tells what came after a click from what was there before it. */
export interface Since {
  sinceMs: number;
  formerIds: string[];
}

export type Goal =
  | ({ kind: 'place' } & Since)
  | ({ kind: 'entry'; saleId: string } & Since)
  | ({ kind: 'orders'; cart: Cart } & Since)
  /** That the registration, waiting entry or held order with this id is given up. */
  | { kind: 'end'; id: string };

const isNew = (
  { id, createdAt }: { id: string; createdAt: string },
  { sinceMs, formerIds }: Since,
): boolean => !formerIds.includes(id) && Date.parse(createdAt) > sinceMs - CLOCK_ERROR_MS;

/** What was gained counts even if it has been cancelled since, because the click did go through. */
export function isReached(goal: Goal, own: Own): boolean {
  switch (goal.kind) {
    case 'place':
      return own.registrationId !== null || own.latestPlaces.some((place) => isNew(place, goal));
    case 'entry': {
      const entry = own.entries[goal.saleId];
      return Boolean(entry && (entry.status === 'WAITING' || isNew(entry, goal)));
    }
    case 'orders':
      return Object.entries(goal.cart).every(([skuId, units]) =>
        own.orders.some((order) => order.sku.id === skuId && order.quantity === units && isNew(order, goal)),
      );
    case 'end':
      return (
        own.registrationId !== goal.id &&
        !own.orders.some(({ id, status }) => id === goal.id && status === 'HELD') &&
        !Object.values(own.entries).some((entry) => entry?.id === goal.id && entry.status === 'WAITING')
      );
  }
}
