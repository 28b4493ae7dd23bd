import { randomUUID } from 'node:crypto';
import { groupBy } from '../../core/index.js';
import type { SkuStock } from '../catalog/entities.js';
import type { Person } from '../shared/person.js';
import { onOffer, Owned, type OwnedRow, type SaleState } from '../shared/rules.js';
import type { LineState } from '../waitlists/claims.js';
import type { Order } from './entities.js';

type Units = Pick<SkuStock, 'stock' | 'held' | 'sold'>;

export interface SkuState extends SaleState, Units {
  perUserLimit: number;
  priceCents: number;
  currency: string;
  holdSeconds: number;
}

export type NamedOrder = Pick<Order, 'id' | 'skuId' | 'userId' | 'status' | 'quantity'> & {
  isActive: boolean;
};

export interface StockState extends LineState {
  skus: SkuState[] | null;
  /** The units that those who ask have bought or still hold. */
  ordered: OwnedRow[] | null;
  /** The same over its product. */
  inScope?: OwnedRow[] | null;
  /** The orders that claims name. */
  named: NamedOrder[] | null;
  /** Holds past their time, of the SKUs that are swept, served or short of stock. */
  due: [skuId: string, orderId: string, units: number][] | null;
}

export interface Want {
  sku: SkuState;
  userId: string;
  quantity: number;
}

/** Where an order ends up. */
interface Moved {
  status: Order['status'];
  /** Of its payment. */
  reference?: string | null;
  /** It is held for at least this long. */
  seconds?: number;
}

/** The units of a group's SKUs and who has them, as its claims change that. */
export class Inventory {
  readonly skus;
  readonly made: (Person & Want & { id: string; seconds: number })[] = [];
  readonly moved = new Map<string, Moved>();
  /** What each SKU's counts gain or lose. */
  readonly changes = new Map<string, Units>();
  readonly #owned;
  readonly #due;

  constructor({ skus, ordered, inScope, due }: StockState) {
    this.skus = new Map(skus?.map((sku) => [sku.id, { ...sku }]));
    this.#owned = new Owned(ordered, inScope);
    this.#due = groupBy(due ?? [], ([skuId]) => skuId);
  }

  /** A hold ends at its time, whether or not it has been swept. */
  statusOf({ id, status, isActive }: NamedOrder): Order['status'] {
    return this.moved.get(id)?.status ?? (status === 'HELD' && !isActive ? 'EXPIRED' : status);
  }

  passesLimit({ sku, userId, quantity }: Want): boolean {
    return (
      this.#owned.wouldPass({ id: sku.id, limit: sku.perUserLimit }, userId, quantity) ||
      this.#owned.wouldPass(sku.scope, userId, quantity)
    );
  }

  /** Whether these could be had on top of the `earlier` ones of the same cart. It takes none of them. */
  refusal(want: Want, earlier: Want[]): 'LIMIT_REACHED' | 'SOLD_OUT' | null {
    const { sku } = want;
    let wanted = want.quantity;
    for (const other of earlier) {
      this.#owned.add(other.sku, other.userId, other.quantity);
      if (other.sku === sku) wanted += other.quantity;
    }
    const passesLimit = this.passesLimit(want);
    for (const other of earlier) this.#owned.add(other.sku, other.userId, -other.quantity);
    if (passesLimit) return 'LIMIT_REACHED';
    if (wanted > onOffer(sku.stock, sku)) this.expireDue(sku);
    return wanted > onOffer(sku.stock, sku) ? 'SOLD_OUT' : null;
  }

  hold({ sku, userId, quantity }: Want, { name, email }: Person, seconds: number): string {
    const id = randomUUID();
    this.#owned.add(sku, userId, quantity);
    this.#shift(sku, 'stock', 'held', quantity);
    this.made.push({ id, sku, userId, quantity, name, email, seconds });
    return id;
  }

  confirm(order: NamedOrder, reference?: string | null): void {
    const sku = this.skus.get(order.skuId)!;
    const isRevived = this.statusOf(order) === 'EXPIRED';
    if (isRevived) this.#owned.add(sku, order.userId, order.quantity);
    this.#shift(sku, isRevived ? 'stock' : 'held', 'sold', order.quantity);
    this.moved.set(order.id, { status: 'CONFIRMED', reference });
  }

  cancel(order: NamedOrder, restock: boolean): void {
    const sku = this.skus.get(order.skuId)!;
    this.#owned.add(sku, order.userId, -order.quantity);
    this.#shift(
      sku,
      this.statusOf(order) === 'HELD' ? 'held' : 'sold',
      restock ? 'stock' : null,
      order.quantity,
    );
    this.moved.set(order.id, { status: 'CANCELLED' });
  }

  /** Its units went back on sale when it expired, which may be recorded only now. `restock` has no say in that. */
  cancelExpired({ id, skuId, status, quantity }: NamedOrder): void {
    if (status === 'HELD') this.expire(this.skus.get(skuId)!, id, quantity);
    this.moved.set(id, { status: 'CANCELLED' });
  }

  extend({ id }: NamedOrder, seconds: number): void {
    this.moved.set(id, { status: 'HELD', seconds: Math.max(seconds, this.moved.get(id)?.seconds ?? 0) });
  }

  /** It only records what the clock has done, so it is right even for a claim that is then refused. */
  expire(sku: SkuState, orderId: string, units: number): void {
    if (this.moved.has(orderId)) return;
    this.moved.set(orderId, { status: 'EXPIRED' });
    this.#shift(sku, 'held', 'stock', units);
  }

  /** Whether it had any, now or earlier in the group. */
  expireDue(sku: SkuState): boolean {
    const due = this.#due.get(sku.id);
    for (const [, orderId, units] of due?.splice(0) ?? []) this.expire(sku, orderId, units);
    return due !== undefined;
  }

  /** Units that go nowhere are off sale for good. */
  #shift(sku: SkuState, from: keyof Units, to: keyof Units | null, wanted: number): void {
    // An order that was inserted by hand may never have been counted.
    const units = Math.min(wanted, sku[from]);
    const change = this.changes.get(sku.id) ?? { stock: 0, held: 0, sold: 0 };
    this.changes.set(sku.id, change);
    for (const counts of [sku, change]) {
      counts[from] -= units;
      if (to) counts[to] += units;
    }
  }
}
