import { Requeue } from '../../adapters/public.js';
import type { Outcome } from '../generated/types.js';
import type { Claimant } from '../shared/person.js';
import { NOT_FOUND, type Result } from '../shared/results.js';
import { matchAnswers } from './answers.js';
import {
  type Cancel,
  type Claim,
  type Confirm,
  type Extend,
  type Item,
  saleIdsOf,
  type Swap,
} from './claims.js';
import type { SaleKind } from './kinds.js';
import { Ledger, type Want } from './ledger.js';
import { Lines } from './lines.js';
import { adminRefusal, hasPriceChanged, windowRefusal } from './rules.js';
import type { Holding, Sale, State } from './state.js';

/** Why a holding that is not held does not move. */
const REFUSALS = {
  EXPIRED: 'EXPIRED',
  CONFIRMED: 'ALREADY_CONFIRMED',
  CANCELLED: 'ALREADY_CANCELLED',
} as const;

type CartResult = Result & { orderIds?: string[]; refusedIndex?: number };

type Verdict = Result | Requeue<Claim> | Error;

/**
 * Whether a claim's hints were right for this sale. Even a payment must lock the parent. Otherwise a hold could be paid
 * in its last moment, while an order for another SKU of the product counted it as expired.
 */
const isPreparedFor = ({ parentIds, readsPurchases }: Claim, sale?: Sale): boolean =>
  (!sale?.parent || !!parentIds?.includes(sale.parent.id)) && (!sale?.requiresProductId || !!readsPurchases);

/** Judges a group's claims one after another. Its ledger and its lines keep what the accepted claims have changed. */
export class Judge {
  readonly ledger;
  readonly lines;
  readonly #named;

  constructor(
    private readonly kind: SaleKind,
    state: State,
  ) {
    this.ledger = new Ledger(kind, state);
    this.lines = new Lines(this.ledger, state);
    this.#named = new Map(state.named?.map((holding) => [holding.id, holding]));
  }

  judge(claim: Claim): Verdict {
    const { ledger, lines } = this;
    if (!saleIdsOf(claim).every((id) => isPreparedFor(claim, ledger.sales.get(id))))
      return new Requeue(claim);
    if ('ids' in claim) return this.#move(claim);
    if (claim.kind === 'cart') return this.#takeAll(claim.items, claim);
    if (claim.kind === 'take') return this.#takeOne(claim);
    if (claim.kind === 'serve') return this.#serve(claim.saleIds);
    const sale = ledger.sales.get(claim.saleId!);
    if (!sale) return NOT_FOUND;
    if (claim.kind === 'join') return lines.join(claim, sale);
    if (claim.kind === 'leave') return lines.leave(claim, sale);
    return ledger.expireDue(sale) ? { outcome: 'OK' } : NOT_FOUND;
  }

