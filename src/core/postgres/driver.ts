import type { Client, QueryConfig, QueryResult } from 'pg';
import type { Sql } from 'sql-template-tag';
import { beginWith } from '../internals/pg-pooler.js';
import type { Orm } from './orm.js';
import { routeOf } from './settings.js';

/** Runs a statement of the `sql` tag, and gives its rows. */
export type Query = <Row extends object>(statement: Sql) => Promise<Row[]>;

/** A work's connection, as a driver gets it to lend on. */
export interface LentConnection {
  /** The underlying connection. Statements must go through `send` or `control` instead. */
  readonly client: Client;
  /** Whether the next statement will be inside a transaction. */
  readonly hasTransaction: boolean;
  /** Sends one of the host's statements, whose tables are inspected and whose writes are noticed. */
  send(config: QueryConfig): Promise<QueryResult>;
  /** Sends a statement that reads no table. `transaction` says that it begins or ends a real one. */
  control(text: string, transaction?: 'begins' | 'ends'): Promise<QueryResult>;
}

export interface Loan {
  /** Runs `work` so that the host's own database client uses the connection. Call it once. */
  during<T>(work: () => T | Promise<T>): Promise<T>;
  /** Sends one of the engine's statements, once no transaction of the host's own is open on the connection. */
  query(config: QueryConfig): Promise<QueryResult>;
}

/** The host's connections to Postgres. The engine holds them itself, so that it can cut one that hangs. */
export interface Driver {
  readonly poolSize: number;
  readonly orm?: Orm;
  /** How often a new connection has reached a server other than the one that the log was being read from. */
  moves: number;
  acquire(): Promise<Client>;
  release(connection: Client): void;
  /** A connection outside the pool, with the pool's settings, not yet connected. It has a listener for errors. */
  newConnection(): Client;
  /** Connects what `newConnection` gave. A password that is given as a function is asked for anew. */
  connect(connection: Client): Promise<void>;
  /** For a host whose code finds its connection in the pool, and not in `em`. */
  lend?(connection: LentConnection): Loan;
  /** Throws if the host has configured something that such a connection does not honour. */
  check?(connection: { pooler: boolean; encrypted: boolean }): void;
}

/** For the checks at a start. The gate lends no connection until there is a log to check it against. */
export const queryOutsideGate =
  (driver: Driver): Query =>
  async <Row extends object>({ text, values }: Sql) => {
    const connection = await driver.acquire();
    let stop: (() => void) | undefined;
    try {
      const route = await routeOf(connection);
      if (route !== 'direct') stop = beginWith(connection, { text: `select ${route.applying}`, check() {} });
      return (await connection.query(text, values)).rows as Row[];
    } finally {
      stop?.();
      driver.release(connection);
    }
  };
