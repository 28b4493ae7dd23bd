import { Requeue } from '../../adapters/public.js';
import type { Outcome } from '../generated/types.js';
import type { Person } from '../shared/person.js';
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
import { windowRefusal } from './rules.js';
import type { Holding, State } from './state.js';

/** Why a holding that is not held does not move. */
const REFUSALS = {
  EXPIRED: 'EXPIRED',
  CONFIRMED: 'ALREADY_CONFIRMED',
  CANCELLED: 'ALREADY_CANCELLED',
} as const;

type CartResult = Result & { orderIds?: string[]; refusedIndex?: number };

type Verdict = Result | Requeue<Claim> | Error;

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
    // Even a payment must lock the parent. Otherwise a hold could be paid in its last moment, while an order for
    // another SKU of the product counted it as expired.
    for (const id of saleIdsOf(claim)) {
      const parent = ledger.sales.get(id)?.parent;
      if (parent && !claim.parentIds?.includes(parent.id)) return new Requeue(claim);
    }
    if ('ids' in claim) return this.#move(claim);
    if (claim.kind === 'cart') return this.#takeAll(claim.items, claim);
    if (claim.kind === 'take') return this.#takeOne(claim);
    const sale = ledger.sales.get(claim.saleId!);
    if (!sale) return NOT_FOUND;
    if (claim.kind === 'join') return lines.join(claim, sale);
    if (claim.kind === 'leave') return lines.leave(claim, sale);
    const swept = ledger.expireDue(sale);
    return (claim.kind === 'serve' && lines.serve(sale)) || swept ? { outcome: 'OK' } : NOT_FOUND;
  }

  /** The units that an item stands for, or why they cannot be had. The outcomes are tried in their documented order. */
  #judgeItem(item: Item, { userId }: Person, earlier: Want[]): Want | Outcome | Error {
    const sale = this.ledger.sales.get(item.saleId!);
    if (!sale) return 'NOT_FOUND';
    const answers = matchAnswers(sale.questions, item.answers);
    if (answers instanceof Error) return answers;
    if (this.ledger.registrationOf(sale, userId)) return 'ALREADY_REGISTERED';
    const want = { sale, userId, quantity: item.quantity, answers };
    return windowRefusal(sale) ?? this.#supplyRefusal(want, earlier) ?? want;
  }

  #supplyRefusal(want: Want, earlier: Want[]): Outcome | null {
    if (this.ledger.passesLimit(want, earlier)) return 'LIMIT_REACHED';
    return this.ledger.isShort(want, earlier) ? 'SOLD_OUT' : null;
  }

  #takeOne(claim: Item & Person, earlier: Want[] = []): Result | Error {
    const { ledger, kind } = this;
    const want = this.#judgeItem(claim, claim, earlier);
    if (want instanceof Error) return want;
    if (typeof want !== 'string') return kind.result('OK', want.sale.id, ledger.take(want, claim));
    const sale = ledger.sales.get(claim.saleId!);
    return sale ? kind.result(want, sale.id, ledger.registrationOf(sale, claim.userId)) : NOT_FOUND;
  }

  #takeAll(items: Item[], person: Person): CartResult | Error {
    const wants: Want[] = [];
    for (const [refusedIndex, item] of items.entries()) {
      const want = this.#judgeItem(item, person, wants);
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
    if (status === 'CANCELLED') return answer(REFUSALS[status]);
    if (claim.kind === 'swap') return this.#swap(holding, claim);
    if (claim.kind === 'extend') {
      if (status !== 'HELD') return answer(REFUSALS[status]);
      this.ledger.extend(holding, claim.seconds);
    } else if (claim.kind === 'cancel') {
      if (status !== 'HELD' && claim.onlyIfHeld) return answer(REFUSALS[status]);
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
    for (const { id, saleId, status, isActive, quantity } of revive ? found : [])
      if (status === 'HELD' && !isActive) ledger.expire(ledger.sales.get(saleId)!, id, quantity);

    const revived: Want[] = [];
    for (const [refusedIndex, order] of orders.entries()) {
      if (!order) return { ...NOT_FOUND, refusedIndex };
      const status = ledger.statusOf(order);
      if (status === 'HELD') continue;
      const want = { ...order, sale: ledger.sales.get(order.saleId)! };
      const outcome = status === 'EXPIRED' && revive ? this.#supplyRefusal(want, revived) : REFUSALS[status];
      if (outcome) return { outcome, refusedIndex };
      revived.push(want);
    }
    for (const order of found) ledger.confirm(order, reference);
    return { outcome: 'OK', orderIds: found.map(({ id }) => id) };
  }
}