  /** The outcome is OK if it changed anything. */
  #serve(saleIds: string[]): Result {
    const sales = saleIds.flatMap((id) => this.ledger.sales.get(id) ?? []);
    if (sales.length === 0) return NOT_FOUND;
    const swept = this.ledger.expireDue(sales[0]!);
    return this.lines.serve(sales) || swept ? { outcome: 'OK' } : NOT_FOUND;
  }

  /** The units that an item stands for, or why they cannot be had. The outcomes are tried in their documented order. */
  #judgeItem(item: Item, claimant: Claimant, earlier: Want[], answersPath?: string): Want | Outcome | Error {
    const { ledger } = this;
    const { userId, isByAdmin } = claimant;
    const sale = ledger.sales.get(item.saleId!);
    if (!sale) return 'NOT_FOUND';
    const answers = matchAnswers(sale.questions, item.answers, answersPath);
    if (answers instanceof Error) return answers;
    if (ledger.registrationOf(sale, userId)) return 'ALREADY_REGISTERED';
    const refusal = isByAdmin ? adminRefusal(sale, this.lines.of(sale)) : windowRefusal(sale);
    if (refusal) return refusal;
    const want = isByAdmin
      ? { sale, userId, quantity: item.quantity, answers }
      : ledger.ifEligible(sale, claimant, item, answers);
    if (!want) return 'NOT_ELIGIBLE';
    return (
      this.#supplyRefusal(want, earlier) ??
      (hasPriceChanged(sale, item.expectedPriceCents) ? 'PRICE_CHANGED' : want)
    );
  }

  #supplyRefusal(want: Want, earlier: Want[]): Outcome | null {
    if (this.ledger.passesLimit(want, earlier)) return 'LIMIT_REACHED';
    return this.ledger.isShort(want, earlier) ? 'SOLD_OUT' : null;
  }

  #takeOne(claim: Item & Claimant, earlier: Want[] = []): Result | Error {
    const { ledger, kind } = this;
    const want = this.#judgeItem(claim, claim, earlier);
    if (want instanceof Error) return want;
    if (typeof want !== 'string') return kind.result('OK', want.sale.id, ledger.take(want, claim));
    const sale = ledger.sales.get(claim.saleId!);
    return sale ? kind.result(want, sale.id, ledger.registrationOf(sale, claim.userId)) : NOT_FOUND;
  }

  #takeAll(items: Item[], person: Claimant): CartResult | Error {
    const wants: Want[] = [];
    for (const [refusedIndex, item] of items.entries()) {
      const want = this.#judgeItem(item, person, wants, `items[${refusedIndex}].answers`);
      if (want instanceof Error) return want;
      if (typeof want === 'string') return { outcome: want, refusedIndex };
      wants.push(want);
    }
    const seconds = Math.min(...wants.map(({ sale }) => sale.holdSeconds!));
    return { outcome: 'OK', orderIds: wants.map((want) => this.ledger.take(want, person, seconds)) };
  }

  #move(claim: Swap | Confirm | Cancel | Extend): Verdict {
    const holdings = claim.ids.map((id) => {
      const holding = this.#named.get(id!);
      return holding && (claim.ownerId ?? holding.userId) === holding.userId ? holding : null;
    });
    const found = holdings.filter((holding) => holding !== null);
    const isLocked = ({ id, saleId, userId }: Holding): boolean | undefined =>
      claim.found?.some((known) => known.id === id && known.saleId === saleId && known.userId === userId);
    if (!found.every(isLocked)) return new Requeue({ ...claim, found });
    if (claim.kind === 'confirm cart') return this.#confirm(holdings, claim);

    const [holding] = found;
    if (!holding) return NOT_FOUND;
    const answer = (outcome: Outcome): Result => this.kind.result(outcome, holding.saleId, holding.id);
    const status = this.ledger.statusOf(holding);
    if (claim.kind === 'swap')
      return status === 'CANCELLED' ? answer(REFUSALS[status]) : this.#swap(holding, claim);
    if (claim.kind === 'extend') {
      if (status !== 'HELD') return answer(REFUSALS[status]);
      if (this.ledger.sales.get(holding.saleId)!.isCalledOff) return answer('CLOSED');
      this.ledger.extend(holding, claim.seconds);
    } else if (claim.kind === 'cancel') {
      if (status === 'CANCELLED' || (status !== 'HELD' && claim.onlyIfHeld)) return answer(REFUSALS[status]);
      // A group writes each row once, so a refund beside its own payment would leave out the payment's event.
      if (this.ledger.moved.get(holding.id)?.status === 'CONFIRMED') return new Requeue(claim);
      this.ledger.cancel(holding, claim.restock);
    } else return answer(this.#confirm(found, claim).outcome);
    return answer('OK');
  }

  #swap(holding: Holding, claim: Swap): Result | Error {
    const givenBack = {
      ...holding,
      sale: this.ledger.sales.get(holding.saleId)!,
      quantity: -holding.quantity,
    };
    const result = this.#takeOne(claim, [givenBack]);
    if (!(result instanceof Error) && result.outcome === 'OK') this.ledger.cancel(holding);
    return result;
  }

  #confirm(orders: (Holding | null)[], { revive, reference }: Confirm): CartResult {
    const { ledger } = this;
    const found = orders.filter((order) => order !== null);
    // All the cart's due holds end first, because the units of one may be what another needs.
    for (const order of revive ? found : [])
      if (order.status === 'HELD' && !order.isActive) ledger.expire(order);

    const revived: Want[] = [];
    for (const [refusedIndex, order] of orders.entries()) {
      if (!order) return { ...NOT_FOUND, refusedIndex };
      const [sale, status] = [ledger.sales.get(order.saleId)!, ledger.statusOf(order)];
      // The answer is the same before and after the calling off has got round to cancelling the order.
      if (sale.isCalledOff && status !== 'CONFIRMED') return { outcome: 'CLOSED', refusedIndex };
      if (status === 'HELD') continue;
      if (status !== 'EXPIRED' || !revive) return { outcome: REFUSALS[status], refusedIndex };
      const want = { ...order, sale };
      const outcome = ledger.isShortOfUses(want, revived)
        ? 'NOT_ELIGIBLE'
        : this.#supplyRefusal(want, revived);
      if (outcome) return { outcome, refusedIndex };
      revived.push(want);
    }
    for (const order of found) ledger.confirm(order, reference);
    return { outcome: 'OK', orderIds: found.map(({ id }) => id) };
  }
}
