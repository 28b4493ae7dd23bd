import type { VNode } from 'preact';
import type { Tone } from './format.js';

/** Of sales, registrations, orders and waitlist entries. */
const STATUSES = {
  UPCOMING: ['plain', 'Upcoming'],
  OPEN: ['good', 'Open'],
  PAUSED: ['warn', 'Paused'],
  SOLD_OUT: ['bad', 'Sold out'],
  CLOSED: ['plain', 'Closed'],
  CALLED_OFF: ['bad', 'Called off'],
  CONFIRMED: ['good', 'Confirmed'],
  CANCELLED: ['plain', 'Cancelled'],
  CANCELLED_PAID: ['warn', 'Cancelled after payment'],
  HELD: ['warn', 'Held'],
  PAID: ['good', 'Paid'],
  EXPIRED: ['plain', 'Expired'],
  WAITING: ['warn', 'Waiting'],
  SERVED: ['good', 'Served'],
  LEFT: ['plain', 'Left'],
  SKIPPED: ['plain', 'Skipped'],
} satisfies Record<string, [Tone, string]>;

export type Status = keyof typeof STATUSES;

export function Badge({ status }: { status: Status }): VNode {
  const [tone, text] = STATUSES[status];
  return (
    <span class="badge" data-tone={tone}>
      {text}
    </span>
  );
}

/** A confirmed order is one that has been paid for. */
export const OrderBadge = ({ status }: { status: Status }): VNode => (
  <Badge status={status === 'CONFIRMED' ? 'PAID' : status} />
);
