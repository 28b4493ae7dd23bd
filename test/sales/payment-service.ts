/**
 * A mock payment service with the objects and states that Stripe documents, and the client for it that
 * docs/payments.md describes. A PaymentIntent stays `succeeded` after a refund, which is an object of its own.
 */
import { randomUUID } from 'node:crypto';

export interface Checkout {
  id: string;
  amountCents: number;
  currency: string;
  orderIds: string[];
  session: 'open' | 'complete' | 'expired';
  intent: 'requires_payment_method' | 'processing' | 'succeeded' | 'canceled';
  refund?: { status: 'pending' | 'succeeded'; goodsKept: boolean };
  /** The partial refunds in cents, by the order that each names in its metadata. */
  parts: Record<string, number>;
}

/** What a buyer, a bank or the shop's staff can do, and the session and intent in which they can do it. */
const MOVES = {
  decline: [['open', 'requires_payment_method'], {}],
  pay: [['open', 'requires_payment_method'], { session: 'complete', intent: 'succeeded' }],
  abandon: [['open', 'requires_payment_method'], { session: 'expired', intent: 'canceled' }],
  debit: [['open', 'requires_payment_method'], { session: 'complete', intent: 'processing' }],
  clear: [['complete', 'processing'], { intent: 'succeeded' }],
  bounce: [['complete', 'processing'], { intent: 'requires_payment_method' }],
} as const;
export type Move = keyof typeof MOVES;

export const keptCents = ({ intent, refund, amountCents, parts }: Checkout) =>
  intent === 'succeeded' && !refund
    ? Object.values(parts).reduce((kept, cents) => kept - cents, amountCents)
    : 0;

/** Without `seesRefunds`, the client reads the PaymentIntent alone, so a refunded payment stays `paid`. */
export function mockPaymentService({ seesRefunds = true, notify = (_id: string) => {} } = {}) {
  const checkouts = new Map<string, Checkout>();

  function refund(id: string, goodsKept = false) {
    const checkout = checkouts.get(id)!;
    if (checkout.intent !== 'succeeded') throw new Error('There is no charge to refund.');
    if (checkout.refund) return;
    checkout.refund = { status: 'pending', goodsKept };
    notify(id);
  }

  function refundPart(id: string, { orderId, amountCents }: { orderId: string; amountCents: number }) {
    const checkout = checkouts.get(id)!;
    if (checkout.refund || orderId in checkout.parts) return;
    if (amountCents > keptCents(checkout)) throw new Error('The refund is more than is left of the charge.');
    checkout.parts[orderId] = amountCents;
    if (keptCents(checkout) === 0) refund(id);
    else notify(id);
  }

  function statusOf({ session, intent, refund }: Checkout) {
    if (intent === 'succeeded') return refund && seesRefunds ? 'refunded' : 'paid';
    return session === 'open' || intent === 'processing' ? 'open' : 'failed';
  }

  async function get(id: string) {
    const checkout = checkouts.get(id)!;
    const { amountCents, currency, orderIds, refund } = checkout;
    return { id, amountCents, currency, orderIds, status: statusOf(checkout), goodsKept: refund?.goodsKept };
  }

  return {
    checkouts,
    refund,
    /** A move that the payment's state does not allow does nothing. */
    move(id: string, move: Move) {
      const checkout = checkouts.get(id)!;
      const [[session, intent], change] = MOVES[move];
      if (checkout.session !== session || checkout.intent !== intent) return;
      Object.assign(checkout, change);
      notify(id);
    },
    settleRefund(id: string) {
      const { refund } = checkouts.get(id)!;
      if (refund?.status !== 'pending') return;
      refund.status = 'succeeded';
      notify(id);
    },
    client: {
      create(payment: Pick<Checkout, 'amountCents' | 'currency' | 'orderIds'>) {
        const id = `cs_${randomUUID()}`;
        checkouts.set(id, { ...payment, id, session: 'open', intent: 'requires_payment_method', parts: {} });
        return get(id);
      },
      get,
      refund: async (id: string, part?: Parameters<typeof refundPart>[1]) =>
        part ? refundPart(id, part) : refund(id),
    },
  };
}
