import type { Pool } from 'pg';
import { type Driver, type OrmInstance, poolDriver, SetupError } from '../core/index.js';
import { KnexDriver } from './mikro-orm/knex-driver.js';
import { KyselyDriver } from './mikro-orm/kysely-driver.js';

/** Give one of the two. It leads to the primary, and its connections, at least 2, are split between reads and writes. */
export interface DatabaseOptions {
  orm?: OrmInstance;
  /** From `createPool`. */
  pool?: Pool;
}

export function driverOf({ orm, pool }: DatabaseOptions): Driver {
  if (orm && pool) throw new SetupError('Give the option orm or the option pool, not both.');
  if (pool) return poolDriver(pool);
  if (!orm)
    throw new SetupError('Give the option orm, a MikroORM instance, or the option pool, from createPool.');
  if (!orm.em) throw new SetupError('The option orm must be a MikroORM instance. Was MikroORM.init awaited?');
  const connection: object = orm.em.getConnection('write');
  if ('getKnex' in connection) return new KnexDriver(orm);
  if ('getNativeClient' in connection && 'mapOptions' in connection) return new KyselyDriver(orm);
  throw new SetupError('The option orm must come from @mikro-orm/postgresql 6, or 7.2 or later.');
}
