import { AsyncLocalStorage } from 'node:async_hooks';
import { EventEmitter } from 'node:events';
import { GraphQLError } from 'graphql';
import type { PoolClient, QueryConfig, QueryResult } from 'pg';
import type { LentConnection, Loan } from '../postgres/driver.js';
import { isLockTimeout, isTransient } from '../postgres/faults.js';
import { Borrower } from './borrower.js';
import { type QueryArguments, queryWith } from './call-forms.js';
import { ConnectionMutex } from './connection-mutex.js';

const TOO_LATE =
  'This statement came after its loader or @idempotent resolver had ended. Await every query, and start ' +
  'background work outside the resolver.';

const loans = new AsyncLocalStorage<PoolLoan>();

/** The innermost loan in this async context, whichever pool it is from. */
export const currentLoan = (): PoolLoan | undefined => loans.getStore();

/** One work's connection, as the host's code finds it in the pool. */
export class PoolLoan implements Loan {
  readonly #outer = currentLoan();
  readonly #mutex = new ConnectionMutex();
  readonly #borrowers = new Set<Borrower>();
  /** For `pool.query`. */
  readonly #loose: Borrower;
  #hasEnded = false;
  /** The last error that was caused by an outage of Postgres, and not by the statement. */
  #outage: unknown;

  constructor(
    private readonly pool: object,
    private readonly connection: LentConnection,
  ) {
    this.#loose = this.#newBorrower();
  }

  /** This loan or an enclosing one, whichever is from the given pool. */
  from(pool: object): PoolLoan | undefined {
    return this.pool === pool ? this : this.#outer?.from(pool);
  }

  async during<T>(work: () => T | Promise<T>): Promise<T> {
    let result: T;
    try {
      // Awaited inside, because Drizzle's and Prisma's queries are sent only when they are awaited.
      result = await loans.run(this, async () => await work());
    } catch (error) {
      await this.#end().catch(() => undefined);
      // Drizzle and Prisma wrap Postgres's errors, and the engine must recognise a deadlock or a timeout.
      throw error instanceof GraphQLError ? error : (this.#outage ?? error);
    }
    if (await this.#end())
      throw new Error(
        'A loader or resolver ended while a transaction of its own was open. Await its commit.',
      );
    return result;
  }

  query(config: QueryConfig, borrower = this.#loose): Promise<QueryResult> {
    if (this.#hasEnded) return Promise.reject(new Error(TOO_LATE));
    return borrower.query(config).catch((error: unknown) => {
      if (isTransient(error) || isLockTimeout(error)) this.#outage = error;
      throw error;
    });
  }

  connect(): Promise<PoolClient> {
    if (this.#hasEnded) return Promise.reject(new Error(TOO_LATE));
    const borrower = this.#newBorrower();
    let isReleased = false;
    const release = (): void => {
      isReleased = true;
      // If the rollback fails, so does the work's next statement.
      const forget = (): boolean => this.#borrowers.delete(borrower);
      borrower.finish().then(forget, forget);
    };
    const send = (config: QueryConfig): Promise<QueryResult> =>
      isReleased ? Promise.reject(new Error('This client has been released.')) : this.query(config, borrower);
    const client = Object.create(this.connection.client) as PoolClient;
    // The client gets its own listeners. Otherwise each one that the host adds would stay on the pooled connection.
    EventEmitter.call(client);
    return Promise.resolve(
      Object.assign(client, {
        query: (...given: QueryArguments) => queryWith(send, given),
        release,
        end: () => Promise.resolve(release()),
      }),
    );
  }

  #newBorrower(): Borrower {
    const borrower = new Borrower(this.connection, this.#mutex);
    this.#borrowers.add(borrower);
    return borrower;
  }

  /** Says whether a transaction was left open. */
  async #end(): Promise<boolean> {
    this.#hasEnded = true;
    return (await Promise.all([...this.#borrowers].map((borrower) => borrower.finish()))).includes(true);
  }
}
