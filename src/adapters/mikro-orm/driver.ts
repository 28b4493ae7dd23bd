import type { MikroORM } from '@mikro-orm/postgresql';
import type { Client } from 'pg';
import { type Driver, type Orm, SetupError } from '../../core/index.js';
import { KnexPool } from './knex-pool.js';
import { KyselyPool } from './kysely-pool.js';
import { adapt } from './orm.js';
import type { OrmPool } from './orm-pool.js';

// MikroORM has no way to say "use this connection", and without one a hung connection could not be cut,
// nor one to an old primary refused. All that the library knows of its insides is behind this file.

const ASKS_FOR_TLS = /[?&](sslmode=(require|verify-|no-verify)|ssl=(true|1))/i;

/** The connections of a host's MikroORM instance, of version 6 or 7. */
export class OrmDriver implements Driver {
  moves = 0;
  readonly orm: Orm;
  readonly #pool: OrmPool;

  constructor(private readonly instance: MikroORM) {
    if (!instance?.em)
      throw new SetupError('The option orm must be a MikroORM instance. Was MikroORM.init awaited?');
    const connection: object = instance.em.getConnection('write');
    if ('getKnex' in connection) this.#pool = new KnexPool(instance);
    else if ('getNativeClient' in connection && 'mapOptions' in connection)
      this.#pool = new KyselyPool(instance);
    else throw new SetupError('The option orm must come from @mikro-orm/postgresql 6, or 7.2 or later.');
    this.orm = adapt(instance, this.#pool);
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

  newConnection(): Client {
    // Its errors also reject the query that meets them. Unheard, they would end the process.
    return this.#pool.newConnection().on('error', () => undefined);
  }

  connect(connection: Client): Promise<void> {
    return this.#pool.connect(connection);
  }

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
