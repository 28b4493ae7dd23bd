// The two jobs that make claims. Any number of instances may run them at once.
import { type Sql, sql } from '../../adapters/public.js';
import type { Claim } from './claims.js';
import { AWAITS_DRAW } from './draw.js';
import { handlerOf, withHints } from './handler.js';
import { IS_DUE, PLACES, type SaleKind, UNITS } from './kinds.js';
import { saleJob, type Store } from './sale-job.js';
import { inPhase } from './window.js';

const makesProgress = async (store: Store, kind: SaleKind, claim: Claim): Promise<boolean> =>
  (await store.settle(handlerOf(kind), withHints(claim))).outcome === 'OK';

export const sweepHolds = saleJob({
  everyMs: 1000,
  sales: sql`distinct sku_id as id from sku_order where ${IS_DUE}`,
  step: (store, { id }) => makesProgress(store, UNITS, { kind: 'sweep', saleId: id }),
});

const IS_SERVED = sql`waiting > 0 and ${inPhase('CURRENT')} and not paused
  and not exists(select from waitlist where sale_id = sale.id and ${AWAITS_DRAW})`;

const hasDueHold = (skuId: Sql): Sql => sql`${skuId} in (select sku_id from sku_order where ${IS_DUE})`;

/** The lines that share a capacity are served together, under their product's id. */
export const serveLines = saleJob<{ id: string; holds: boolean; saleIds: string[] }>({
  everyMs: 250,
  sales: sql`id, false as holds, json_build_array(id) as "saleIds"
    from activity_seats join activity as sale on id = activity_id where ${IS_SERVED} and remaining > 0
    union all
    select coalesce(shared_id, id), true, json_agg(id) from sku_stock join sku as sale on id = sku_id
    left join (select id as shared_id, capacity from product where capacity is not null) as shared on shared_id = product_id
    where ${IS_SERVED} and (stock > 0 or ${hasDueHold(sql`id`)}) and (capacity is null or (
      select sum(held::bigint + sold + written_off) < capacity or bool_or(${hasDueHold(sql`sibling.id`)})
      from sku as sibling join sku_stock on sku_id = sibling.id where sibling.product_id = shared_id))
    group by 1`,
  step: (store, { holds, saleIds }) =>
    makesProgress(store, holds ? UNITS : PLACES, { kind: 'serve', saleIds }),
});
