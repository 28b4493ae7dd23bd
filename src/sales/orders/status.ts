import { type Plain, type Sql, sql } from '../../adapters/public.js';
import { IS_DUE } from '../inventory/kinds.js';
import { hasCome, type Time } from '../inventory/window.js';
import type { Order } from '../model/orders.js';

/** A hold ends at its `expiresAt`, not when the sweeper gets to it. */
export const orderStatus = ({ status, expiresAt }: Plain<Order>, time: Time): Order['status'] =>
  status === 'HELD' && expiresAt && hasCome(expiresAt, time) ? 'EXPIRED' : status;

/** `orderStatus` gives this status to an order that meets one of these conditions. An index can serve each of them. */
export function waysToBe(status: Order['status']): Sql[] {
  if (status === 'HELD') return [sql`status = 'HELD' and expires_at > statement_timestamp()`];
  const stored = sql`status = ${status}`;
  return status === 'EXPIRED' ? [stored, IS_DUE] : [stored];
}
