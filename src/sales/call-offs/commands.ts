import type { EntityManager } from '@mikro-orm/postgresql';
import { canonicalUuid, type Query, type Sql, sql } from '../../adapters/public.js';
import { lockCounter } from '../inventory/counters.js';
import { KINDS, type SaleKind, UNITS } from '../inventory/kinds.js';
import { NOT_FOUND, type Result } from '../shared/results.js';

/** The column would round a time to the millisecond, perhaps into the future, where a list would not yet see it. */
const NOW = sql`date_trunc('milliseconds', statement_timestamp())`;

/** This only closes the sales, so it takes the same short time for any crowd. A job then cancels their people. */
export async function callOff(
  { id: typedId }: { id: string },
  _em: EntityManager,
  query: Query,
): Promise<Result<'activityId' | 'skuId' | 'productId'>> {
  const id = canonicalUuid(typedId);
  const [product] = await query<{ productId: string; isCalledOff: boolean }>(
    sql`select id as "productId", called_off_at is not null as "isCalledOff" from product where id = ${id} for update`,
  );
  if (product) {
    const { productId } = product;
    if (product.isCalledOff) return { outcome: 'CLOSED', productId };
    await query(sql`select from sku_stock where sku_id in (select id from sku where product_id = ${id})
      order by sku_id for update`);
    await query(sql`update product set called_off_at = ${NOW} where id = ${id}`);
    await close(query, UNITS, sql`product_id = ${id}`);
    return { outcome: 'OK', productId };
  }
  for (const kind of KINDS) {
    const counter = await lockCounter(query, kind, typedId);
    if (counter)
      return kind.result((await close(query, kind, sql`id = ${id}`)) ? 'OK' : 'CLOSED', counter.saleId);
  }
  return NOT_FOUND;
}

/** Call it under the counters' locks, so that no claim is accepted after it. It tells whether any sale was still on. */
async function close(query: Query, { sales }: SaleKind, which: Sql): Promise<boolean> {
  const closed = await query(sql`with closed as (
      update ${sales} set called_off_at = ${NOW} where ${which} and called_off_at is null returning id
    )
    insert into call_off (sale_id) select id from closed on conflict (sale_id) do update set created_at = default returning 1`);
  return closed.length > 0;
}
