import type { Client } from 'pg';
import type { Sql } from 'sql-template-tag';
import type { Orm } from './orm.js';

/** Runs a statement of the `sql` tag, and gives its rows. */
export type Query = <Row extends object>(statement: Sql) => Promise<Row[]>;

/** The host's connections to Postgres. The engine holds them itself, so that it can cut one that hangs. */
export interface Driver {
  readonly poolSize: number;
  readonly orm?: Orm;
  /** How often a new connection has reached a server other than the one that the log was being read from. */
  moves: number;
  acquire(): Promise<Client>;
  release(connection: Client): void;
  /** A connection outside the pool, with the pool's settings, not yet connected. Its errors are heard. */
  newConnection(): Client;
  /** Connects one of those. A password that is given as a function is asked for anew. */
  connect(connection: Client): Promise<void>;
  /** Throws if the host has configured something that does not work through a pooler. */
  checkForPooler?(): void;
}

/** For the checks at a start. The gate lends no connection until there is a log to check it against. */
export const queryOutsideGate =
  (driver: Driver): Query =>
  async <Row extends object>({ text, values }: Sql) => {
    const connection = await driver.acquire();
    try {
      return (await connection.query(text, values)).rows as Row[];
    } finally {
      driver.release(connection);
    }
  };
