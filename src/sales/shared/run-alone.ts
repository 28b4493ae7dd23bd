import type { BreakwaterHandle, Sql } from '../../core/index.js';

export type Store = Pick<BreakwaterHandle, 'read'>;

/**
 * Runs one statement outside any transaction, even one that writes. Postgres then commits it without waiting
 * for the instance, so an instance that is paused holds no lock.
 */
export const runAlone = <Row extends object>(store: Store, statement: Sql): Promise<Row[]> =>
  store.read((_em, query) => query<Row>(statement));
