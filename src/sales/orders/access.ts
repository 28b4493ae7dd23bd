import type { Caller } from '../../adapters/public.js';
import { hasRole, ifVisible } from '../../server/public.js';

/** True of admins too. */
export const takesPayments = (caller: Caller | null): boolean => hasRole(caller, 'payments');

export const ifOrderVisible = <Row extends { userId: string }>(
  order: Row | null,
  caller: Caller | null,
): Row | null => (takesPayments(caller) ? order : ifVisible(order, caller));
