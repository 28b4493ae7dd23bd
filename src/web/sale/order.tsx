import type { ComponentChildren, VNode } from 'preact';
import { Badge, type Status } from '../shared/badge.js';
import { useServerNow } from '../shared/clock.js';
import { duration, money } from '../shared/format.js';
import type { OrderFragment } from './generated.js';

function Hold({ until }: { until: string }): VNode {
  const leftMs = Date.parse(until) - useServerNow();
  // Only the server can say that it has expired: a payment may have come in the last second.
  return <span role="timer">{leftMs > 0 ? `${duration(leftMs)} left to pay` : 'The time is up'}</span>;
}

function statusOf({ status, confirmedAt, sku }: OrderFragment): Status {
  const ended = status === 'CANCELLED' || sku.calledOffAt;
  if (confirmedAt) return ended ? 'CANCELLED_PAID' : 'PAID';
  return sku.calledOffAt ? 'CALLED_OFF' : status;
}

export function OrderRow({
  order,
  title,
  children,
  below,
}: {
  order: OrderFragment;
  title: ComponentChildren;
  children?: ComponentChildren;
  /** A line of its own, under the rest. */
  below?: ComponentChildren;
}): VNode {
  return (
    <li class="row apart">
      <div>
        <p>
          {order.quantity} × {title}
        </p>
        <p class="muted">
          {money(order.quantity * order.unitPriceCents, order.currency)}
          {order.expiresAt && !order.sku.calledOffAt && (
            <>
              {' · '}
              <Hold until={order.expiresAt} />
            </>
          )}
        </p>
      </div>
      <div class="row">
        <Badge status={statusOf(order)} />
        {children}
      </div>
      {below}
    </li>
  );
}
