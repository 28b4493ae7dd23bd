import type { MikroORM } from '@mikro-orm/postgresql';
import type { Client } from 'pg';
import { type Driver, type Orm, SetupError } from '../../core/index.js';
import { adapt } from './orm.js';

// MikroORM has no way to say "use this connection", and without one a hung connection could not be cut,
// nor one to an old primary refused. All that the library knows of its insides is behind this file.

const ASKS_FOR_TLS = /[?&](sslmode=(require|verify-|no-verify)|ssl=(true|1))/i;

/** The connections of a host's MikroORM. Version 6 is built on knex, and 7 on Kysely, so each has a subclass. */
export abstract class OrmDriver implements Driver {
  moves = 0;
  readonly orm: Orm;
  abstract readonly poolSize: number;

  constructor(protected readonly instance: MikroORM) {
    this.orm = adapt(instance, (connection, inTransaction) =>
      this.transactionContext(connection, inTransaction),
    );
  }

  abstract acquire(): Promise<Client>;
  abstract release(connection: Client): void;
  abstract newConnection(): Client;
  abstract connect(connection: Client): Promise<void>;
  /** What MikroORM takes for an open transaction, and sends an entity manager's statements to. */
  protected abstract transactionContext(connection: () => Client, inTransaction: boolean): unknown;

  check({ pooler, encrypted }: { pooler: boolean; encrypted: boolean }): void {
    const { config } = this.instance;
    if (pooler && config.get<'driverOptions', { searchPath?: unknown }>('driverOptions').searchPath) {
      throw new SetupError(
        'driverOptions.searchPath is set for a session, which a pooler gives to others. Take it out, and run: alter role … set search_path = …',
      );
    }
    if (!encrypted && ASKS_FOR_TLS.test(config.get('clientUrl') ?? '')) {
      throw new SetupError(
        "MikroORM's clientUrl asks for TLS, which MikroORM ignores, so the connection is in plain text. Use ...postgresOptions(url) in its place.",
      );
    }
  }
}
