import type { Json } from '../../support/index.js';
import type { State } from './state.js';

export interface Caller {
  userId: string;
  role: 'USER' | 'PAYMENTS' | 'ADMIN';
  /** All that the token has. */
  roles: string[];
  name: string | null;
  email: string | null;
  /** Names what this request makes. */
  newId(kind: string): string;
}

/** Changes the state, and gives the ids that the payload carries; or throws a `Refusal`. */
export type Rule = (state: State, args: Json, caller: Caller) => string[];

/** Outcomes or error codes. Those that the schema does not rank are thrown together, and any of them is right. */
export class Refusal extends Error {
  index?: number;

  /** A reason's value is true, or its cause in words, or the thing that its payload must carry. */
  constructor(readonly reasons: Record<string, Json>) {
    super(Object.keys(reasons).join(' or '));
  }
}

export function refuseIf(reasons: Record<string, Json>): void {
  const applying = Object.entries(reasons).filter(([, applies]) => applies);
  if (applying.length > 0) throw new Refusal(Object.fromEntries(applying));
}

/** For all or none: the caller drops the state of a refused request. */
export const eachOf = <T>(items: T[], work: (item: T, index: number) => Json): Json[] =>
  items.map((item, index) => {
    try {
      return work(item, index);
    } catch (error) {
      throw Object.assign(error, { index });
    }
  });

/** Bad input in a later part of a request may be found before an earlier part is refused. */
export function orBadInput<T>(isBad: boolean, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (isBad && error instanceof Refusal) error.reasons.BAD_USER_INPUT ||= true;
    throw error;
  }
}
