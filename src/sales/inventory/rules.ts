// The rules of a sale, as pure functions. Claims on places and on units go by them, and so does what a page shows.
import type { Phase } from '../generated/types.js';
import type { Line, Sale } from './state.js';

export function phaseOf<Instant>(
  {
    opensAt,
    closesAt,
    calledOffAt,
  }: { opensAt: Instant } & Record<'closesAt' | 'calledOffAt', Instant | null>,
  hasCome: (instant: Instant) => boolean,
): Phase {
  if (calledOffAt || (closesAt && hasCome(closesAt))) return 'PAST';
  return hasCome(opensAt) ? 'CURRENT' : 'UPCOMING';
}

export type WindowRefusal = 'CLOSED' | 'PAUSED' | 'NOT_OPEN';

export function windowRefusal({ phase, paused }: Pick<Sale, 'phase' | 'paused'>): WindowRefusal | null {
  if (phase === 'PAST') return 'CLOSED';
  if (paused) return 'PAUSED';
  return phase === 'UPCOMING' ? 'NOT_OPEN' : null;
}

/** A line takes entries while its sale is open, and a draw also before the opening. */
export function joinRefusal(sale: Sale, line?: Line): WindowRefusal | 'NO_WAITLIST' | null {
  if (!line || line.mode === 'OFF') return 'NO_WAITLIST';
  const refusal = windowRefusal(sale);
  return refusal === 'NOT_OPEN' && line.mode === 'DRAW' ? null : refusal;
}

/** In place of the window, for an admin who acts for someone. Units must not be taken from under a draw's entrants. */
export function adminRefusal(sale: Sale, line?: Line): 'CLOSED' | 'IN_USE' | null {
  if (sale.isCalledOff) return 'CLOSED';
  return line?.awaitsDraw && !sale.hasOpened && line.lastTicket > 0 ? 'IN_USE' : null;
}

export interface Credentials {
  roles?: readonly string[];
  hasPurchase: boolean;
  /** The user gave one of the sale's codes, which has enough uses left. */
  hasCode: boolean;
}

export const isEligible = (sale: Sale, { roles = [], hasPurchase, hasCode }: Credentials): boolean =>
  (!sale.requiresCode || hasCode) &&
  (sale.requiresRole === null || roles.includes(sale.requiresRole)) &&
  (sale.requiresProductId === null || hasPurchase);

export const hasPriceChanged = ({ priceCents }: Sale, expectedPriceCents = priceCents): boolean =>
  expectedPriceCents !== priceCents;

/** Takes the number of the product's lines that one user would then wait in. */
export const passesEntryLimit = ({ parent }: Sale, entries: number): boolean =>
  entries > (parent?.entriesPerUser ?? Infinity);

/** Takes the units that one user would then have, of the sale and of all its parent's sales. */
export const passesLimit = ({ perUserLimit, parent }: Sale, inSale: number, inParent: number): boolean =>
  inSale > (perUserLimit ?? Infinity) || inParent > (parent?.perUserLimit ?? Infinity);

type Supply = Pick<Sale, 'phase' | 'free' | 'waiting'>;

/** From opening to closing, free units are reserved for the people in line. So serving may lag, and nobody gets ahead. */
export const dueToLine = ({ phase, free, waiting }: Supply): number =>
  phase === 'CURRENT' ? Math.min(free, waiting) : 0;

export const onOffer = (sale: Supply): number => sale.free - dueToLine(sale);

export type Share = Supply & Pick<Sale, 'held' | 'sold' | 'writtenOff'>;

/** What is left of a product's capacity. Write-offs can make it negative. */
export const roomLeft = (capacity: number, skus: Share[]): number =>
  skus.reduce((room, { held, sold, writtenOff }) => room - held - sold - writtenOff, capacity);

/** What is due to any SKU's line is on offer in no SKU. */
export const roomOnOffer = (capacity: number, skus: Share[]): number =>
  Math.max(
    skus.reduce((room, sku) => room - dueToLine(sku), roomLeft(capacity, skus)),
    0,
  );

/** A waiting entry of one of the lines that share a capacity. */
export interface Contender {
  sinceMs: number;
  /** How many its line will have served before it. */
  servedBefore: number;
  /** Its SKU's. */
  position: number;
}

/** Negative if `a` gets a unit first. The longer wait wins, and lines that tie alternate. */
export const byLongestWait = (a: Contender, b: Contender): number =>
  a.sinceMs - b.sinceMs || a.servedBefore - b.servedBefore || a.position - b.position;

/** How many of another line's waiting entries come before this one. `waits` counts those by when their wait began. */
export function entriesAhead(
  entry: Contender,
  { served, position = 0 }: Pick<Sale, 'served' | 'position'>,
  waits: [sinceMs: number, entries: number][],
): number {
  const count = (isCounted: (sinceMs: number) => boolean): number =>
    waits.reduce((sum, [sinceMs, entries]) => sum + (isCounted(sinceMs) ? entries : 0), 0);
  const [earlier, tied] = [count((ms) => ms < entry.sinceMs), count((ms) => ms === entry.sinceMs)];
  const tiesWon = entry.servedBefore - (served + earlier) + (position < entry.position ? 1 : 0);
  return earlier + Math.min(Math.max(tiesWon, 0), tied);
}
