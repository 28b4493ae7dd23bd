import type { QueryConfig, QueryResult } from 'pg';
import type { LentConnection } from '../postgres/driver.js';
import { beginOn, type HostTransaction } from './host-transaction.js';
import { splitAtControl, type Statement } from './statements.js';
import type { ConnectionMutex } from './connection-mutex.js';

const answer = (command: string): QueryResult => ({ command, rowCount: null, oid: 0, rows: [], fields: [] });

/** What the host takes for a connection of its own. From its BEGIN until its COMMIT, it holds the mutex. */
export class Borrower {
  #transaction: HostTransaction | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly connection: LentConnection,
    private readonly mutex: ConnectionMutex,
  ) {}

  query(config: QueryConfig): Promise<QueryResult> {
    const statements = splitAtControl(config.text ?? '');
    return this.#afterLast(() =>
      this.#exclusively(async () => {
        if (!statements) return this.#send(config);
        const results: QueryResult[] = [];
        for (const statement of statements) {
          const { kind, text } = statement;
          results.push(kind ? answer(await this.#control(statement)) : await this.#send({ ...config, text }));
        }
        // pg's types do not say so, but it too gives a list for several statements.
        return results.length === 1 ? results[0]! : (results as unknown as QueryResult);
      }),
    );
  }

  /** Waits for the host's statements, and rolls back a transaction that is still open. Returns whether one was. */
  finish(): Promise<boolean> {
    return this.#afterLast(async () => {
      if (!this.#transaction) return false;
      await this.#exclusively(() => this.#end('rollback'));
      return true;
    });
  }

  #afterLast<T>(work: () => Promise<T>): Promise<T> {
    return (this.#last = this.#last.then(work, work));
  }

  async #exclusively<T>(work: () => Promise<T>): Promise<T> {
    if (this.#transaction) this.mutex.setIdle(false);
    else await this.mutex.take();
    try {
      return await work();
    } finally {
      if (this.#transaction) this.mutex.setIdle(true);
      else this.mutex.pass();
    }
  }

  #send(config: QueryConfig): Promise<QueryResult> {
    return (this.#transaction ?? this.connection).send(config);
  }

  /** As in Postgres, a second BEGIN does nothing, and nor does a COMMIT without one. */
  async #control(statement: Statement): Promise<string> {
    switch (statement.kind) {
      case 'begin':
        this.#transaction ??= await beginOn(this.connection, statement);
        return 'BEGIN';
      case 'modes':
        await this.#transaction?.setModes(statement);
        return 'SET';
      case 'commit':
      case 'rollback':
        return this.#end(statement.kind);
      default:
        throw new Error(`"${statement.words}" cannot be used on a connection that Breakwater has lent.`);
    }
  }

  async #end(how: 'commit' | 'rollback'): Promise<string> {
    const transaction = this.#transaction;
    this.#transaction = undefined;
    return (await transaction?.end(how)) ?? how.toUpperCase();
  }
}
