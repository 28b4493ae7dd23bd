import type { ComponentChildren, VNode } from 'preact';
import { Badge, OrderBadge } from '../shared/badge.js';
import { useServerNow } from '../shared/clock.js';
import { duration, money } from '../shared/format.js';
import type { OrderFragment } from './generated.js';

function Hold({ until }: { until: string }): VNode {
  const leftMs = Date.parse(until) - useServerNow();
  // Only the server can say that it has expired: a payment may have come in the last second.
  return <span role="timer">{leftMs > 0 ? `${duration(leftMs)} left to pay` : 'The time is up'}</span>;
}

export function OrderRow({
  order,
  title,
  children,
}: {
  order: OrderFragment;
  title: ComponentChildren;
  children?: ComponentChildren;
}): VNode {
  return (
    <li class="row apart">
      <div>
        <p>
          {order.quantity} × {title}
        </p>
        <p class="muted">
          {money(order.quantity * order.unitPriceCents, order.currency)}
          {order.expiresAt && (
            <>
              {' · '}
              <Hold until={order.expiresAt} />
            </>
          )}
        </p>
      </div>
      <div class="row">
        {order.status === 'CANCELLED' && order.confirmedAt ? (
          <Badge status="CANCELLED_PAID" />
        ) : (
          <OrderBadge status={order.status} />
        )}
        {children}
      </div>
    </li>
  );
}
