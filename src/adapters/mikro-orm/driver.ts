import type { EntityManager, MikroORM } from '@mikro-orm/postgresql';
import type { Client } from 'pg';
import { SetupError } from '../../core/errors.js';
import { KnexPool } from './knex-pool.js';
import { KyselyPool } from './kysely-pool.js';
import type { OrmPool } from './orm-pool.js';

// MikroORM has no way to say "use this connection", and without one a hung connection could not be cut,
// nor one to an old primary refused. All that the library knows of its insides is behind this file.

export { destroyConnection, hasEnded } from './orm-pool.js';

/** Hears of every error that Postgres sends, also of one that a resolver catches, until told to stop. */
export function onServerError({ connection }: Client, listener: (error: unknown) => void): () => void {
  connection.on('errorMessage', listener);
  return () => connection.off('errorMessage', listener);
}

/** The connections of a host's MikroORM instance, of version 6 or 7. */
export class Driver {
  /** How often a new connection has reached a server other than the one that the log was being read from. */
  moves = 0;
  readonly #pool: OrmPool;

  constructor(private readonly orm: MikroORM) {
    const connection: object = orm.em.getConnection('write');
    if ('getKnex' in connection) this.#pool = new KnexPool(orm);
    else if ('getNativeClient' in connection && 'mapOptions' in connection) this.#pool = new KyselyPool(orm);
    else throw new SetupError('The option orm must come from @mikro-orm/postgresql 6, or 7.2 or later.');
  }

  get poolSize(): number {
    return this.#pool.size;
  }

  acquire(): Promise<Client> {
    return this.#pool.acquire();
  }

  release(connection: Client): void {
    this.#pool.release(connection);
  }

  /** A connection outside the pool, with the pool's settings, not yet connected. */
  newConnection(): Client {
    // Its errors also reject the query that meets them. Unheard, they would end the process.
    return this.#pool.newConnection().on('error', () => undefined);
  }

  /** A password that is given as a function is asked for anew. */
  connect(connection: Client): Promise<void> {
    return this.#pool.connect(connection);
  }

  /**
   * An entity manager with an empty identity map, whose statements all go to `connection()`. It has the
   * filters and filter parameters of `from`.
   */
  entityManager(
    connection: () => Client,
    inTransaction: boolean,
    from: EntityManager = this.orm.em,
  ): EntityManager {
    const em = from.fork({ disableContextResolution: true });
    // MikroORM 7 applies it when it begins a transaction, and ours it never begins: a role would be ignored.
    if ((em as { getSessionContext?(): unknown }).getSessionContext?.()) {
      throw new SetupError(
        "Breakwater cannot apply an entity manager's session context. Call set_config(…, true) in the option prepare.",
      );
    }
    em.setTransactionContext(this.#pool.transactionContext(connection, inTransaction));
    return em;
  }
}
