// The rules of a sale, as pure functions. Claims on places and on units go by them, and so does what a page shows.
import type { Phase } from '../generated/types.js';
import type { Line, Sale } from './state.js';

export function phaseOf<Instant>(
  { opensAt, closesAt }: { opensAt: Instant; closesAt: Instant | null },
  hasCome: (instant: Instant) => boolean,
): Phase {
  if (closesAt && hasCome(closesAt)) return 'PAST';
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

/** Takes the units that one user would then have, of the sale and of all its parent's sales. */
export const passesLimit = ({ perUserLimit, parent }: Sale, inSale: number, inParent: number): boolean =>
  inSale > (perUserLimit ?? Infinity) || inParent > (parent?.perUserLimit ?? Infinity);

type Supply = Pick<Sale, 'phase' | 'free' | 'waiting'>;

/** From opening to closing, free units are reserved for the people in line. So serving may lag, and nobody gets ahead. */
export const dueToLine = ({ phase, free, waiting }: Supply): number =>
  phase === 'CURRENT' ? Math.min(free, waiting) : 0;

export const onOffer = (sale: Supply): number => sale.free - dueToLine(sale);
