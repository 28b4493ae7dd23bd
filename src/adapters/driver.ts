import type { Pool } from 'pg';
import { type Driver, type OrmInstance, poolDriver, SetupError } from '../core/index.js';
import { OrmDriver } from './mikro-orm/driver.js';

/** Give one of the two. It leads to the primary, and its connections, at least 2, are split between reads and writes. */
export interface DatabaseOptions {
  orm?: OrmInstance;
  /** From `createPool`. */
  pool?: Pool;
}

export function driverOf({ orm, pool }: DatabaseOptions): Driver {
  if (orm && pool) throw new SetupError('Give the option orm or the option pool, not both.');
  if (pool) return poolDriver(pool);
  if (orm) return new OrmDriver(orm);
  throw new SetupError('Give the option orm, a MikroORM instance, or the option pool, from createPool.');
}
