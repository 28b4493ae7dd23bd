/** What a sale asks of those who want it: a code, a role or another product, and answers to its questions. */
import type { Json } from '../../support/index.js';
import { claimsOn, isStanding, named, productOf, type State, unitsIn, waitingFor } from './state.js';
import type { Caller } from './verdict.js';

export const NO_REQUIREMENTS = { code: false, role: null, productId: null };

export const foldCode = (code: string) => code.trim().toLowerCase();

/** Worked out from those who hold the code, so no rule has to remember to give a use back. */
export function usesTaken(state: State, sale: Json, code: string): number {
  const hasIt = (holder: Json) => holder.code === code;
  const claims = claimsOn(state, sale).filter(isStanding);
  return unitsIn(claims.filter(hasIt)) + waitingFor(state, sale).filter(hasIt).length;
}

export const usesLeft = (state: State, sale: Json, code: string) =>
  (sale.codes[code] ?? 0) - usesTaken(state, sale, code);

/** The code whose uses a claim takes. A sale that requires none takes none. */
export const codeFor = ({ requires }: Json, code?: string) =>
  requires.code && code ? foldCode(code) : undefined;

/** The first requirement that the caller does not meet. */
export function unmetRequirement(state: State, sale: Json, caller: Caller, code: Json, units: number) {
  const { role, productId } = sale.requires;
  const isTicket = ({ userId, status, saleId }: Json) =>
    userId === caller.userId && status === 'CONFIRMED' && named(state.sales, saleId).group === productId;
  if (role && !caller.roles.includes(role)) return 'a role';
  if (productId && !state.claims.some(isTicket)) return 'a product';
  if (!sale.requires.code) return undefined;
  if (!(code in sale.codes)) return 'a code';
  return usesLeft(state, sale, code) < units ? "a code's uses" : undefined;
}

export const questionsOf = (state: State, sale: Json): Json[] =>
  (productOf(state, sale) ?? sale).questions ?? [];

export function areWrong(answers: Json[], questions: Json[]): boolean {
  const fits = ({ key, value }: Json) =>
    questions.some((asked) => asked.key === key && (!asked.choices.length || asked.choices.includes(value)));
  const isMissing = ({ key, required }: Json) => required && !answers.some((answer) => answer.key === key);
  return !answers.every(fits) || questions.some(isMissing);
}

/** The questions or answers whose keys are not among those that are asked. */
export const notAmong = (things: Json[], questions: Json[]) =>
  things.filter(({ key }) => !questions.some((asked) => asked.key === key));
