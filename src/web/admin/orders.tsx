import type { VNode } from 'preact';
import { Badge, OrderBadge } from '../shared/badge.js';
import { money } from '../shared/format.js';
import { AddOrder } from './add-person.js';
import { sets } from './changes.js';
import type { Change } from './desk.js';
import * as Api from './generated.js';
import { Time } from './parts.js';
import { People } from './people.js';

const NO_MONEY_MOVES = 'No money moves here: your shop hears of the cancellation, and must pay it back.';

function actionsOn({ id, status }: Api.ListedOrderFragment, who: string): Record<string, Change | false> {
  const refund = (restock: boolean, effect: string): Change => ({
    what: 'Refund the order',
    ask: { title: `Refund the order of ${who}?`, text: `${effect} ${NO_MONEY_MOVES}`, action: 'Refund' },
    send: sets(Api.CancelOrderDocument, { id, onlyIfHeld: false, restock }),
    done: `The order has been cancelled, and its units ${restock ? 'restocked' : 'written off'}.`,
  });
  const payment = (revive: boolean, text: string): Change => {
    let typed = '';
    const input = { label: 'Payment reference', maxLength: 255, onInput: (now: string) => (typed = now) };
    return {
      what: 'Mark as paid',
      ask: { title: `Has ${who} paid?`, text, action: 'Mark as paid', input },
      send(clicks, wording) {
        // A refund finds the payment by its reference.
        const reference = typed.trim() || null;
        return sets(Api.ConfirmOrderDocument, { id, revive, reference })(clicks, wording);
      },
      done: 'The order has been marked as paid.',
      refusals: {
        EXPIRED: 'The hold has expired. You can record a late payment.',
        NOT_ELIGIBLE: 'The code that it was ordered with has no use left.',
      },
    };
  };
  return {
    'Mark as paid': status === 'HELD' && payment(false, 'The order is confirmed, and no longer expires.'),
    'Record a late payment':
      status === 'EXPIRED' && payment(true, 'The order takes its units again, if they are free.'),
    Cancel: status === 'HELD' && {
      what: 'Cancel the order',
      ask: {
        title: `Cancel the order of ${who}?`,
        text: 'Its units go back on sale.',
        action: 'Cancel the order',
      },
      // If it is paid for while the question is open, the organiser has agreed to something else.
      send: sets(Api.CancelOrderDocument, { id, onlyIfHeld: true, restock: true }),
      done: 'The order has been cancelled.',
    },
    'Refund and restock': status === 'CONFIRMED' && refund(true, 'Its units go back on sale.'),
    'Refund and write off': status === 'CONFIRMED' && refund(false, 'Its units stay off sale for good.'),
  };
}

export const Orders = ({
  sku,
  product,
}: {
  sku: Api.SkuFragment;
  product: Api.ProductSettingsFragment;
}): VNode => (
  <People
    title="Orders"
    sale={{ id: sku.id, name: `${product.name}, ${sku.name}` }}
    asked={product}
    query={Api.OrdersDocument}
    listOf={(data) => data.sku?.orders}
    statuses={[
      ['', 'All'],
      ['HELD', 'Held'],
      ['CONFIRMED', 'Paid'],
      ['CANCELLED', 'Cancelled'],
      ['EXPIRED', 'Expired'],
    ]}
    exportUrl={`/exports/orders.csv?skuId=${sku.id}`}
    badge={({ status, confirmedAt }) =>
      status === 'CANCELLED' && confirmedAt ? (
        <Badge status="CANCELLED_PAID" />
      ) : (
        <OrderBadge status={status} />
      )
    }
    details={({ status, quantity, unitPriceCents, currency, expiresAt, confirmedAt, reference }) => (
      <p class="answer">
        {quantity} × {money(unitPriceCents, currency)}
        {expiresAt && [', held until ', <Time at={expiresAt} />]}
        {confirmedAt ? [', paid ', <Time at={confirmedAt} />] : status !== 'HELD' && ', never paid'}
        {reference && `, payment ${reference}`}
      </p>
    )}
    actions={(order, who) => (sku.calledOffAt ? {} : actionsOn(order, who))}
  >
    {!sku.calledOffAt && <AddOrder id={sku.id} asked={product} />}
  </People>
);
