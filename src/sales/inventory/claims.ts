// What can be asked of a sale. An id is null when it was malformed.
import type { Answer } from '../model/questions.js';
import type { Claimant } from '../shared/person.js';

export interface Item {
  saleId: string | null;
  quantity: number;
  answers?: Answer[];
  /** Of the code that the user gave. The code itself is a secret, and is in no claim. */
  codeDigest?: string;
  expectedPriceCents?: number;
}

/** A claim on registrations or orders that exist. It names them and not their counters. */
export interface OnHoldings {
  ids: (string | null)[];
  /** If set, a holding of any other user counts as not found. */
  ownerId?: string;
  /** The holdings that exist, which tell the claim's locks. Unknown until they have been read once. */
  found?: { id: string; saleId: string; userId: string; codeId?: string | null }[];
}

export type Take = Claimant & Item & { kind: 'take' };
export type Cart = Claimant & { kind: 'cart'; items: Item[] };
/** Takes the item and cancels the holding, or does neither. */
export type Swap = Claimant & Item & OnHoldings & { kind: 'swap' };
export type Confirm = OnHoldings & {
  kind: 'confirm' | 'confirm cart';
  reference?: string | null;
  revive?: boolean;
};
export type Cancel = OnHoldings & { kind: 'cancel'; onlyIfHeld?: boolean; restock?: boolean };
export type Extend = OnHoldings & { kind: 'extend'; seconds: number };
export type Join = Claimant & Item & { kind: 'join' };
export type Leave = { kind: 'leave'; saleId: string | null; entryId: string | null; callerId: string };
/** Puts a SKU's due holds back on sale. */
export type Sweep = { kind: 'sweep'; saleId: string };
/** Gives what is free to the first in line. It names several sales only if they share a capacity. */
export type Serve = { kind: 'serve'; saleIds: string[] };

export type Claim = (Take | Cart | Swap | Confirm | Cancel | Extend | Join | Leave | Sweep | Serve) & {
  /** The parents that it locks before its counters. */
  parentIds?: string[];
  /** One of its sales requires a product, so the read looks up what its user has bought. */
  readsPurchases?: boolean;
};

/** The sales whose counters a claim needs, as far as they are known. */
export function saleIdsOf(claim: Claim): string[] {
  if (claim.kind === 'serve') return claim.saleIds;
  const ids = 'saleId' in claim && claim.saleId ? [claim.saleId] : [];
  for (const { saleId } of (claim.kind === 'cart' ? claim.items : 'ids' in claim && claim.found) || [])
    if (saleId && !ids.includes(saleId)) ids.push(saleId);
  return ids;
}
