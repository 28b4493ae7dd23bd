// What the page says about where the visitor stands. It is derived from their own state, never from an outcome.
import type { Tone } from '../shared/format.js';
import { dataOf, type Live } from '../shared/live.js';
import type { EntryFragment, OrderFragment, SaleStatus } from './generated.js';
import { isActive, type Own, waitingIn } from './own.js';

export interface Message {
  tone: Tone;
  text: string;
  detail?: string;
}

/** An activity or a SKU, as far as it bears on what the visitor is told. */
export interface Sale {
  id: string;
  status: SaleStatus;
  opensAt: string;
  calledOffAt: string | null;
}

type Thing = 'a place' | 'an order';

/** It is said at once, although the server may take a minute to cancel everyone. */
const calledOff = (detail?: string): Message => ({ tone: 'bad', text: 'This has been called off.', detail });

const REFUND = 'You had paid. Any refund comes from the seller.';

const hasAnything = (own: Own): boolean =>
  own.registrationId !== null || own.orders.some(isActive) || waitingIn(own).length > 0;

/** Says no more than is known. `describe` puts a known state into words. */
function hedged(own: Live<Own>, busy: boolean, thing: Thing, describe: (own: Own) => Message): Message {
  if (busy) return { tone: 'plain', text: 'Waiting for the answer…' };
  if (own.kind === 'loading') return { tone: 'plain', text: `Checking whether you have ${thing}…` };
  if (own.kind === 'known' && own.current) return describe(own.data);
  // A "no" is said only while it is confirmed: a line or another tab can give the visitor a place at any moment.
  if (own.kind === 'failed' || !hasAnything(own.data))
    return {
      tone: 'warn',
      text: `We cannot tell right now whether you have ${thing}.`,
      detail: 'We keep checking.',
    };
  const when = new Date(own.atMs).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
  return {
    tone: 'warn',
    text: `${describe(own.data).text.slice(0, -1)}, as of ${when}.`,
    detail: 'We cannot tell right now whether that has changed.',
  };
}

/** For an entry that is WAITING, as it still is when its sale has closed. */
export function lineMessageOf(entry: EntryFragment, sale: Sale | undefined, thing: Thing): Message {
  if (sale?.calledOffAt) return calledOff();
  if (sale?.status === 'CLOSED')
    return {
      tone: 'warn',
      text: 'It closed before your turn came.',
      detail: 'The waitlist is no longer served.',
    };
  const { position, createdAt } = entry;
  const text =
    position === null ? 'You are in the draw.' : `You are number ${position.toLocaleString()} in line.`;
  if (!sale) return { tone: 'plain', text };
  if (sale.status === 'PAUSED')
    return { tone: 'warn', text, detail: 'It is paused, so nobody is served for now. You keep your turn.' };
  const prize =
    thing === 'a place'
      ? 'it is yours, even with this page closed.'
      : 'it is held for you for a while. Keep this page open to see it.';
  const one = thing === 'a place' ? 'a place' : 'one';
  if (position === null) return { tone: 'plain', text, detail: `If you win ${one}, ${prize}` };
  // "So far", because the winners also wait for a moment between the draw and being served.
  const drawn =
    Date.parse(createdAt) < Date.parse(sale.opensAt) ? `The draw has not given you ${one} so far. ` : '';
  return { tone: 'plain', text, detail: `${drawn}If ${one} comes free for you, ${prize}` };
}

export const placeMessageOf = (live: Live<Own>, busy: boolean, activity: Sale | undefined): Message =>
  activity?.calledOffAt
    ? calledOff('All places are cancelled.')
    : hedged(live, busy, 'a place', ({ registrationId, entries }) => {
        const [entry] = Object.values(entries);
        if (registrationId) return { tone: 'good', text: 'You have a place.', detail: 'See you there!' };
        if (entry?.status === 'WAITING') return lineMessageOf(entry, activity, 'a place');
        const skipped = entry?.status === 'SKIPPED';
        const detail = skipped ? 'Your turn came when you had as many places as one person may.' : undefined;
        return { tone: 'plain', text: 'You are not signed up.', detail };
      });

/**
 * The orders that are held or paid, with those that have ended beside or after them. If all have ended, the last
 * cart's. The orders of one cart share their `createdAt`, and `orders` is sorted by that, newest first.
 */
function currentOrders({ orders }: Own): OrderFragment[] {
  const oldest = orders.findLast(isActive) ?? orders[0];
  return orders.filter(({ createdAt }) => createdAt >= oldest!.createdAt);
}

/** An order that was ever paid stays in the list, because its buyer may be owed a refund. */
export const ordersToShow = (own: Own): OrderFragment[] =>
  own.orders.filter((order) => order.confirmedAt || currentOrders(own).includes(order));

function ordersMessageOf(orders: OrderFragment[]): Message {
  const has = (status: OrderFragment['status']): boolean => orders.some((order) => order.status === status);
  const ended = [has('EXPIRED') && 'has expired', has('CANCELLED') && 'was cancelled']
    .filter(Boolean)
    .join(' or ');
  const [held, paid] = [has('HELD'), has('CONFIRMED')];
  const deadline = 'goes back on sale unless it is paid for in time.';
  if (held && paid)
    return { tone: 'warn', text: 'Part of your order is paid for.', detail: `What is held ${deadline}` };
  if (ended && (held || paid)) {
    const text = `Part of your order is ${held ? 'held' : 'paid for'}.`;
    return { tone: 'warn', text, detail: `The rest ${ended}.` };
  }
  if (held) return { tone: 'good', text: 'Your order is held.', detail: `It ${deadline}` };
  if (paid)
    return { tone: 'good', text: 'Your order is paid for.', detail: 'What you have bought is listed below.' };
  const detail = orders.some(({ confirmedAt }) => confirmedAt) ? REFUND : 'Nothing is held for you.';
  return { tone: 'warn', text: `Your order ${ended}.`, detail };
}

/** Shows the orders of a size that is called off as cancelled, which they are about to be. */
export const afterCallingOff = (own: Own, skus: readonly Sale[]): Own => ({
  ...own,
  orders: own.orders.map((order) =>
    isActive(order) && skus.some(({ id, calledOffAt }) => id === order.sku.id && calledOffAt)
      ? { ...order, status: 'CANCELLED', expiresAt: null }
      : order,
  ),
});

export function shopMessageOf(live: Live<Own>, busy: boolean, skus: readonly Sale[] = []): Message {
  if (skus.length > 0 && skus.every(({ calledOffAt }) => calledOffAt))
    return calledOff(
      dataOf(live)?.orders.some(({ confirmedAt }) => confirmedAt) ? REFUND : 'All orders are cancelled.',
    );
  return hedged(live, busy, 'an order', (own) => {
    const orders = currentOrders(afterCallingOff(own, skus));
    if (orders.some(isActive)) return ordersMessageOf(orders);
    const lines = waitingIn(own).map((skuId) => skus.find(({ id }) => id === skuId)?.status);
    // Each size says more about its own line.
    if (lines.some((status) => status !== 'CLOSED'))
      return {
        tone: 'plain',
        text: 'You are waiting for your turn.',
        detail: 'Nothing is held for you yet.',
      };
    if (orders.length > 0) return ordersMessageOf(orders);
    return lines.length > 0
      ? { tone: 'warn', text: 'It closed before your turn came.', detail: 'Nothing is held for you.' }
      : { tone: 'plain', text: 'Nothing is held for you.' };
  });
}
