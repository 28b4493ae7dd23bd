import { Judge } from '../../../src/sales/inventory/judge.js';
import { PLACES, UNITS } from '../../../src/sales/inventory/kinds.js';

const OPEN = {
  phase: 'CURRENT',
  parent: null,
  free: 0,
  held: 0,
  sold: 0,
  waiting: 0,
  passed: 0,
  writtenOff: 0,
  served: 0,
  hasOpened: true,
  requiresRole: null,
  requiresProductId: null,
};

const judgeOf =
  (kind) =>
  (sales, more = {}) =>
    new Judge(kind, { sales: sales.map((sale) => ({ ...OPEN, ...sale })), ...more });

/** A judge of open sales, given the rest of a group's state. */
export const [places, units] = [judgeOf(PLACES), judgeOf(UNITS)];

export const take = (userId, saleId = 'a', quantity = 1) => ({ kind: 'take', saleId, userId, quantity });

export const outcomes = (judge, claims) =>
  claims.map((claim) => judge.judge(claim).outcome ?? 'requeued').join(' ');
