import { defineLock, type ClaimHandler, type Sql, sql } from '../../core/index.js';
import { productLock, stockLock } from '../catalog/stock.js';
import { distinct } from '../shared/counters.js';
import { isClosed } from '../shared/sale.js';
import { noteScopes, rescoped, scoping } from '../shared/scopes.js';
import { BY_INDEX_ORDER } from '../shared/standing.js';
import { entryLock } from '../waitlists/lock.js';
import { lineChanges, setLineCounts, writeLines } from '../waitlists/statements.js';
import { skuIdsOf, type StockClaim } from './claims.js';
import type { Inventory, StockState } from './inventory.js';
import { readStock } from './read-stock.js';
import { type StockResult, StockTally } from './tally.js';

const orderLock = defineLock({ table: 'sku_order', by: 'id', key: 'uuid', rank: 1 });

export const scoped = scoping(skuIdsOf);

/** Orders, payments, cancellations, the ends of holds, and the lines for SKUs. */
export const stockHandler: ClaimHandler<StockClaim, StockState, StockResult> = {
  name: 'stock',
  settings: BY_INDEX_ORDER,

  locks(claim) {
    const locks = distinct(skuIdsOf(claim)).map(stockLock);
    if (claim.scopeIds) locks.push(...claim.scopeIds.map(productLock));
    if (claim.kind === 'leave') locks.push(entryLock(claim.id!));
    if ('found' in claim) locks.push(...claim.found!.map(({ id }) => orderLock(id)));
    return locks;
  },

  read: readStock,

  decide(state, claims) {
    noteScopes(state.skus);
    const tally = new StockTally(state);
    return {
      results: claims.map((claim) => rescoped(tally.judge(claim), scoped)),
      write: () => write(tally),
    };
  },

  needsLock: (refusal) => isClosed(refusal) || refusal.outcome === 'EXPIRED',
};

function write({ inventory: { changes, made, moved }, line }: StockTally): Sql[] {
  // Null, and so a failure, if someone's trigger kept an order from moving: its units would be sold twice.
  const ifAllMoved =
    moved.size > 0 ? sql`(select 0 from write_0 having count(*) = ${moved.size}::int)` : sql`0`;
  const skuIds = distinct([...changes.keys(), ...line.changes.keys()]);
  const gains = (column: 'stock' | 'held' | 'sold'): number[] =>
    skuIds.map((id) => changes.get(id)?.[column] ?? 0);
  return [
    ...(moved.size > 0 ? [moveOrders(moved)] : []),
    sql`update sku_stock
      set stock = stock + to_stock + ${ifAllMoved}, held = held + to_held, sold = sold + to_sold,
        total = total + (to_stock + to_held + to_sold), ${setLineCounts}
      from unnest(${skuIds}::uuid[], ${gains('stock')}::int[], ${gains('held')}::int[], ${gains('sold')}::int[], ${lineChanges(line, skuIds)})
        as changed (id, to_stock, to_held, to_sold, to_waiting, to_passed)
      where sku_id = id and sku_id = any(${skuIds}::uuid[])`,
    ...(made.length > 0 ? [insertOrders(made)] : []),
    ...writeLines(line),
  ];
}

function moveOrders(moved: Inventory['moved']): Sql {
  const [ids, moves] = [[...moved.keys()], [...moved.values()]];
  return sql`update sku_order set status = to_status,
      expires_at = case when to_status = 'HELD' then greatest(expires_at, moved_at + seconds * interval '1 second') end,
      confirmed_at = case when to_status = 'CONFIRMED' then moved_at else confirmed_at end,
      reference = case when to_status = 'CONFIRMED' then to_reference else reference end,
      cancelled_at = case when to_status = 'CANCELLED' then moved_at end
    from clock_timestamp() as moved_at, unnest(
      ${ids}::uuid[],
      ${moves.map(({ status }) => status)}::text[],
      ${moves.map(({ seconds }) => seconds)}::int[],
      ${moves.map(({ reference }) => reference)}::text[]
    ) as moved (order_id, to_status, seconds, to_reference)
    where id = order_id and id = any(${ids}::uuid[]) returning 1`;
}

const insertOrders = (made: Inventory['made']): Sql => sql`
  insert into sku_order (id, sku_id, user_id, name, email, quantity, unit_price_cents, currency, created_at, expires_at)
  select id, sku_id, user_id, name, email, quantity, price_cents, currency, placed_at, placed_at + seconds * interval '1 second'
  from clock_timestamp() as placed_at, unnest(
    ${made.map(({ id }) => id)}::uuid[],
    ${made.map(({ sku }) => sku.id)}::uuid[],
    ${made.map(({ userId }) => userId)}::text[],
    ${made.map(({ name }) => name)}::text[],
    ${made.map(({ email }) => email)}::text[],
    ${made.map(({ quantity }) => quantity)}::int[],
    ${made.map(({ sku }) => sku.priceCents)}::int[],
    ${made.map(({ sku }) => sku.currency)}::text[],
    ${made.map(({ seconds }) => seconds)}::int[]
  ) as claim (id, sku_id, user_id, name, email, quantity, price_cents, currency, seconds)`;
