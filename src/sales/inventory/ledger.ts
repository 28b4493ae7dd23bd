import { randomUUID } from 'node:crypto';
import { groupBy } from '../../adapters/public.js';
import type { Answer } from '../model/questions.js';
import type { Claimant, Person } from '../shared/person.js';
import type { Item } from './claims.js';
import { Codes } from './codes.js';
import type { SaleKind } from './kinds.js';
import { isEligible, onOffer, passesLimit, roomOnOffer } from './rules.js';
import type { Counts, Holding, Sale, State } from './state.js';

/** Units of a sale for one user. */
export interface Want {
  sale: Sale;
  userId: string;
  quantity: number;
  answers?: Answer[];
  /** The code of which each unit takes one use. */
  codeId?: string | null;
}

export type Made = Want & Person & { id: string; atMs: number; holdSeconds?: number };

export interface Moved {
  status: Holding['status'];
  /** Of the payment. */
  reference?: string | null;
  /** The order is held for at least this long. */
  holdSeconds?: number;
}

type Units = 'free' | 'held' | 'sold' | 'writtenOff';

const NO_CHANGE: Counts = { free: 0, held: 0, sold: 0, writtenOff: 0, waiting: 0, passed: 0, served: 0 };

/** The units of a group's sales and who has them. It follows the claims as they are accepted, and records what to write. */
export class Ledger {
  readonly sales;
  readonly codes;
  readonly made: Made[] = [];
  readonly moved = new Map<string, Moved>();
  /** What each sale's counts gain or lose. */
  readonly changes = new Map<string, Counts>();
  /** Both are keyed by the id of a sale or a parent, followed by the user's. */
  readonly #owned = new Map<string, number>();
  readonly #registered = new Map<string, string>();
  readonly #nowMs;
  readonly #purchases;
  readonly #due;
  readonly #byParent;

  constructor(
    readonly kind: SaleKind,
    { nowMs, sales, owned, ownedInParent, due, codes, purchases }: State,
  ) {
    this.#nowMs = nowMs;
    this.sales = new Map(sales?.map((sale) => [sale.id, { ...sale }]));
    for (const [saleId, userId, units, registrationId] of owned ?? []) {
      this.#owned.set(saleId + userId, units);
      if (registrationId) this.#registered.set(saleId + userId, registrationId);
    }
    for (const [parentId, userId, units] of ownedInParent ?? []) this.#owned.set(parentId + userId, units);
    this.#due = groupBy(due ?? [], ([saleId]) => saleId);
    this.#byParent = groupBy([...this.sales.values()], ({ parent }) => parent?.id);
    this.#purchases = new Set(purchases?.map(([saleId, userId]) => saleId + userId));
    this.codes = new Codes(codes);
  }

