import type { Session, StatementCount } from '../postgres/database.js';
import type { Tenant } from '../postgres/tenant.js';
import type { Span } from '../support/telemetry.js';
import type { AnyClaimHandler } from './claim-handler.js';
import type { IsRefusal } from './command.js';
import type { Turn } from './queueing.js';

/** One call of an `@idempotent` mutation. Its user and key are as `recordKey` gives them. */
export interface Attempt {
  userId: string;
  key: string;
  fingerprint: string;
  retainHours: number;
  /** The caller gave no key. `key` is random, only to tell calls apart in a queue, and nothing is stored. */
  isKeyless?: boolean;
  /** An argument is a secret. Whoever had the fingerprint could test guesses of it, so that stays out of Redis. */
  hasSecret?: boolean;
}

/** What is stored for a used key: the fingerprint of the call's arguments, and its result. */
export interface Receipt {
  fingerprint: string;
  result: unknown;
}

export type Settlement =
  | { kind: 'made'; result: unknown }
  | { kind: 'refused'; result: unknown }
  | { kind: 'found'; receipt: Receipt };

/** What a duplicate of this attempt is told. */
export const asRetry = ({ fingerprint }: Attempt, settlement: Settlement): Settlement =>
  settlement.kind === 'made'
    ? { kind: 'found', receipt: { fingerprint, result: settlement.result } }
    : settlement;

/** Under this name a mutation's `extensions` may have an `isRefusal` of its own, in place of the option. */
export const IS_REFUSAL_EXTENSION = 'breakwaterIsRefusal';

/** Likewise for the option `transactionContext`. */
export const TRANSACTION_CONTEXT_EXTENSION = 'breakwaterTransactionContext';

/** The same object for all calls of one mutation. */
export interface MutationField {
  name: string;
  isRefusal: IsRefusal;
  /**
   * Set if the host gave no `isRefusal`. A result that looks like a refusal may then be its word for success,
   * so one that has written is replaced by this error.
   */
  errorIfWritten?(result: unknown): Error;
}

/** An attempt on its way to Postgres. */
export interface Write {
  attempt: Attempt;
  field: MutationField;
  tenant: Tenant;
  counted: StatementCount;
  span: Span | undefined;
  /** Called when it begins to wait in a queue. */
  onWait: (() => void) | undefined;
}

export type Effect = (session: Session) => Promise<unknown>;

/** Makes an effect together with its key's receipt, or neither. */
export interface RecordStore {
  settle(write: Write, effect: Effect, turn?: Turn): Promise<Settlement>;
  /** Gives a handler an `isRefusal` of its own, which also holds for the claims of background work. */
  judgeClaims?(handler: AnyClaimHandler, isRefusal: IsRefusal): void;
  /** A hint that the claim's counter has nothing to give, or no room in its queue. */
  willLikelyRefuse?(write: Write, handler: AnyClaimHandler, claim: unknown): boolean;
  settleInGroup(write: Write, handler: AnyClaimHandler, claim: unknown): Promise<Settlement>;
}

/** Logged when a user's keys are forgotten. The outcomes that Redis holds for them depend on it. */
export const keysTag = (userId: string): string => `idempotency_record.user_id:${userId}`;

/** A key belongs to one user. Quoted, so that no text in either can pass for another pair. */
export const identityOf = ({ userId, key }: Attempt): string => JSON.stringify([userId, key]);

/** A tenant's record has tenant, user and key in `userId`, and an empty `key`, which no caller can send. */
export const recordKey = (
  { partition }: Tenant,
  userId: string,
  key: string,
): Pick<Attempt, 'userId' | 'key'> =>
  partition === null ? { userId, key } : { userId: JSON.stringify([partition, userId, key]), key: '' };
