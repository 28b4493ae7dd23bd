// The claims on lines.
import { type BreakwaterContext, canonicalUuid } from '../../adapters/public.js';
import { ifVisible, signedIn } from '../../server/public.js';
import type { MutationJoinWaitlistArgs } from '../generated/types.js';
import type { Claim, Join, Leave } from '../inventory/claims.js';
import { claimOn, type ClaimResolver, kindIfSeen } from '../inventory/handler.js';
import { PLACES, UNITS } from '../inventory/kinds.js';
import { checkedCode, takingCodes } from '../shared/code.js';
import { claimantOf } from '../shared/person.js';
import { checkedAnswers } from '../shared/questions.js';
import { loadIfNamed } from '../shared/results.js';
import type { LineLoaders } from './reading.js';

type Context = BreakwaterContext<LineLoaders>;

const onPlaces = claimOn(PLACES, (claim: Claim) => claim);
const onUnits = claimOn(UNITS, (claim: Claim) => claim);

/** A line is settled with the other claims on its counter, so the resolver first finds out which kind of sale it has. */
const onLine = <Args>(
  toClaim: (args: Args, context: Context) => Join | Promise<Leave>,
): ClaimResolver<Args, Context> => ({
  extensions: onPlaces.extensions,
  async resolve(parent, args, context) {
    const claim = await toClaim(args, context);
    const kind =
      kindIfSeen(claim.saleId ?? '') ??
      ((await loadIfNamed(context.loaders.activity, claim.saleId)) ? PLACES : UNITS);
    return (kind === PLACES ? onPlaces : onUnits).resolve(parent, claim, context);
  },
});

export const claimMutations = {
  joinWaitlist: takingCodes(
    onLine(({ id, answers, code }: MutationJoinWaitlistArgs, { caller }) => ({
      kind: 'join',
      saleId: canonicalUuid(id),
      quantity: 1,
      answers: checkedAnswers(answers),
      codeDigest: checkedCode(code),
      ...claimantOf(caller()),
    })),
  ),

  // A claim is made even for an entry that is gone, because its key may have a result to replay.
  leaveWaitlist: onLine(async ({ id }: { id: string }, { caller, loaders }) => {
    const entry = ifVisible(await loaders.waitlistEntry.load(id), caller());
    return {
      kind: 'leave',
      saleId: entry?.saleId ?? null,
      entryId: entry?.id ?? null,
      callerId: signedIn(caller()).id,
    };
  }),
};
