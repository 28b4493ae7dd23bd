import { LRUCache } from 'lru-cache';
import { type ClaimHandler, inGroups, Requeue } from '../../adapters/public.js';
import type { Result } from '../shared/results.js';
import { type Claim, saleIdsOf } from './claims.js';
import { Judge } from './judge.js';
import { entryLock, KINDS, type SaleKind } from './kinds.js';
import type { Made } from './ledger.js';
import { newOrder, newRegistration } from './new-rows.js';
import { BY_INDEX_ORDER } from './probes.js';
import { read } from './read.js';
import type { State } from './state.js';
import { write } from './write.js';

/** What groups have seen of each sale. Its rules are only hints: a claim whose hints prove wrong is queued again. */
const seen = new LRUCache<string, { kind: SaleKind; parentId?: string; requiresProduct: boolean }>({
  max: 50_000,
});

export const kindIfSeen = (saleId: string): SaleKind | undefined => seen.get(saleId)?.kind;

/** Adds to a claim what its sales were last seen to need. So a sale with none of these rules pays for none. */
export function withHints(claim: Claim): Claim {
  const parentIds: string[] = [];
  let readsPurchases = false;
  for (const id of saleIdsOf(claim)) {
    const sale = seen.get(id);
    if (sale?.parentId && !parentIds.includes(sale.parentId)) parentIds.push(sale.parentId);
    readsPurchases ||= !!sale?.requiresProduct;
  }
  return parentIds.length > 0 || readsPurchases || claim.parentIds
    ? { ...claim, parentIds, readsPurchases }
    : claim;
}

/** `made` is what it made when it was last judged. That is what was committed, if its result is new and OK. */
type JudgedClaim = Claim & { made?: Made[] };

const handlerFor = (kind: SaleKind): ClaimHandler<Claim, State, Result> => ({
  name: kind.name,
  settings: BY_INDEX_ORDER,

  locks(claim) {
    if ('ids' in claim && !claim.found) return [];
    const locks = saleIdsOf(claim).map(kind.locks.counter);
    if (claim.parentIds) locks.push(...claim.parentIds.map(kind.locks.parent));
    if ('ids' in claim) locks.push(...claim.found!.map(({ id }) => kind.locks.holding(id)));
    if (claim.kind === 'leave' && claim.entryId) locks.push(entryLock(claim.entryId));
    return locks;
  },

  read: (claims, locked) => read(kind, claims, locked),

  decide(state, claims) {
    for (const { id, parent, requiresProductId } of state.sales ?? [])
      seen.set(id, { kind, parentId: parent?.id, requiresProduct: requiresProductId !== null });
    const judge = new Judge(kind, state);
    const { made } = judge.ledger;
    const results = claims.map((claim: JudgedClaim) => {
      const earlier = made.length;
      const verdict = judge.judge(claim);
      claim.made = made.length > earlier ? made.slice(earlier) : undefined;
      return verdict instanceof Requeue ? new Requeue(withHints(verdict.claim)) : verdict;
    });
    return { results, write: () => write(judge.ledger, judge.lines) };
  },

  // Time brings these two about without any lock, so a claim that was just in time may still be committing.
  needsLock: ({ outcome }) => outcome === 'CLOSED' || outcome === 'EXPIRED',
});

/** Each kind has a handler, and so transactions, of its own. A lock on one kind's tables does not stop the other. */
const handlers = new Map(KINDS.map((kind) => [kind, handlerFor(kind)]));

export const handlerOf = (kind: SaleKind): ClaimHandler<Claim, State, Result> => handlers.get(kind)!;

export interface ClaimResolver<Args, Context> {
  resolve: (parent: unknown, args: Args, context: Context) => Promise<Result>;
  extensions: object;
}

/** The resolver of a mutation that makes a claim. A result that is no replay comes with the rows that it inserted. */
export function claimOn<Args, Context>(
  kind: SaleKind,
  toClaim: (args: Args, context: Context) => Claim,
): ClaimResolver<Args, Context> {
  const { resolve, extensions } = inGroups(handlerOf(kind), (claim: Claim) => claim);
  return {
    extensions,
    resolve(parent, args, context) {
      const claim: JudgedClaim = withHints(toClaim(args, context));
      return resolve(parent, claim, context).then((result: Result & { replayed?: boolean }) => {
        const made = result.outcome === 'OK' && !result.replayed && claim.made;
        return made
          ? { ...result, made: kind.holds ? made.map(newOrder) : made.map(newRegistration) }
          : result;
      });
    },
  };
}
