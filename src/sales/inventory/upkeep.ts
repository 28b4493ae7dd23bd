// The two jobs that make claims. Any number of instances may run them at once.
import { join, type Sql, sql } from '../../adapters/public.js';
import type { Job } from '../../server/public.js';
import type { Upkeep } from './claims.js';
import { AWAITS_DRAW } from './draw.js';
import { handlerOf, withHints } from './handler.js';
import { IS_DUE, PLACES, KINDS, type SaleKind, UNITS } from './kinds.js';
import { saleJob } from './sale-job.js';
import { inPhase } from './window.js';

/** `sales` selects the `id` of each sale that has work, and `holds`, which tells its kind. */
const upkeep = (kind: Upkeep['kind'], everyMs: number, sales: Sql): Job =>
  saleJob<{ id: string; holds: boolean }>({
    everyMs,
    sales,
    async step(store, { id, holds }) {
      const result = await store.settle(handlerOf(holds ? UNITS : PLACES), withHints({ kind, saleId: id }));
      return result.outcome === 'OK';
    },
  });

export const sweepHolds = upkeep(
  'sweep',
  1000,
  sql`distinct sku_id as id, true as holds from sku_order where ${IS_DUE}`,
);

const linesWithUnits = ({ holds, sales, counters, saleId, counts }: SaleKind): Sql => sql`
  select id, ${holds}::boolean as holds from ${counters} join ${sales} on id = ${saleId}
  where waiting > 0 and ${inPhase('CURRENT')} and not paused
    and (${counts.free} > 0 or ${holds ? sql`id in (select sku_id from sku_order where ${IS_DUE})` : sql`false`})`;

export const serveLines = upkeep(
  'serve',
  250,
  sql`* from (${join(KINDS.map(linesWithUnits), ' union all ')}) as lines
    where not exists(select from waitlist where sale_id = id and ${AWAITS_DRAW})`,
);
