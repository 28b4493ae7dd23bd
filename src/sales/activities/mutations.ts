// The claims on places.
import { type BreakwaterContext, canonicalUuid } from '../../adapters/public.js';
import { isAdmin, signedIn } from '../../server/public.js';
import type * as Args from '../generated/types.js';
import { claimOn } from '../inventory/handler.js';
import { PLACES } from '../inventory/kinds.js';
import { checkedCode, takingCodes } from '../shared/code.js';
import { claimantOf } from '../shared/person.js';
import { checkedAnswers } from '../shared/questions.js';

export const claimMutations = {
  register: takingCodes(
    claimOn(PLACES, (args: Args.MutationRegisterArgs, { caller }: BreakwaterContext) => ({
      kind: 'take',
      saleId: canonicalUuid(args.activityId),
      quantity: 1,
      answers: checkedAnswers(args.answers),
      codeDigest: checkedCode(args.code),
      ...claimantOf(caller(), args.for),
    })),
  ),

  swapRegistration: takingCodes(
    claimOn(PLACES, (args: Args.MutationSwapRegistrationArgs, { caller }: BreakwaterContext) => ({
      kind: 'swap',
      ids: [canonicalUuid(args.id)],
      ownerId: signedIn(caller()).id,
      saleId: canonicalUuid(args.toActivityId),
      quantity: 1,
      answers: checkedAnswers(args.answers),
      codeDigest: checkedCode(args.code),
      ...claimantOf(caller()),
    })),
  ),

  cancelRegistration: claimOn(PLACES, ({ id }: { id: string }, { caller }: BreakwaterContext) => ({
    kind: 'cancel',
    ids: [canonicalUuid(id)],
    ownerId: isAdmin(caller()) ? undefined : signedIn(caller()).id,
  })),
};
