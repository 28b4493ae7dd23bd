import { randomUUID } from 'node:crypto';
import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { badInput, canonicalUuid, type Query, type Sql, sql } from '../../core/index.js';
import { logOnceIfMany } from '../shared/bulk-delete.js';
import { holderOf } from '../shared/external-id.js';
import { MAX_INT } from '../shared/input.js';
import { NOT_FOUND } from '../shared/results.js';
import { changeRow, findRow } from '../shared/rows.js';
import { checkWindow, openingNow } from '../shared/sale.js';
import { changeLine } from '../waitlists/mode.js';
import { hasOpenLine } from '../waitlists/places.js';
import { Product, Sku, SkuStock } from './entities.js';
import {
  MAX_SKUS_PER_PRODUCT,
  type NewProduct,
  type NewSku,
  type ProductChanges,
  type SkuChanges,
} from './input.js';
import { activeOrderSql, lockStock } from './stock.js';
import type { ProductPayloadValue, SkuPayloadValue } from './values.js';

export async function createProduct(
  { skus, ...product }: NewProduct,
  em: EntityManager,
  query: Query,
): Promise<ProductPayloadValue> {
  const holder = await holderOf(query, 'product', product.externalId);
  if (holder) return { outcome: 'ALREADY_EXISTS', productId: holder };
  const productId = randomUUID();
  await em.insert(Product, { ...product, id: productId });
  if (skus.length > 0) await insertSkus(em, query, productId, skus, (index) => `input.skus[${index}]`);
  return { outcome: 'OK', productId };
}

export async function updateProduct(
  { id, ...changes }: ProductChanges & { id: string },
  em: EntityManager,
  query: Query,
): Promise<ProductPayloadValue> {
  const productId = await lockProduct(em, id);
  if (!productId) return NOT_FOUND;
  const holder = (await holderOf(query, 'product', changes.externalId)) ?? productId;
  if (holder !== productId) return { outcome: 'ALREADY_EXISTS', productId: holder };
  if (changes.perUserLimit) {
    // An order that has seen no limit has not locked the product, and must commit before any is counted.
    await lockCounters(query, productId);
    await query(sql`update product set limited_at = clock_timestamp() where id = ${productId}`);
  }
  await changeRow(em, Product, productId, changes);
  return { outcome: 'OK', productId };
}

export async function deleteProduct(
  { id }: { id: string },
  em: EntityManager,
  query: Query,
): Promise<ProductPayloadValue> {
  const productId = await lockProduct(em, id);
  if (!productId) return NOT_FOUND;
  const ofProduct = sql`sku_id in (${skuIdsOf(productId)})`;
  // Counters before SKUs, as for an order. Left to the cascade, it would be the other way round, and deadlock.
  await lockCounters(query, productId);
  // A refunded order is the shop's record of its money.
  const inUse = await query(sql`select from sku where product_id = ${productId} and ${hasOpenLine('sku')}
    union all select from sku_order where ${ofProduct} and (${activeOrderSql} or confirmed_at is not null) limit 1`);
  if (inUse.length > 0) return { outcome: 'IN_USE', productId };
  await logOnceIfMany(
    query,
    sql`select from sku_order where ${ofProduct}
    union all select from waitlist_entry where sale_id in (${skuIdsOf(productId)})`,
  );
  await em.nativeDelete(Product, { id: productId });
  return { outcome: 'OK', productId };
}

export async function addSku(
  { productId: id, ...sku }: NewSku & { productId: string },
  em: EntityManager,
  query: Query,
): Promise<SkuPayloadValue> {
  const productId = await lockProduct(em, id);
  if (!productId) return NOT_FOUND;
  if ((await em.count(Sku, { productId })) >= MAX_SKUS_PER_PRODUCT) {
    throw badInput(
      `productId must name a product with room for a SKU: each has at most ${MAX_SKUS_PER_PRODUCT}.`,
    );
  }
  const [skuId] = await insertSkus(em, query, productId, [sku], () => 'input');
  return { outcome: 'OK', skuId };
}

export async function updateSku(
  { id, waitlist, ...changes }: SkuChanges & { id: string },
  em: EntityManager,
  query: Query,
): Promise<SkuPayloadValue> {
  const sku = (await lockStock(query, id)) && (await findRow(em, Sku, id));
  if (!sku) return NOT_FOUND;
  checkWindow({ ...sku, ...changes }, 'input');
  if (
    !(await changeLine(query, {
      kind: 'sku',
      sale: sku,
      mode: waitlist,
      opensAt: changes.opensAt,
      path: 'input',
    }))
  )
    return { outcome: 'IN_USE', skuId: sku.id };
  await changeRow(em, Sku, sku.id, changes);
  return { outcome: 'OK', skuId: sku.id };
}

export async function adjustStock(
  { skuId: id, delta }: { skuId: string; delta: number },
  em: EntityManager,
  query: Query,
): Promise<SkuPayloadValue> {
  const counter = await lockStock(query, id);
  if (!counter) return NOT_FOUND;
  const { skuId, stock, total } = counter;
  if (stock + delta < 0) return { outcome: 'IN_USE', skuId };
  if (total + delta > MAX_INT) {
    throw badInput(
      `delta must be at most ${MAX_INT - total}: a SKU has at most ${MAX_INT} units, held and sold ones included.`,
    );
  }
  await em.nativeUpdate(SkuStock, { skuId }, { stock: stock + delta, total: total + delta });
  return { outcome: 'OK', skuId };
}

const skuIdsOf = (productId: string): Sql => sql`select id from sku where product_id = ${productId}`;

const lockCounters = (query: Query, productId: string): Promise<unknown> =>
  query(sql`select from sku_stock where sku_id in (${skuIdsOf(productId)}) order by sku_id for update`);

async function lockProduct(em: EntityManager, typedId: string): Promise<string | undefined> {
  const id = canonicalUuid(typedId);
  if (!id) return undefined;
  const query = em.qb(Product).select('id').where({ id }).setLockMode(LockMode.PESSIMISTIC_WRITE);
  return (await query.execute<{ id: string }[]>())[0]?.id;
}

async function insertSkus(
  em: EntityManager,
  query: Query,
  productId: string,
  inputs: NewSku[],
  pathOf: (index: number) => string,
): Promise<string[]> {
  const now = await openingNow(em);
  const rows = inputs.map(({ stock, waitlist, ...input }, index) => {
    const sku = { ...input, id: randomUUID(), productId, opensAt: input.opensAt ?? now };
    checkWindow(sku, pathOf(index));
    return { sku, waitlist, counter: { skuId: sku.id, total: stock, stock } };
  });
  await em.insertMany(
    Sku,
    rows.map(({ sku }) => sku),
  );
  await em.insertMany(
    SkuStock,
    rows.map(({ counter }) => counter),
  );
  for (const [index, { sku, waitlist }] of rows.entries())
    if (waitlist !== 'OFF')
      await changeLine(query, { kind: 'sku', sale: sku, mode: waitlist, path: pathOf(index) });
  return rows.map(({ sku }) => sku.id);
}
