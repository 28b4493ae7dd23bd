// What a group of claims reads. Postgres gives null for an empty list, and a part that no claim needs is left out.
import type { Phase } from '../generated/types.js';
import type { LineCounts } from '../model/columns.js';
import type { Order } from '../model/orders.js';
import type { Question } from '../model/questions.js';
import type { Waitlist, WaitlistEntry } from '../model/waitlists.js';
import type { Person } from '../shared/person.js';

export type Counts = LineCounts & Record<'free' | 'held' | 'sold', number>;

/** An activity or a SKU, with its counter. */
export interface Sale extends Counts {
  id: string;
  phase: Phase;
  paused: boolean;
  /** Null unless its series or product has a rule. */
  parent: { id: string; perUserLimit: number } | null;
  questions?: Question[];
  // Only a SKU has the rest.
  perUserLimit?: number;
  priceCents?: number;
  currency?: string;
  holdSeconds?: number;
}

export interface Holding extends Pick<Order, 'id' | 'userId' | 'status' | 'quantity'> {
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

export type Entry = Pick<WaitlistEntry, 'id' | 'saleId' | 'userId' | 'status'>;

export type NextEntry = Entry & Person & Pick<WaitlistEntry, 'answers'> & { rank: number };

export interface State {
  sales: Sale[] | null;
  /** What the claimants have of each sale, and of each parent. Only a registration's id is read. */
  owned?: [saleId: string, userId: string, units: number, registrationId?: string][] | null;
  ownedInParent?: [parentId: string, userId: string, units: number][] | null;
  /** The holdings that claims name. */
  named?: Holding[] | null;
  /** Holds that have run out, of the SKUs that are swept, served or short of stock. */
  due?: [saleId: string, orderId: string, units: number][] | null;
  lines?: Line[] | null;
  /** The waiting entries of the users who join. */
  joined?: [saleId: string, userId: string, entryId: string][] | null;
  leaving?: Entry[] | null;
  /** The first who wait in each line that is served, in order. An entry that has ended marks where the read stopped. */
  next?: NextEntry[] | null;
}
