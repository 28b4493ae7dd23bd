import { join, raw, type Sql, sql } from '../../adapters/public.js';
import { type Claim, type Item, saleIdsOf } from './claims.js';
import { IS_DUE, type SaleKind } from './kinds.js';
import { claimantsTable, ownedInParent, ownedRows, rowsById } from './probes.js';
import { readLines, readNext } from './read-lines.js';
import { readCodes, readPurchases } from './read-requirements.js';
import { HAS_SALE_OPENED, PHASE } from './window.js';

/** A transaction ends this many holds at most, because orders for their SKUs wait meanwhile. */
const HOLDS_PER_TRANSACTION = raw('2000');
/** The holds to end are picked from this many, some of each SKU. */
const HOLDS_LOOKED_AT = raw('20000');
/** More than any SKU has, so that a claim which wants this always counts as short of stock. */
const EVERY_UNIT = 2 ** 31;
/** Under a limit up to this, a user's orders are always counted: the limit bounds how many there are. */
const LOW_LIMIT = raw('100');

const SKU_TERMS = sql`position, per_user_limit as "perUserLimit", price_cents as "priceCents", currency,
  hold_seconds as "holdSeconds", coalesce(written_off, 0) as "writtenOff", coalesce(served, 0) as served,
  case when is_claimed then (select questions from product where id = product_id) end as questions`;
const ACTIVITY_TERMS = sql`0 as "writtenOff", 0 as served, questions`;

type Want = Item & { userId?: string; codeId?: string | null };

/** The units that a claim may take, and for whom. */
function wantsOf(claim: Claim): Want[] {
  if ('quantity' in claim) return [claim];
  if (claim.kind === 'cart') return claim.items.map((item) => ({ ...item, userId: claim.userId }));
  if (claim.kind === 'sweep' || claim.kind === 'serve')
    return saleIdsOf(claim).map((saleId) => ({ saleId, quantity: EVERY_UNIT }));
  const revived = 'revive' in claim && claim.revive ? claim.found : undefined;
  return revived?.map((order) => ({ ...order, quantity: EVERY_UNIT })) ?? [];
}

/** The one statement that gives a group's `State`. All of it is judged at one instant, that of the statement. */
export function read(kind: SaleKind, claims: Claim[], locked: boolean): Sql {
  const saleIds = [...new Set(claims.flatMap(saleIdsOf))];
  const wants = claims.flatMap(wantsOf);
  const parentIds = [...new Set(claims.flatMap((claim) => claim.parentIds ?? []))];
  const sharing = kind.holds && parentIds.length > 0 ? skusWithCapacity(parentIds) : undefined;
  const next = readNext(kind, claims);
  const asked = claimantsTable(wants.filter(({ userId }) => userId));
  const claimants = next
    ? sql`(select * from ${asked} union all select "saleId", "userId" from next) as claim`
    : asked;
  const holding = sql`id, ${kind.saleId} as "saleId", user_id as "userId", status, ${kind.quantity} as quantity,
    ${kind.isActive} as "isActive", code_id as "codeId"`;
  const named = claims.flatMap((claim) => ('ids' in claim ? claim.ids : []));

  const columns = [
    sql`(extract(epoch from clock_timestamp()::timestamptz(3)) * 1000)::float8 as "nowMs"`,
    sql`${readSales(kind, saleIds, sharing)} as sales`,
    sql`${rowsById(kind.holdings, holding, named)} as named`,
  ];
  const own = ownedRows(kind, sql`claim.sale_id`, sql`claim.user_id`);
  if (kind.holds) {
    const taken = claims.flatMap((claim) => (claim.kind === 'sweep' ? [] : wantsOf(claim)));
    columns.push(
      sql`(select json_agg(json_build_array(sale_id, user_id, units))
        from ${claimants}, lateral (select sum(quantity) as units from ${own} own) own
        where units > 0 and sale_id <> all(${withoutRealLimit(saleIds, taken)})) as owned`,
      sql`(${dueHolds(wants, locked, sharing)}) as due`,
    );
  } else {
    columns.push(sql`(select json_agg(json_build_array(sale_id, user_id, 1, id))
      from ${claimants}, lateral (select id from ${own} own limit 1) own) as owned`);
  }
  if (parentIds.length > 0) columns.push(sql`${ownedInParent(claimants, kind, kind)} as "ownedInParent"`);
  if (wants.some(({ codeDigest, codeId }) => codeDigest ?? codeId))
    columns.push(sql`${readCodes(wants)} as codes`);
  if (claims.some(({ readsPurchases }) => readsPurchases))
    columns.push(sql`${readPurchases(kind, asked)} as purchases`);
  columns.push(...readLines(kind, claims, sharing));
  if (!next) return sql`select ${join(columns)}`;
  return sql`with next as materialized (${next})
    select ${join(columns)}, (select json_agg(next order by rank) from next) as next`;
}

