// Why a click did not go through. The reasons are in the past tense, so they stay true when the sale moves on.
import type { Click } from '../shared/clicks.js';
import type { Target } from './fields.js';
import type { Outcome, SaleStatus } from './generated.js';

export interface Payload {
  outcome: Outcome;
  refusedIndex?: number | null;
}

export interface Refusal {
  text: string;
  /** The refusal is of interest for as long as this sale has this status. */
  cause?: { saleId: string; status: SaleStatus };
}

const CAUSES: Partial<Record<Outcome, SaleStatus>> = {
  NOT_OPEN: 'UPCOMING',
  PAUSED: 'PAUSED',
  CLOSED: 'CLOSED',
  SOLD_OUT: 'SOLD_OUT',
};

/** The server does not say which condition failed, so that codes cannot be found by trying. */
function ineligibility({ name, requires: { code, role, productId } }: Target): string {
  const of = name ? ` for ${name}` : '';
  const unmet = `you did not meet the conditions${of}`;
  if (!code) return `${unmet}.`;
  return role || productId
    ? `${unmet}, or the code was wrong or used up.`
    : `the code${of} was wrong or used up.`;
}

function reasonFor(outcome: Outcome, target: Target): string | undefined {
  const { name } = target;
  const it = name ?? 'it';
  const reasons: Partial<Record<Outcome, string>> = {
    NOT_OPEN: `${it} had not opened yet.`,
    PAUSED: `${it} was paused.`,
    CLOSED: `${it} had closed.`,
    SOLD_OUT: name ? `${name} had too few left.` : 'the last place had just gone.',
    LIMIT_REACHED: `${it} would have taken you past the limit for one person.`,
    NO_WAITLIST: 'the waitlist was taking no more entries.',
    NOT_ELIGIBLE: ineligibility(target),
    PRICE_CHANGED: `the price of ${it} had changed. Please check the new total.`,
  };
  return reasons[outcome];
}

/** The page checks answers before it sends them, so the server objects only if the questions are no longer the same. */
export const inVisitorsWords = (error: string): string =>
  /^(items\[\d+\]\.)?answers\b/.test(error)
    ? 'The questions have changed. Please check your answers.'
    : error;

/** Undefined also for an outcome such as ALREADY_REGISTERED, which only says that the page was behind. */
export function refusalOf(click: Click<{ targets: Target[] }, Payload>): Refusal | undefined {
  if (click.kind !== 'refused') return undefined;
  if (!click.payload) return { text: `That did not go through. ${inVisitorsWords(click.error)}` };
  const { outcome, refusedIndex } = click.payload;
  const target = click.request.note.targets[refusedIndex ?? 0];
  const [reason, status] = [target && reasonFor(outcome, target), CAUSES[outcome]];
  if (!target || !reason) return undefined;
  return { text: `That did not go through: ${reason}`, cause: status && { saleId: target.id, status } };
}
