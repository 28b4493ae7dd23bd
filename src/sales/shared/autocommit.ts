import type { Sql } from '../../adapters/public.js';
import type { Instance } from '../../server/public.js';

export type Store = Pick<Instance['breakwater'], 'read'>;

/**
 * Runs one statement outside any transaction, even one that writes. Postgres then commits it without waiting
 * for the instance, so an instance that is paused holds no lock.
 */
export const autocommit = <Row extends object>(store: Store, statement: Sql): Promise<Row[]> =>
  store.read((_em, query) => query<Row>(statement));
