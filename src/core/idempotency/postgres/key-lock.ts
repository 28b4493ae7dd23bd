// A resolver may call a service, which no rollback undoes. So two requests with one key must not both be in it.
import sql, { type Sql } from 'sql-template-tag';
import { unavailable } from '../../errors.js';
import { asRetry, type Attempt, identityOf, type Settlement } from '../record-store.js';

/**
 * An expression: whether this transaction now holds the key. It does not wait, or the duplicates of one slow
 * request could take every connection.
 */
export const takeKey = (attempt: Attempt): Sql =>
  sql`pg_try_advisory_xact_lock(hashtextextended(${identityOf(attempt)}, 0))`;

/** Another transaction holds the key, so the resolver was not run. */
export class KeyTaken extends Error {}

export const stillRunning = (): Error =>
  unavailable('Another request with this idempotency key is still running. Try again shortly.');

/** Lets one request for each key go to Postgres at a time. Its duplicates in this process wait for its result. */
export class Originals {
  /** Each gives what a duplicate is to be told, or undefined if it left the key unused. */
  readonly #running = new Map<string, Promise<Settlement | undefined>>();

  async settle(
    attempt: Attempt,
    settle: () => Promise<Settlement>,
    isLate: () => boolean,
  ): Promise<Settlement> {
    const identity = identityOf(attempt);
    for (let original; (original = this.#running.get(identity));) {
      const found = await original;
      if (found) return found;
      if (isLate()) throw stillRunning();
    }
    const settling = settle().finally(() => this.#running.delete(identity));
    const asFound = (settlement: Settlement): Settlement | undefined =>
      settlement.kind === 'refused' ? undefined : asRetry(attempt, settlement);
    this.#running.set(
      identity,
      settling.then(asFound, () => undefined),
    );
    return settling;
  }
}
