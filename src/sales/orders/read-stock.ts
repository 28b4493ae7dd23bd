import { raw, type Sql, sql } from '../../core/index.js';
import { activeOrderSql } from '../catalog/stock.js';
import { distinct } from '../shared/counters.js';
import { saleStateSql } from '../shared/sale.js';
import { ownedInScope, standingRows } from '../shared/standing.js';
import { isLineClaim } from '../waitlists/claims.js';
import { type Asker, readLines } from '../waitlists/statements.js';
import { isMove, type Item, orderIdsOf, skuIdsOf, type StockClaim } from './claims.js';

/** Orders for these SKUs wait while their counters are locked, so a transaction stays short. */
const HOLDS_PER_TRANSACTION = 2000;
/** Those are picked from this many, some of each SKU. */
const HOLDS_LOOKED_AT = 20_000;
/** More than any SKU has, so that a sweep always counts as short of stock. */
const EVERY_UNIT = 2 ** 31;

const COUNTER = { table: 'sku_stock', by: 'sku_id', free: 'stock' };
const ACTIVE = { table: 'sku_order', sale: 'sku_id', condition: activeOrderSql };
const IN_PRODUCT = { table: 'sku', scope: 'product_id', units: sql`quantity` };
/** A user's orders are always counted under a limit up to this. It bounds how many there are. */
const LOW_LIMIT = raw('100');

/** The units that a claim may take from stock. */
function wantsOf(claim: StockClaim): (Item & { userId?: string })[] {
  if (claim.kind === 'order') return [claim];
  if (claim.kind === 'cart') return claim.items.map((item) => ({ ...item, userId: claim.userId }));
  if ('revive' in claim && claim.revive)
    return (claim.found ?? []).map((order) => ({ ...order, quantity: EVERY_UNIT }));
  if (claim.kind !== 'sweep' && claim.kind !== 'serve') return [];
  return skuIdsOf(claim).map((skuId) => ({ skuId, quantity: EVERY_UNIT }));
}

/**
 * The statement that gives a `StockState`. Orders are found by one probe for each claim: with `= any(...)` or a
 * join, statistics from before the rush say that there are none, and the plan may then walk through them all.
 */
export function readStock(claims: StockClaim[], locked: boolean): Sql {
  const wants = claims.flatMap(wantsOf);
  const askers = wants
    .map(({ skuId, userId }) => ({ saleId: skuId, userId }))
    .filter((asker): asker is Asker => !!asker.userId);
  const skuIds = distinct(claims.flatMap(skuIdsOf));
  // A join is judged as if it took a unit, and a sweep takes none.
  const mostTaken = claims
    .flatMap((claim) => (claim.kind === 'sweep' ? [] : wantsOf(claim)))
    .reduce((sum, { quantity }) => sum + quantity, claims.length);
  const named = claims.filter(isMove).flatMap(orderIdsOf);
  const lines = readLines(claims.filter(isLineClaim), askers, COUNTER);
  return sql`${lines.with} select
    (select json_agg(asked) from (
      select id, ${saleStateSql},
        coalesce(stock, 0) as stock, coalesce(held, 0) as held, coalesce(sold, 0) as sold,
        per_user_limit as "perUserLimit", price_cents as "priceCents", currency, hold_seconds as "holdSeconds",
        (select json_build_object('id', id, 'limit', per_user_limit) from product
          where id = product_id and per_user_limit is not null) as scope
      from unnest(${skuIds}::uuid[]) as claim (wanted),
      lateral (select * from sku where id = wanted limit 1) sku
      left join lateral (select * from sku_stock where sku_id = wanted limit 1) counter on true
    ) asked) as skus,
    (select json_agg(json_build_array(sale_id, user_id, units)) from ${lines.askers},
      lateral (select sum(quantity) as units from ${standingRows(ACTIVE, sql`claim.sale_id`, sql`claim.user_id`)} own) own
      where units > 0 and sale_id <> all(${beyondReach(skuIds, mostTaken)})
    ) as ordered,
    (select json_agg(found) from unnest(${named}::uuid[]) as claim (id),
      lateral (select id, sku_id as "skuId", user_id as "userId", status, quantity, ${activeOrderSql} as "isActive"
        from sku_order where id = claim.id limit 1) found
    ) as named,
    (${dueHolds(wants, locked)}) as due
    ${claims.some(({ scopeIds }) => scopeIds) ? sql`, ${ownedInScope(lines.askers, ACTIVE, IN_PRODUCT)} as "inScope"` : raw('')}
    ${lines.columns}`;
}

/**
 * The SKUs whose limit nobody could pass, even with all units that are held or sold and all that this group takes.
 * That is how a shop says "no limit", and one buyer's orders may then be any number.
 */
function beyondReach(skuIds: string[], wanted: number): Sql {
  return sql`array(select wanted from unnest(${skuIds}::uuid[]) as claim (wanted)
    where (select per_user_limit - ${wanted}::bigint >= (select held::bigint + sold from sku_stock where sku_id = wanted)
      from sku where id = wanted and per_user_limit > ${LOW_LIMIT}))`;
}

function dueHolds(wants: Item[], locked: boolean): Sql {
  const wanted = new Map<string, number>();
  for (const { skuId, quantity } of wants) if (skuId) wanted.set(skuId, (wanted.get(skuId) ?? 0) + quantity);
  // Only the holds of counters that this transaction has, and none that someone else is changing by hand.
  const ifHad = raw(locked ? 'for update skip locked' : '');
  // `is true` keeps the plan off the indexes by SKU, which hold all its orders. Few holds are ever due.
  return sql`with short as materialized (
      select array(
        select id from unnest(${[...wanted.keys()]}::uuid[], ${[...wanted.values()]}::bigint[]) as claim (id, units)
        where coalesce((select stock - waiting < units from sku_stock where sku_id = id ${ifHad}),
          not exists(select from sku_stock where sku_id = id))
      ) as ids
    ), picked as (
      select id from (
        select id, sku_id from sku_order
        where (select cardinality(ids) > 0 from short)
          and status = 'HELD' and expires_at <= statement_timestamp()
          and (sku_id in (select unnest(ids) from short)) is true
        order by expires_at limit ${raw(String(HOLDS_LOOKED_AT))}
      ) due
      order by row_number() over (partition by sku_id) limit ${raw(String(HOLDS_PER_TRANSACTION))}
    )
    select json_agg(json_build_array(sku_id, id, quantity)) from picked,
    lateral (select sku_id, quantity, status, expires_at from sku_order where id = picked.id limit 1 ${ifHad}) hold
    where status = 'HELD' and expires_at <= statement_timestamp()`;
}
