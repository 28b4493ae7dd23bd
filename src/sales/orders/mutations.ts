// The claims on units.
import { type BreakwaterContext, canonicalUuid, forbidden } from '../../adapters/public.js';
import { signedIn } from '../../server/public.js';
import { holdSeconds } from '../catalog/input.js';
import type * as Args from '../generated/types.js';
import { claimOn } from '../inventory/handler.js';
import { UNITS } from '../inventory/kinds.js';
import { checked, positive } from '../shared/input.js';
import { personOf } from '../shared/person.js';
import { takesPayments } from './access.js';
import { cartItems, cartOrderIds, paymentReference } from './input.js';

export const claimMutations = {
  placeOrder: claimOn(
    UNITS,
    ({ skuId, quantity }: Args.MutationPlaceOrderArgs, { caller }: BreakwaterContext) => ({
      kind: 'take',
      saleId: canonicalUuid(skuId),
      quantity: checked(positive, quantity, 'quantity'),
      ...personOf(caller()),
    }),
  ),

  placeOrders: claimOn(UNITS, ({ items }: Args.MutationPlaceOrdersArgs, { caller }: BreakwaterContext) => ({
    kind: 'cart',
    items: checked(cartItems, items, 'items').map(({ skuId, ...item }) => ({
      ...item,
      saleId: canonicalUuid(skuId),
    })),
    ...personOf(caller()),
  })),

  confirmOrder: claimOn(UNITS, ({ id, reference, revive }: Args.MutationConfirmOrderArgs) => ({
    kind: 'confirm',
    ids: [canonicalUuid(id)],
    reference: checked(paymentReference, reference, 'reference'),
    revive,
  })),

  confirmOrders: claimOn(UNITS, ({ ids, reference, revive }: Args.MutationConfirmOrdersArgs) => ({
    kind: 'confirm cart',
    ids: checked(cartOrderIds, ids, 'ids').map(canonicalUuid),
    reference: checked(paymentReference, reference, 'reference'),
    revive,
  })),

  extendOrder: claimOn(UNITS, ({ id, seconds }: Args.MutationExtendOrderArgs) => ({
    kind: 'extend',
    ids: [canonicalUuid(id)],
    seconds: checked(holdSeconds, seconds, 'seconds'),
  })),

  cancelOrder: claimOn(
    UNITS,
    ({ id, onlyIfHeld, restock }: Args.MutationCancelOrderArgs, context: BreakwaterContext) => {
      const [caller, ids] = [signedIn(context.caller()), [canonicalUuid(id)]];
      if (takesPayments(caller)) return { kind: 'cancel', ids, onlyIfHeld, restock };
      if (!restock) throw forbidden('restock: false needs a token whose roles include "payments".');
      return { kind: 'cancel', ids, ownerId: caller.id, onlyIfHeld: true };
    },
  ),
};
