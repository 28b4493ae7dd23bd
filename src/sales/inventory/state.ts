// What a group of claims reads. Postgres gives null for an empty list, and a part that no claim needs is left out.
import type { Phase } from '../generated/types.js';
import type { LineCounts } from '../model/columns.js';
import type { Order } from '../model/orders.js';
import type { Question } from '../model/questions.js';
import type { Waitlist, WaitlistEntry } from '../model/waitlists.js';
import type { Person } from '../shared/person.js';

/** Only a SKU's counter stores `writtenOff` and `served`. */
export type Counts = LineCounts & Record<'free' | 'held' | 'sold' | 'writtenOff' | 'served', number>;

/** The rules of a series or a product that span its sales. */
export interface Parent {
  id: string;
  perUserLimit: number | null;
  capacity?: number | null;
  entriesPerUser?: number | null;
}

/** An activity or a SKU, with its counter. */
export interface Sale extends Counts {
  id: string;
  phase: Phase;
  paused: boolean;
  /** `phase` does not tell this of a sale that is called off. */
  hasOpened: boolean;
  isCalledOff: boolean;
  requiresCode: boolean;
  requiresRole: string | null;
  requiresProductId: string | null;
  /** Null unless its series or product has a rule. */
  parent: Parent | null;
  questions?: Question[];
  // Only a SKU has the rest.
  position?: number;
  perUserLimit?: number;
  priceCents?: number;
  currency?: string;
  holdSeconds?: number;
}

export interface Holding extends Pick<Order, 'id' | 'userId' | 'status' | 'quantity' | 'codeId'> {
  saleId: string;
  /** False for a hold that has run out, whose status is still HELD. */
  isActive: boolean;
}

export interface Line extends Pick<Waitlist, 'saleId' | 'mode'> {
  awaitsDraw: boolean;
  lastTicket: number;
  /** How many left before the draw. The rank of a ticket from after the draw is its number less this. */
  undrawn: number;
}

export type Entry = Pick<WaitlistEntry, 'id' | 'saleId' | 'userId' | 'status' | 'codeId'>;

export interface NextEntry extends Entry, Person, Pick<WaitlistEntry, 'answers'> {
  rank: number;
  /** When its wait began. For an entry in a draw, that is the opening. */
  sinceMs: number;
}

export interface State {
  /** Postgres's time at the read, which new holdings are dated by. */
  nowMs: number;
  /** The claims' sales, and all SKUs that share a capacity with them. */
  sales: Sale[] | null;
  /** What the claimants have of each sale, and of each parent. Only a registration's id is read. */
  owned?: [saleId: string, userId: string, units: number, registrationId?: string][] | null;
  ownedInParent?: [parentId: string, userId: string, units: number][] | null;
  /** The holdings that claims name. */
  named?: Holding[] | null;
  /** Holds that have run out, of the SKUs that are swept, served or short of stock. */
  due?: [saleId: string, orderId: string, units: number, codeId: string | null][] | null;
  /** The codes that claims give, and those of the orders to revive. */
  codes?: [id: string, saleId: string, digest: string, usesLeft: number][] | null;
  /** The claimants who have a confirmed order of the product that the sale requires. */
  purchases?: [saleId: string, userId: string][] | null;
  lines?: Line[] | null;
  /** The waiting entries of the users who join. */
  joined?: [saleId: string, userId: string, entryId: string][] | null;
  /** How many of each product's lines those users wait in. */
  waitingInParent?: [parentId: string, userId: string, entries: number][] | null;
  leaving?: Entry[] | null;
  /** The first who wait in each line that is served, in order. An entry that has ended marks where the read stopped. */
  next?: NextEntry[] | null;
  /** How long people have waited in the lines that share a capacity with those, and are not being served. */
  waits?: [saleId: string, sinceMs: number, entries: number][] | null;
}
