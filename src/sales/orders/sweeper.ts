import { sql } from '../../core/index.js';
import { saleJob } from '../shared/sale-job.js';
import { scoped, stockHandler } from './handler.js';

/** Puts the units of expired holds back on sale. Any number of instances may do so at once. */
export const sweepHolds = saleJob({
  everyMs: 1000,
  find: (store, limit) =>
    store.read((_em, query) =>
      query<{ id: string }>(sql`select /* background */ distinct sku_id as id from sku_order
        where status = 'HELD' and expires_at <= statement_timestamp() limit ${limit}`),
    ),
  step: async (store, { id }) =>
    (await store.settle(stockHandler, scoped({ kind: 'sweep', skuId: id }))).outcome === 'OK',
});
