import type { Client } from 'pg';

/** What differs between MikroORM 6, which is built on knex, and 7, which is built on Kysely and pg's pool. */
export interface OrmPool {
  readonly size: number;
  acquire(): Promise<Client>;
  release(connection: Client): void;
  /** Outside the pool, with the pool's settings, not yet connected. */
  newConnection(): Client;
  /** Connects one of those, with the password as it is now. */
  connect(connection: Client): Promise<void>;
  /** What MikroORM takes for an open transaction, and sends an entity manager's statements to. */
  transactionContext(connection: () => Client, inTransaction: boolean): unknown;
}
