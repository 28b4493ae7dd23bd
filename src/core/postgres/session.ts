import type { Client, QueryConfig, QueryResult } from 'pg';
import type { Sql } from 'sql-template-tag';
import type { Driver, LentConnection, Loan, Query } from './driver.js';
import type { Tenant } from './tenant.js';
import { type Inspector, tablesRead } from './tables-read.js';
import type { EntityManager } from './orm.js';

export const BEGIN = 'begin isolation level read committed';

const WRITING_COMMANDS = ['INSERT', 'UPDATE', 'DELETE', 'MERGE'];

const changedRows = ({ command, rowCount }: QueryResult): boolean =>
  WRITING_COMMANDS.includes(command) && rowCount !== 0;

/** One connection, for as long as the work that it was given to runs. */
export interface Session {
  /** Undefined without an ORM. */
  readonly em: EntityManager;
  /** On the same connection as `em`. */
  readonly query: Query;
  /** How many statements the work has sent, apart from BEGIN and the like. Undefined in the test kit. */
  readonly statementsSent?: number;
  /** Flushes `em`, and runs `work` with an empty identity map, which holds no row as it was before a write. */
  readAfresh?<T>(work: (session: Session) => Promise<T>): Promise<T>;
}

export interface Transaction extends Session {
  /** Postgres has reported changed rows for some statement. It reports none for a `select` that changes rows. */
  readonly hasReportedRows: boolean;
  /** Whether the entity manager holds changes that `flush` would write. */
  readonly hasUnflushed: boolean;
  flush(): Promise<void>;
  /** Runs a host's code so that its statements on a pool from `createPool` are in this transaction. */
  lend<T>(work: () => Promise<T>): Promise<T>;
  /** Makes the transaction end in a rollback, while its work still returns a result. */
  discard(): void;
}

/** Work asks for its connection whenever it sends statements, which is how they are counted. */
export type Borrow = (statements?: number) => Client;

export type Prepare = (em: EntityManager, partition: string | null) => unknown;

export interface SessionOptions {
  /** Set for work that runs for a host's request. The host's `prepare` runs before such work. */
  tenant?: Tenant;
  inspector?: Inspector;
}

/** Every statement of a host's work goes through here, whether from `em`, from `query` or from its pool. */
export class LentSession implements Transaction, LentConnection {
  statementsSent = 0;
  hasReportedRows = false;
  isDiscarded = false;
  isInTransaction: boolean;
  #em: EntityManager | undefined;
  #loan: Loan | undefined;
  #isPreparing = false;
  #last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly driver: Driver,
    private readonly connection: Borrow,
    private readonly isWrite: boolean,
    private readonly options: SessionOptions,
  ) {
    this.isInTransaction = isWrite;
  }

  get em(): EntityManager {
    const { orm } = this.driver;
    if (this.#em || !orm) return this.#em!;
    const client = this.#watchedClient();
    return (this.#em = orm.entityManager(() => client, this.isWrite, this.options.tenant?.em));
  }

  readonly query: Query = async <Row extends object>({ text, values }: Sql) =>
    (await (this.#loan?.query({ text, values }) ?? this.#send(text, (client) => client.query(text, values))))
      .rows as Row[];

  lend<T>(work: () => Promise<T>): Promise<T> {
    this.#loan = this.driver.lend?.(this);
    return this.#loan ? this.#loan.during(work).finally(() => (this.#loan = undefined)) : work();
  }

  get client(): Client {
    return this.connection(0);
  }

  get hasTransaction(): boolean {
    return this.isInTransaction || this.#isPreparing;
  }

  send(config: QueryConfig): Promise<QueryResult> {
    return this.#send(config.text ?? '', (client) => client.query(config));
  }

  async control(text: string, transaction?: 'begins' | 'ends'): Promise<QueryResult> {
    // A COMMIT that fails has ended the transaction too.
    if (transaction === 'ends') this.isInTransaction = false;
    const result = await this.#send(undefined, (client) => client.query(text));
    if (transaction === 'begins') this.isInTransaction = true;
    return result;
  }

  get hasUnflushed(): boolean {
    return this.#em !== undefined && this.driver.orm!.hasUnflushed(this.#em);
  }

  async flush(): Promise<void> {
    if (this.#em) await this.driver.orm!.flush(this.#em);
  }

  async readAfresh<T>(work: (session: Session) => Promise<T>): Promise<T> {
    const { orm } = this.driver;
    if (!orm) return work(this);
    await this.flush();
    const client = this.#watchedClient();
    return work({ em: orm.entityManager(() => client, this.isWrite, this.em), query: this.query });
  }

  discard(): void {
    this.isDiscarded = true;
  }

  /** Runs the host's `prepare`. Its first statement begins a transaction, so one that only sets filters costs no trip. */
  async prepare(prepare: Prepare | undefined): Promise<void> {
    const { tenant } = this.options;
    if (!prepare || !tenant) return;
    this.#isPreparing = true;
    await this.lend(async () => await prepare(this.em, tenant.partition));
    // The hook may not have awaited what it sent, and the work must not start without that.
    await this.#last;
    this.#isPreparing = this.hasReportedRows = false;
  }

  /** The connection as an ORM's driver uses it: by `query` alone, with a callback or a promise. */
  #watchedClient(): Client {
    const query = (...args: [string | { text: string }, ...unknown[]]): unknown => {
      const callback =
        typeof args.at(-1) === 'function' ? (args.pop() as (...all: unknown[]) => void) : undefined;
      const text = typeof args[0] === 'string' ? args[0] : args[0].text;
      const sent = this.#send(text, (client) => client.query(...(args as [string])));
      return callback ? void sent.then((result) => callback(null, result), callback) : sent;
    };
    return Object.assign(Object.create(this.connection(0)) as Client, { query });
  }

  /**
   * Sends statements one at a time, so that none runs while another is inspected. One without `text` is not
   * inspected.
   */
  #send(text: string | undefined, run: (client: Client) => Promise<QueryResult>): Promise<QueryResult> {
    if (text !== undefined) this.statementsSent++;
    const send = async (): Promise<QueryResult> => {
      if (this.#isPreparing && !this.isInTransaction) {
        this.isInTransaction = true;
        await this.connection().query(BEGIN);
      }
      const report =
        this.#isPreparing || text === undefined ? undefined : this.options.inspector?.inspect(text);
      const result = await (report ? this.#inspected(run, report) : run(this.connection()));
      // A text with several statements gives a list of results.
      this.hasReportedRows ||= Array.isArray(result) ? result.some(changedRows) : changedRows(result);
      return result;
    };
    const sent = this.#last.then(send, send);
    this.#last = sent;
    return sent;
  }

  /** The statement runs in a transaction, because its locks show which tables it read and would be gone otherwise. */
  async #inspected(
    run: (client: Client) => Promise<QueryResult>,
    report: NonNullable<ReturnType<Inspector['inspect']>>,
  ): Promise<QueryResult> {
    const ownTransaction = !this.isInTransaction;
    if (ownTransaction) await this.connection(0).query(`${BEGIN} /* background */`);
    try {
      const result = await run(this.connection());
      report(await tablesRead(this.connection(0), this.options.inspector!.declared));
      return result;
    } finally {
      // After an error, Postgres takes this for a rollback.
      if (ownTransaction) await this.connection(0).query('commit /* background */');
    }
  }
}