/** Selects the `id` of each SKU of those of these products that have a capacity. */
const skusWithCapacity = (productIds: string[]): Sql => sql`
  select sibling.id from unnest(${productIds}::uuid[]) as parent (wanted_parent), lateral (
    select id from sku where product_id = wanted_parent and (select capacity is not null from product where id = wanted_parent)
    order by position
  ) as sibling`;

/** A sale that was inserted by hand without its counter has no units. */
function readSales(kind: SaleKind, ids: string[], sharing?: Sql): Sql {
  const { holds, sales, counters, saleId, parents, parentId, parentRules, counts } = kind;
  const siblings = sharing
    ? sql`union all select id, false from (${sharing}) sibling where id <> all(${ids}::uuid[])`
    : raw('');
  return sql`(select json_agg(found) from (
    select id, ${PHASE} as phase, paused, ${HAS_SALE_OPENED} as "hasOpened", called_off_at is not null as "isCalledOff",
      requires_code as "requiresCode", requires_role as "requiresRole", requires_product_id as "requiresProductId",
      coalesce(${counts.free}, 0) as free, coalesce(${counts.held}, 0) as held, coalesce(${counts.sold}, 0) as sold,
      coalesce(waiting, 0) as waiting, coalesce(passed, 0) as passed, ${holds ? SKU_TERMS : ACTIVITY_TERMS},
      (select json_build_object('id', id, ${parentRules.fields}) from ${parents}
        where ${parentId} is not null and id = ${parentId} and ${parentRules.isAnySet}) as parent
    from (select unnest(${ids}::uuid[]), true ${siblings}) as claim (wanted, is_claimed),
    lateral (select * from ${sales} where id = wanted limit 1) sale
    left join lateral (select * from ${counters} where ${saleId} = wanted limit 1) counter on true
  ) found)`;
}

/**
 * The SKUs whose limit nobody could pass, even with all units that are held or sold and all that this group takes.
 * That is how a shop says "no limit". One buyer may then have any number of orders, so they are not counted.
 */
function withoutRealLimit(skuIds: string[], taken: Want[]): Sql {
  const units = taken.reduce((sum, { quantity }) => sum + quantity, 0);
  return sql`array(select wanted from unnest(${skuIds}::uuid[]) as claim (wanted)
    where (select per_user_limit - ${units}::bigint >= (select held::bigint + sold from sku_stock where sku_id = wanted)
      from sku where id = wanted and per_user_limit > ${LOW_LIMIT}))`;
}

/**
 * The holds that have run out, of the SKUs that have less on offer than is wanted. A due hold may also keep a code's use
 * or a shared capacity's room, so those cases always count as short.
 */
function dueHolds(wants: Want[], locked: boolean, sharing?: Sql): Sql {
  const wanted = new Map<string, number>();
  for (const { saleId, quantity, codeDigest } of wants)
    if (saleId) wanted.set(saleId, (wanted.get(saleId) ?? 0) + (codeDigest ? EVERY_UNIT : quantity));
  const siblings = sharing
    ? sql`union all select id, ${EVERY_UNIT}::bigint from (${sharing}) sibling
        where (id in (select sku_id from sku_order where ${IS_DUE})) is true`
    : raw('');
  // This leaves out the counters that another transaction has, and the orders that someone is changing by hand.
  const ifFree = raw(locked ? 'for update skip locked' : '');
  // `is true` keeps the plan off the indexes by SKU, which hold all of a SKU's orders. Few holds are ever due.
  return sql`with short as materialized (
      select array(
        select id from (
          select * from unnest(${[...wanted.keys()]}::uuid[], ${[...wanted.values()]}::bigint[]) ${siblings}
        ) as claim (id, units)
        where coalesce((select stock - waiting < units from sku_stock where sku_id = id ${ifFree}),
          not exists(select from sku_stock where sku_id = id))
      ) as ids
    ), picked as (
      select id from (
        select id, sku_id from sku_order
        where (select cardinality(ids) > 0 from short) and ${IS_DUE} and (sku_id in (select unnest(ids) from short)) is true
        order by expires_at limit ${HOLDS_LOOKED_AT}
      ) due
      order by row_number() over (partition by sku_id) limit ${HOLDS_PER_TRANSACTION}
    )
    select json_agg(json_build_array(sku_id, id, quantity, code_id)) from picked,
    lateral (select sku_id, quantity, code_id, status, expires_at from sku_order where id = picked.id limit 1 ${ifFree}) hold
    where ${IS_DUE}`;
}
