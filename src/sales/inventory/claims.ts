// What can be asked of a sale. An id is null when it was malformed.
import type { Answer } from '../model/questions.js';
import type { Person } from '../shared/person.js';

export interface Item {
  saleId: string | null;
  quantity: number;
  answers?: Answer[];
}

/** A claim on registrations or orders that exist. It names them and not their counters. */
export interface OnHoldings {
  ids: (string | null)[];
  /** If set, a holding of any other user counts as not found. */
  ownerId?: string;
  /** The holdings that exist, which tell the claim's locks. Unknown until they have been read once. */
  found?: { id: string; saleId: string; userId: string }[];
}

export type Take = Person & Item & { kind: 'take' };
export type Cart = Person & { kind: 'cart'; items: Item[] };
/** Takes the item and cancels the holding, or does neither. */
export type Swap = Person & Item & OnHoldings & { kind: 'swap' };
export type Confirm = OnHoldings & {
  kind: 'confirm' | 'confirm cart';
  reference?: string | null;
  revive?: boolean;
};
export type Cancel = OnHoldings & { kind: 'cancel'; onlyIfHeld?: boolean; restock?: boolean };
export type Extend = OnHoldings & { kind: 'extend'; seconds: number };
export type Join = Person & Item & { kind: 'join' };
export type Leave = { kind: 'leave'; saleId: string | null; entryId: string | null };
/** Background work. `sweep` puts a SKU's due holds back on sale, and `serve` gives what is free to the first in line. */
export type Upkeep = { kind: 'sweep' | 'serve'; saleId: string };

export type Claim = (Take | Cart | Swap | Confirm | Cancel | Extend | Join | Leave | Upkeep) & {
  /** The parents that it locks before its counters. */
  parentIds?: string[];
};

/** The sales whose counters a claim needs, as far as they are known. */
export function saleIdsOf(claim: Claim): string[] {
  const ids = 'saleId' in claim && claim.saleId ? [claim.saleId] : [];
  for (const { saleId } of (claim.kind === 'cart' ? claim.items : 'ids' in claim && claim.found) || [])
    if (saleId && !ids.includes(saleId)) ids.push(saleId);
  return ids;
}
