import { randomUUID } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import { badInput, canonicalUuid, type Query, type Sql, sql } from '../../adapters/public.js';
import { lockCounter, prepareDeletion } from '../inventory/counters.js';
import { UNITS } from '../inventory/kinds.js';
import { changeLine } from '../inventory/line-mode.js';
import { checkWindow, openingNow } from '../inventory/window.js';
import { Product, Sku, SkuStock } from '../model/catalog.js';
import { holderOf } from '../shared/external-id.js';
import { MAX_INT } from '../shared/input.js';
import { NOT_FOUND, type Result } from '../shared/results.js';
import { changeRow, findRow } from '../shared/rows.js';
import {
  MAX_SKUS_PER_PRODUCT,
  type NewProduct,
  type NewSku,
  type ProductChanges,
  type SkuChanges,
} from './input.js';

export async function createProduct(
  { skus, ...product }: NewProduct,
  em: EntityManager,
  query: Query,
): Promise<Result<'productId'>> {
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
): Promise<Result<'productId'>> {
  const productId = await lockProduct(query, id);
  if (!productId) return NOT_FOUND;
  const holder = (await holderOf(query, 'product', changes.externalId)) ?? productId;
  if (holder !== productId) return { outcome: 'ALREADY_EXISTS', productId: holder };
  if (changes.perUserLimit) {
    // An order that saw no limit has not locked the product. It must commit before a later order counts the user's units.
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
): Promise<Result<'productId'>> {
  const productId = await lockProduct(query, id);
  if (!productId) return NOT_FOUND;
  // An order locks the counter before the SKU. The cascade would lock them the other way round, and deadlock with it.
  await lockCounters(query, productId);
  if (!(await prepareDeletion(query, UNITS, skuIdsOf(productId)))) return { outcome: 'IN_USE', productId };
  await em.nativeDelete(Product, { id: productId });
  return { outcome: 'OK', productId };
}

export async function addSku(
  { productId: id, ...sku }: NewSku & { productId: string },
  em: EntityManager,
  query: Query,
): Promise<Result<'skuId'>> {
  const productId = await lockProduct(query, id);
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
): Promise<Result<'skuId'>> {
  const sku = (await lockCounter(query, UNITS, id)) && (await findRow(em, Sku, id));
  if (!sku) return NOT_FOUND;
  checkWindow({ ...sku, ...changes }, 'input');
  if (!(await changeLine(query, UNITS, sku, { ...changes, waitlist })))
    return { outcome: 'IN_USE', skuId: sku.id };
  await changeRow(em, Sku, sku.id, changes);
  return { outcome: 'OK', skuId: sku.id };
}

export async function adjustStock(
  { skuId: id, delta }: { skuId: string; delta: number },
  em: EntityManager,
  query: Query,
): Promise<Result<'skuId'>> {
  const counter = await lockCounter(query, UNITS, id);
  if (!counter) return NOT_FOUND;
  const { saleId: skuId, free: stock, held, sold } = counter;
  const total = stock + held + sold;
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

const lockProduct = async (query: Query, typedId: string): Promise<string | undefined> =>
  (
    await query<{ id: string }>(sql`select id from product where id = ${canonicalUuid(typedId)} for update`)
  )[0]?.id;

async function insertSkus(
  em: EntityManager,
  query: Query,
  productId: string,
  inputs: NewSku[],
  pathOf: (index: number) => string,
): Promise<string[]> {
  const now = await openingNow(query);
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
    if (waitlist !== 'OFF') await changeLine(query, UNITS, sku, { waitlist }, pathOf(index));
  return rows.map(({ sku }) => sku.id);
}
