// What a sale offers at the moment, whoever is looking.
import type { EntryFragment, LineFragment, SaleStatus } from './generated.js';

export type Offer = 'take' | 'enter the draw' | 'join the line' | 'nothing';

/** The server's status decides. The countdown is only for show. */
export function offerOf({ status, waitlist }: { status: SaleStatus; waitlist: LineFragment }): Offer {
  if (status === 'OPEN') return 'take';
  if (status === 'UPCOMING' && waitlist.mode === 'DRAW' && !waitlist.drawSeed) return 'enter the draw';
  return status === 'SOLD_OUT' && waitlist.mode !== 'OFF' ? 'join the line' : 'nothing';
}

/** What to count down to. A pause hides UPCOMING, so the times decide as well. */
export function milestoneOf(
  { status, opensAt, closesAt }: { status: SaleStatus; opensAt: string; closesAt: string | null },
  nowMs: number,
): { event: 'Opens' | 'Closes'; at: string } | undefined {
  if (status === 'UPCOMING' || (status === 'PAUSED' && Date.parse(opensAt) > nowMs))
    return { event: 'Opens', at: opensAt };
  return closesAt && status !== 'CLOSED' ? { event: 'Closes', at: closesAt } : undefined;
}

/** Those far back ask less often, so that a long line does not become a crowd of polls. */
export function positionPollMs(entries: readonly (EntryFragment | null)[]): number | undefined {
  const positions = entries.flatMap((entry) =>
    entry?.status === 'WAITING' ? [entry.position ?? Infinity] : [],
  );
  return positions.length > 0 ? Math.min(2000 + Math.min(...positions) * 20, 30_000) : undefined;
}

/** Whether one countdown serves for all sizes. */
export const shareWindow = (skus: readonly { opensAt: string; closesAt: string | null }[]): boolean =>
  new Set(skus.map(({ opensAt, closesAt }) => `${opensAt} ${closesAt}`)).size === 1;

/** The API's status of a sale that is called off is CLOSED. */
export const shownStatus = ({
  status,
  calledOffAt,
}: {
  status: SaleStatus;
  calledOffAt?: string | null;
}): SaleStatus | 'CALLED_OFF' => (calledOffAt ? 'CALLED_OFF' : status);
