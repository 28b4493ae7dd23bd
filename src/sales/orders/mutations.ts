// The claims on units.
import { type BreakwaterContext, canonicalUuid, forbidden } from '../../adapters/public.js';
import { signedIn } from '../../server/public.js';
import { holdSeconds } from '../catalog/input.js';
import type * as Args from '../generated/types.js';
import type { Item } from '../inventory/claims.js';
import { claimOn } from '../inventory/handler.js';
import { UNITS } from '../inventory/kinds.js';
import { checkedCode, takingCodes } from '../shared/code.js';
import { checked, count, positive } from '../shared/input.js';
import { claimantOf } from '../shared/person.js';
import { checkedAnswers } from '../shared/questions.js';
import { takesPayments } from './access.js';
import { cartItems, cartOrderIds, paymentReference } from './input.js';

/** `path` comes before the names of its fields in a message. */
const itemOf = (
  { skuId, quantity, answers, code, expectedPriceCents }: Args.OrderItemInput,
  path = '',
): Item => ({
  saleId: canonicalUuid(skuId),
  quantity: checked(positive, quantity, `${path}quantity`),
  answers: checkedAnswers(answers, `${path}answers`),
  codeDigest: checkedCode(code, `${path}code`),
  expectedPriceCents:
    typeof expectedPriceCents === 'number'
      ? checked(count, expectedPriceCents, `${path}expectedPriceCents`)
      : undefined,
});

export const claimMutations = {
  placeOrder: takingCodes(
    claimOn(UNITS, (args: Args.MutationPlaceOrderArgs, { caller }: BreakwaterContext) => ({
      kind: 'take',
      ...claimantOf(caller(), args.for),
      ...itemOf(args),
    })),
  ),

  placeOrders: takingCodes(
    claimOn(UNITS, ({ items }: Args.MutationPlaceOrdersArgs, { caller }: BreakwaterContext) => {
      checked(cartItems, items, 'items');
      return {
        kind: 'cart',
        items: items.map((item, index) => itemOf(item, `items[${index}].`)),
        ...claimantOf(caller()),
      };
    }),
  ),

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