  /** The sales whose units compete with this one's, itself included. */
  sharing(sale: Sale): Sale[] {
    return typeof sale.parent?.capacity === 'number' ? this.#byParent.get(sale.parent.id)! : [sale];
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

  isShort({ sale, quantity }: Want, earlier: Want[]): boolean {
    let [inSale, inParent] = [quantity, quantity];
    for (const other of earlier) {
      if (other.sale === sale) inSale += other.quantity;
      if (other.sale.parent?.id === sale.parent?.id) inParent += other.quantity;
    }
    const capacity = sale.parent?.capacity ?? null;
    const isShort = (): boolean =>
      inSale > onOffer(sale) || (capacity !== null && inParent > roomOnOffer(capacity, this.sharing(sale)));
    return isShort() && (!this.expireDue(sale) || isShort());
  }

  /** Whether its code has too few uses left, even after the holds that are due have given theirs back. */
  isShortOfUses({ sale, quantity, codeId }: Want, earlier: Want[] = []): boolean {
    if (!codeId) return false;
    const uses = earlier.reduce(
      (sum, other) => sum + (other.codeId === codeId ? other.quantity : 0),
      quantity,
    );
    if (uses > this.codes.usesLeft(codeId)) this.expireDue(sale);
    return uses > this.codes.usesLeft(codeId);
  }

  /** What a user asks for, with the code that it would use, or null if the user does not meet the sale's requirements. */
  ifEligible(
    sale: Sale,
    { userId, roles }: Claimant,
    { quantity, codeDigest }: Item,
    answers: Answer[],
  ): Want | null {
    const codeId = sale.requiresCode ? this.codes.find(sale.id, codeDigest) : undefined;
    const want = { sale, userId, quantity, answers, codeId };
    const hasPurchase = sale.requiresProductId !== null && this.#purchases.has(sale.id + userId);
    return isEligible(sale, { roles, hasPurchase, hasCode: !!codeId && !this.isShortOfUses(want) })
      ? want
      : null;
  }

  take(want: Want, { name, email }: Person, holdSeconds = want.sale.holdSeconds): string {
    const { sale, userId, quantity, answers, codeId } = want;
    const id = randomUUID();
    if (!this.kind.holds) this.#registered.set(sale.id + userId, id);
    this.#own(sale, userId, quantity);
    this.codes.use(codeId, quantity);
    this.#shift(sale, 'free', this.kind.holds ? 'held' : 'sold', quantity);
    this.made.push({
      id,
      sale,
      userId,
      quantity,
      answers,
      codeId,
      name,
      email,
      atMs: this.#nowMs,
      holdSeconds,
    });
    return id;
  }

  confirm(order: Holding, reference?: string | null): void {
    const sale = this.sales.get(order.saleId)!;
    const isRevived = this.statusOf(order) === 'EXPIRED';
    if (isRevived) {
      this.#own(sale, order.userId, order.quantity);
      this.codes.use(order.codeId, order.quantity);
    }
    this.#shift(sale, isRevived ? 'free' : 'held', 'sold', order.quantity);
    this.moved.set(order.id, { status: 'CONFIRMED', reference });
  }

  cancel(holding: Holding, restock = true): void {
    const { id, userId, quantity, codeId } = holding;
    const [sale, status] = [this.sales.get(holding.saleId)!, this.statusOf(holding)];
    if (status !== 'EXPIRED') {
      this.#own(sale, userId, -quantity);
      this.codes.use(codeId, -quantity);
      this.#shift(sale, status === 'HELD' ? 'held' : 'sold', restock ? 'free' : 'writtenOff', quantity);
    }
    // An expired order's units went back on sale when its hold ran out, so `restock` has no say.
    else if (holding.status === 'HELD') this.expire(holding);
    this.moved.set(id, { status: 'CANCELLED' });
  }

  extend({ id }: Holding, seconds: number): void {
    this.moved.set(id, {
      status: 'HELD',
      holdSeconds: Math.max(seconds, this.moved.get(id)?.holdSeconds ?? 0),
    });
  }

  /** This only records what the clock has done, so it is right even for a claim that is then refused. */
  expire({ id, saleId, quantity, codeId }: Pick<Holding, 'id' | 'saleId' | 'quantity' | 'codeId'>): void {
    if (this.moved.has(id)) return;
    this.moved.set(id, { status: 'EXPIRED' });
    this.#shift(this.sales.get(saleId)!, 'held', 'free', quantity);
    this.codes.use(codeId, -quantity);
  }

  /** Ends the due holds that keep units from this sale. Tells whether there were any, even if an earlier claim ended them. */
  expireDue(sale: Sale): boolean {
    const lists = this.sharing(sale).map(({ id }) => this.#due.get(id));
    for (const due of lists)
      for (const [saleId, id, quantity, codeId] of due?.splice(0) ?? [])
        this.expire({ id, saleId, quantity, codeId });
    return lists.some((due) => due !== undefined);
  }

  /** Gives the change that was made. A count stops at zero, as a row that was inserted by hand may never have been counted. */
  count(sale: Sale, column: keyof Counts, wanted: number): number {
    const by = Math.max(wanted, -sale[column]);
    if (by === 0) return 0;
    let change = this.changes.get(sale.id);
    if (!change) this.changes.set(sale.id, (change = { ...NO_CHANGE }));
    change[column] += by;
    sale[column] += by;
    return by;
  }

  #shift(sale: Sale, from: Units, to: Units, units: number): void {
    this.count(sale, to, -this.count(sale, from, -units));
  }

  #own({ id, parent }: Sale, userId: string, units: number): void {
    for (const key of parent ? [id + userId, parent.id + userId] : [id + userId])
      this.#owned.set(key, (this.#owned.get(key) ?? 0) + units);
  }
}
