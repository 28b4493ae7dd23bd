import { sql } from '../../core/index.js';
import { saleJob } from '../shared/sale-job.js';
import { awaitsDrawSql } from './draw.js';
import { HANDLERS, type SaleKind, scoped } from './handler.js';

const isOpen = sql`opens_at <= now() and (closes_at is null or closes_at > now()) and not paused`;

const linesWithWork = sql`
  select id, 'activity' as kind from activity_seats join activity on id = activity_id
    where waiting > 0 and remaining > 0 and ${isOpen}
  union all
  select id, 'sku' from sku_stock join sku on id = sku_id
    where waiting > 0 and ${isOpen}
      and (stock > 0 or id in (select sku_id from sku_order where status = 'HELD' and expires_at <= now()))`;

/** Gives what is free to those who wait. Any number of instances may do so at once. */
export const serveLines = saleJob({
  everyMs: 250,
  find: (store, limit) =>
    store.read((_em, query) =>
      query<{ id: string; kind: SaleKind }>(sql`select /* background */ * from (${linesWithWork}) as lines
        where not exists(select from waitlist where sale_id = id and ${awaitsDrawSql}) limit ${limit}`),
    ),
  step: async (store, { id, kind }) =>
    (await store.settle(HANDLERS[kind], scoped({ kind: 'serve', saleId: id }))).outcome === 'OK',
});
