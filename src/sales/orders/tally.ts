import { Requeue } from '../../core/index.js';
import type { Outcome } from '../generated/types.js';
import type { Person } from '../shared/person.js';
import { NOT_FOUND } from '../shared/results.js';
import { locksScopeOf, windowRefusal } from '../shared/rules.js';
import { LineTally } from '../waitlists/claims.js';
import type { WaitlistPayloadValue } from '../waitlists/values.js';
import { ifOrderVisible, takesPayments } from './access.js';
import {
  type Cancellation,
  isMove,
  type Item,
  type Move,
  orderIdsOf,
  type Payment,
  skuIdsOf,
  type StockClaim,
} from './claims.js';
import { Inventory, type NamedOrder, type SkuState, type StockState, type Want } from './inventory.js';
import type { OrderPayloadValue, OrdersPayloadValue } from './values.js';

/** Why an order that is not held does not move. */
const REFUSALS = {
  EXPIRED: 'EXPIRED',
  CONFIRMED: 'ALREADY_CONFIRMED',
  CANCELLED: 'ALREADY_CANCELLED',
} as const;

export type StockResult = OrderPayloadValue & OrdersPayloadValue & WaitlistPayloadValue;

type Verdict = StockResult | Requeue<StockClaim> | Error;

/** Whether it may cancel a paid or an expired order, as well as a held one. */
const cancelsAny = ({ caller, onlyIfHeld }: Cancellation): boolean => takesPayments(caller) && !onlyIfHeld;

/** Judges claims on units one after another. Its inventory and its line keep what the accepted ones have changed. */
export class StockTally {
  readonly inventory;
  readonly line;
  readonly #named;

  constructor(state: StockState) {
    const inventory = (this.inventory = new Inventory(state));
    this.#named = new Map(state.named?.map((order) => [order.id, order]));
    this.line = new LineTally<SkuState>(state, {
      free: ({ stock }) => stock,
      limit: (sku, userId) => (inventory.passesLimit({ sku, userId, quantity: 1 }) ? 'LIMIT_REACHED' : null),
      give: (sku, entry) => ({
        orderId: inventory.hold({ sku, userId: entry.userId, quantity: 1 }, entry, sku.holdSeconds),
      }),
    });
  }

  judge(claim: StockClaim): Verdict {
    const { inventory } = this;
    const skus = skuIdsOf(claim).map((id) => inventory.skus.get(id));
    if (!skus.every((sku) => locksScopeOf(claim, sku))) return new Requeue(claim);
    if (isMove(claim)) return this.#move(claim);
    if (claim.kind === 'cart') return this.#place(claim.items, claim);
    const [sku] = skus;
    if (!sku) return NOT_FOUND;
    if (claim.kind === 'order') {
      const { outcome, orderIds } = this.#place([claim], claim);
      return orderIds ? { outcome, orderId: orderIds[0], skuId: sku.id } : { outcome, skuId: sku.id };
    }
    if (claim.kind === 'sweep')
      return inventory.expireDue(sku) ? { outcome: 'OK', skuId: sku.id } : NOT_FOUND;
    const swept = claim.kind === 'serve' && inventory.expireDue(sku);
    const result = this.line.judge(claim, sku);
    return swept ? { outcome: 'OK' } : result;
  }

  #place(items: Item[], person: Person): OrdersPayloadValue {
    const wants: Want[] = [];
    for (const [refusedIndex, { skuId, quantity }] of items.entries()) {
      const sku = this.inventory.skus.get(skuId!);
      if (!sku) return { ...NOT_FOUND, refusedIndex };
      const want = { sku, userId: person.userId, quantity };
      const outcome = windowRefusal(sku) ?? this.inventory.refusal(want, wants);
      if (outcome) return { outcome, refusedIndex };
      wants.push(want);
    }
    const seconds = Math.min(...wants.map(({ sku }) => sku.holdSeconds));
    return { outcome: 'OK', orderIds: wants.map((want) => this.inventory.hold(want, person, seconds)) };
  }

  #move(claim: Move): Verdict {
    const orders = orderIdsOf(claim).map((id) => {
      const order = this.#named.get(id!) ?? null;
      return claim.kind === 'cancel' ? ifOrderVisible(order, claim.caller) : order;
    });
    const found = orders.filter((order) => order !== null);
    const isKnown = ({ id, skuId, userId }: NamedOrder): boolean =>
      claim.found?.some((known) => known.id === id && known.skuId === skuId && known.userId === userId) ??
      false;
    if (!found.every(isKnown)) return new Requeue({ ...claim, found });
    if (claim.kind === 'confirm cart') return this.#confirm(orders, claim);

    const [order] = found;
    if (!order) return NOT_FOUND;
    const ids = { orderId: order.id, skuId: order.skuId };
    if (claim.kind === 'confirm') return { outcome: this.#confirm(found, claim).outcome, ...ids };
    // A group writes each row once, so a refund beside its own payment would leave out the payment's event.
    if (
      claim.kind === 'cancel' &&
      cancelsAny(claim) &&
      this.inventory.moved.get(order.id)?.status === 'CONFIRMED'
    )
      return new Requeue(claim);
    return {
      outcome: claim.kind === 'cancel' ? this.#cancel(order, claim) : this.#extend(order, claim.seconds),
      ...ids,
    };
  }

  #confirm(orders: (NamedOrder | null)[], { revive, reference }: Payment): OrdersPayloadValue {
    const { inventory } = this;
    const found = orders.filter((order) => order !== null);
    // All of them first: the units of one may be what another needs.
    for (const { id, skuId, status, isActive, quantity } of revive ? found : [])
      if (status === 'HELD' && !isActive) inventory.expire(inventory.skus.get(skuId)!, id, quantity);

    const revived: Want[] = [];
    for (const [refusedIndex, order] of orders.entries()) {
      if (!order) return { ...NOT_FOUND, refusedIndex };
      const status = inventory.statusOf(order);
      if (status === 'HELD') continue;
      const want = { ...order, sku: inventory.skus.get(order.skuId)! };
      const outcome = status === 'EXPIRED' && revive ? inventory.refusal(want, revived) : REFUSALS[status];
      if (outcome) return { outcome, refusedIndex };
      revived.push(want);
    }
    for (const order of found) inventory.confirm(order, reference);
    return { outcome: 'OK', orderIds: found.map(({ id }) => id) };
  }

  #cancel(order: NamedOrder, claim: Cancellation): Outcome {
    const status = this.inventory.statusOf(order);
    if (status === 'CANCELLED' || (status !== 'HELD' && !cancelsAny(claim))) return REFUSALS[status];
    if (status === 'EXPIRED') this.inventory.cancelExpired(order);
    else this.inventory.cancel(order, claim.restock ?? true);
    return 'OK';
  }

  #extend(order: NamedOrder, seconds: number): Outcome {
    const status = this.inventory.statusOf(order);
    if (status !== 'HELD') return REFUSALS[status];
    this.inventory.extend(order, seconds);
    return 'OK';
  }
}
