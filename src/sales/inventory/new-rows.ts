// The rows that a claim has just inserted, as their loaders would give them. Its payload then needs no load.
import type { OrderValue, RegistrationValue } from '../model/values.js';
import type { Made } from './ledger.js';

const instant = (timeMs: number): string => new Date(timeMs).toISOString();

export const newRegistration = (made: Made): RegistrationValue => ({
  id: made.id,
  activityId: made.sale.id,
  userId: made.userId,
  status: 'CONFIRMED',
  name: made.name ?? null,
  email: made.email ?? null,
  answers: made.answers ?? [],
  codeId: made.codeId ?? null,
  createdAt: instant(made.atMs),
  cancelledAt: null,
});

export const newOrder = (made: Made): OrderValue => ({
  id: made.id,
  skuId: made.sale.id,
  userId: made.userId,
  status: 'HELD',
  quantity: made.quantity,
  unitPriceCents: made.sale.priceCents!,
  currency: made.sale.currency!,
  name: made.name ?? null,
  email: made.email ?? null,
  answers: made.answers ?? [],
  codeId: made.codeId ?? null,
  createdAt: instant(made.atMs),
  expiresAt: instant(made.atMs + made.holdSeconds! * 1000),
  confirmedAt: null,
  cancelledAt: null,
  reference: null,
});
