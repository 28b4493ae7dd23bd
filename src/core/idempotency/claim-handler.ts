import type { Sql } from 'sql-template-tag';
import type { Lock } from './locks.js';

/**
 * Every kind of change that crowds make to one kind of counter. Their claims queue in the process, and one
 * transaction settles those of many counters.
 */
export interface ClaimHandler<Claim, State, Result> {
  name: string;
  /** A select list of `set_config(name, value, true)` calls that each group begins with, such as for the planner. */
  settings?: Sql;
  /** The rows that must be locked to accept the claim. It waits in the queue of the first in lock order. */
  locks(claim: Claim): Lock[];
  /**
   * Selects at most one row with all that `decide` needs. Unless `locked`, no lock has been taken and it must
   * take none. It must never wait for a row.
   */
  read(claims: Claim[], locked: boolean): Sql;
  /** `state` is that row as JSON, or null, and may cover more claims than these. It must have no effects. */
  decide(state: State, claims: Claim[]): Decision<Claim, Result>;
  /**
   * Whether a refusal stands only when it is made under the lock. Say so of one that time alone brings: a retry
   * could otherwise be told "closed" while its original, which was in time, is still committing.
   */
  needsLock?(refusal: Result): boolean;
}

export interface Decision<Claim, Result> {
  /** One for each claim, in order. An error is thrown by that claim's mutation alone. */
  results: (Result | Requeue<Claim> | Error)[];
  /**
   * The statements that make the accepted claims true. They run as parts of one statement, named `write_0`,
   * `write_1` and so on, so one sees of another only what that returns.
   */
  write(): Sql[];
}

/** In place of a result: the claim needs other locks than it named, and queues again in this form. */
export class Requeue<Claim> {
  constructor(readonly claim: Claim) {}
}

export type AnyClaimHandler = ClaimHandler<unknown, unknown, unknown>;
