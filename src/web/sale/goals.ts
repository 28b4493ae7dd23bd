// What a click is meant to bring about. The visitor's own state can show that it has, even if no answer comes.
import type { Cart } from './cart.js';
import type { Own } from './own.js';

/** The page knows the server's time to about a second. */
const CLOCK_ERROR_MS = 2000;

export type Goal =
  | { kind: 'place'; sinceMs: number }
  | { kind: 'entry'; saleId: string; sinceMs: number; formerId?: string }
  | { kind: 'orders'; cart: Cart; sinceMs: number; formerIds: string[] }
  /** That the registration, waiting entry or held order with this id is given up. */
  | { kind: 'end'; id: string };

const isSince = (createdAt: string, sinceMs: number): boolean =>
  Date.parse(createdAt) > sinceMs - CLOCK_ERROR_MS;

/** What was gained counts even if it has been cancelled since, because the click did go through. */
export function isReached(goal: Goal, own: Own): boolean {
  switch (goal.kind) {
    case 'place':
      return own.registrationId !== null || own.signedUpAt.some((at) => isSince(at, goal.sinceMs));
    case 'entry': {
      const entry = own.entries[goal.saleId];
      if (!entry) return false;
      return (
        entry.status === 'WAITING' || (entry.id !== goal.formerId && isSince(entry.createdAt, goal.sinceMs))
      );
    }
    case 'orders': {
      const placed = own.orders.filter(
        ({ id, createdAt }) => !goal.formerIds.includes(id) && isSince(createdAt, goal.sinceMs),
      );
      return Object.entries(goal.cart).every(([skuId, units]) =>
        placed.some(({ sku, quantity }) => sku.id === skuId && quantity === units),
      );
    }
    case 'end':
      return (
        own.registrationId !== goal.id &&
        !own.orders.some(({ id, status }) => id === goal.id && status === 'HELD') &&
        !Object.values(own.entries).some((entry) => entry?.id === goal.id && entry.status === 'WAITING')
      );
  }
}
