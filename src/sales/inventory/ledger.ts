import { randomUUID } from 'node:crypto';
import { groupBy } from '../../adapters/public.js';
import type { Answer } from '../model/questions.js';
import type { Person } from '../shared/person.js';
import type { SaleKind } from './kinds.js';
import { onOffer, passesLimit } from './rules.js';
import type { Counts, Holding, Sale, State } from './state.js';

/** Units of a sale for one user. */
export interface Want {
  sale: Sale;
  userId: string;
  quantity: number;
  answers?: Answer[];
}

export type Made = Want & Person & { id: string; holdSeconds?: number };

export interface Moved {
  status: Holding['status'];
  /** Of the payment. */
  reference?: string | null;
  /** The order is held for at least this long. */
  holdSeconds?: number;
}

type Units = 'free' | 'held' | 'sold';

/** The units of a group's sales and who has them. It follows the claims as they are accepted, and records what to write. */
export class Ledger {
  readonly sales;
  readonly made: Made[] = [];
  readonly moved = new Map<string, Moved>();
  /** What each sale's counts gain or lose. */
  readonly changes = new Map<string, Counts>();
  /** Both are keyed by the id of a sale or a parent, followed by the user's. */
  readonly #owned = new Map<string, number>();
  readonly #registered = new Map<string, string>();
  readonly #due;

  constructor(
    readonly kind: SaleKind,
    { sales, owned, ownedInParent, due }: State,
  ) {
    this.sales = new Map(sales?.map((sale) => [sale.id, { ...sale }]));
    for (const [saleId, userId, units, registrationId] of owned ?? []) {
      this.#owned.set(saleId + userId, units);
      if (registrationId) this.#registered.set(saleId + userId, registrationId);
    }
    for (const [parentId, userId, units] of ownedInParent ?? []) this.#owned.set(parentId + userId, units);
    this.#due = groupBy(due ?? [], ([saleId]) => saleId);
  }

  /**
   * A registration that this group has cancelled still counts, as if the sign-up had come just before. The parts of
   * one statement run in no set order, so a new row could otherwise meet the old one in the unique index.
   */
  registrationOf(sale: Sale, userId: string): string | undefined {
    return this.#registered.get(sale.id + userId);
  }

  /** A hold ends at its time, whether or not it has been swept. */
  statusOf({ id, status, isActive }: Holding): Holding['status'] {
    return this.moved.get(id)?.status ?? (status === 'HELD' && !isActive ? 'EXPIRED' : status);
  }

  /** Here and below, `earlier` is what the same claim has asked for already, and has not yet been given. */
  passesLimit({ sale, userId, quantity }: Want, earlier: Want[] = []): boolean {
    let inSale = quantity + (this.#owned.get(sale.id + userId) ?? 0);
    let inParent = quantity + ((sale.parent && this.#owned.get(sale.parent.id + userId)) ?? 0);
    for (const other of earlier) {
      if (other.userId !== userId) continue;
      if (other.sale === sale) inSale += other.quantity;
      if (other.sale.parent?.id === sale.parent?.id) inParent += other.quantity;
    }
    return passesLimit(sale, inSale, inParent);
  }

  /** Before it says yes, it ends the holds that are due. */
  isShort({ sale, quantity }: Want, earlier: Want[]): boolean {
    const wanted = earlier.reduce((sum, other) => sum + (other.sale === sale ? other.quantity : 0), quantity);
    if (wanted > onOffer(sale)) this.expireDue(sale);
    return wanted > onOffer(sale);
  }

  take(want: Want, { name, email }: Person, holdSeconds = want.sale.holdSeconds): string {
    const { sale, userId, quantity, answers } = want;
    const id = randomUUID();
    if (!this.kind.holds) this.#registered.set(sale.id + userId, id);
    this.#own(sale, userId, quantity);
    this.#shift(sale, 'free', this.kind.holds ? 'held' : 'sold', quantity);
    this.made.push({ id, sale, userId, quantity, answers, name, email, holdSeconds });
    return id;
  }

  confirm(order: Holding, reference?: string | null): void {
    const sale = this.sales.get(order.saleId)!;
    const isRevived = this.statusOf(order) === 'EXPIRED';
    if (isRevived) this.#own(sale, order.userId, order.quantity);
    this.#shift(sale, isRevived ? 'free' : 'held', 'sold', order.quantity);
    this.moved.set(order.id, { status: 'CONFIRMED', reference });
  }

  cancel(holding: Holding, restock = true): void {
    const { id, userId, quantity } = holding;
    const [sale, status] = [this.sales.get(holding.saleId)!, this.statusOf(holding)];
    if (status !== 'EXPIRED') {
      this.#own(sale, userId, -quantity);
      this.#shift(sale, status === 'HELD' ? 'held' : 'sold', restock ? 'free' : null, quantity);
    }
    // An expired order's units went back on sale when its hold ran out, so `restock` has no say.
    else if (holding.status === 'HELD') this.expire(sale, id, quantity);
    this.moved.set(id, { status: 'CANCELLED' });
  }

  extend({ id }: Holding, seconds: number): void {
    this.moved.set(id, {
      status: 'HELD',
      holdSeconds: Math.max(seconds, this.moved.get(id)?.holdSeconds ?? 0),
    });
  }

  /** This only records what the clock has done, so it is right even for a claim that is then refused. */
  expire(sale: Sale, orderId: string, units: number): void {
    if (this.moved.has(orderId)) return;
    this.moved.set(orderId, { status: 'EXPIRED' });
    this.#shift(sale, 'held', 'free', units);
  }

  /** Tells whether the sale had any due holds, even if an earlier claim of the group ended them. */
  expireDue(sale: Sale): boolean {
    const due = this.#due.get(sale.id);
    for (const [, orderId, units] of due?.splice(0) ?? []) this.expire(sale, orderId, units);
    return due !== undefined;
  }

  /** Gives the change that was made. A count stops at zero, as a row that was inserted by hand may never have been counted. */
  count(sale: Sale, column: keyof Counts, wanted: number): number {
    const by = Math.max(wanted, -sale[column]);
    if (by === 0) return 0;
    let change = this.changes.get(sale.id);
    if (!change) this.changes.set(sale.id, (change = { free: 0, held: 0, sold: 0, waiting: 0, passed: 0 }));
    change[column] += by;
    sale[column] += by;
    return by;
  }

  /** Units that go to null are off sale for good. */
  #shift(sale: Sale, from: Units, to: Units | null, units: number): void {
    const taken = -this.count(sale, from, -units);
    if (to) this.count(sale, to, taken);
  }

  #own({ id, parent }: Sale, userId: string, units: number): void {
    for (const key of parent ? [id + userId, parent.id + userId] : [id + userId])
      this.#owned.set(key, (this.#owned.get(key) ?? 0) + units);
  }
}
