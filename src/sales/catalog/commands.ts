import { randomUUID } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import { badInput, canonicalUuid, type Query, type Sql, sql } from '../../adapters/public.js';
import { lockCounter, prepareDeletion } from '../inventory/counters.js';
import { IS_DUE, UNITS } from '../inventory/kinds.js';
import { changeLine } from '../inventory/line-mode.js';
import { checkWindow, openingNow } from '../inventory/window.js';
import { Product, Sku, SkuStock } from '../model/catalog.js';
import { withFormerQuestions } from '../questions/former.js';
import { holderOf } from '../shared/external-id.js';
import { MAX_INT } from '../shared/input.js';
import { requirementColumns } from '../shared/requirements.js';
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
  if (skus.length > 0 && !(await insertSkus(em, query, productId, skus, (index) => `input.skus[${index}]`)))
    return NOT_FOUND;
  return { outcome: 'OK', productId };
}

export async function updateProduct(
  { id, questions, ...changes }: ProductChanges & { id: string },
  em: EntityManager,
  query: Query,
): Promise<Result<'productId'>> {
  const productId = await lockProduct(query, id);
  if (!productId) return NOT_FOUND;
  const holder = (await holderOf(query, 'product', changes.externalId)) ?? productId;
  if (holder !== productId) return { outcome: 'ALREADY_EXISTS', productId: holder };
  const { perUserLimit, entriesPerUser, capacity } = changes;
  const setsCapacity = typeof capacity === 'number';
  // A claim that saw none of these rules has not locked the product. It must commit before they begin to count.
  if (perUserLimit || entriesPerUser || setsCapacity || questions) await lockCounters(query, productId);
  if (setsCapacity && capacity < (await unitsTaken(query, productId)))
    return { outcome: 'IN_USE', productId };
  if (perUserLimit)
    await query(sql`update product set limited_at = clock_timestamp() where id = ${productId}`);
  if (entriesPerUser)
    await query(sql`update product set entries_limited_at = clock_timestamp() where id = ${productId}`);
  const asking = await withFormerQuestions(query, 'product', productId, questions);
  await changeRow(em, Product, productId, { ...changes, ...asking });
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
  if ((await findRow(em, Product, productId))!.calledOffAt) return { outcome: 'CLOSED' };
  if ((await em.count(Sku, { productId })) >= MAX_SKUS_PER_PRODUCT) {
    throw badInput(
      `productId must name a product with room for a SKU: each has at most ${MAX_SKUS_PER_PRODUCT}.`,
    );
  }
  const skuIds = await insertSkus(em, query, productId, [sku], () => 'input');
  return skuIds ? { outcome: 'OK', skuId: skuIds[0] } : NOT_FOUND;
}

export async function updateSku(
  { id, waitlist, requires, ...changes }: SkuChanges & { id: string },
  em: EntityManager,
  query: Query,
): Promise<Result<'skuId'>> {
  const sku = (await lockCounter(query, UNITS, id)) && (await findRow(em, Sku, id));
  const required = await requirementColumns(query, requires);
  if (!sku || !required) return NOT_FOUND;
  checkWindow({ ...sku, ...changes }, 'input');
  if (!(await changeLine(query, UNITS, sku, { ...changes, waitlist })))
    return { outcome: 'IN_USE', skuId: sku.id };
  await changeRow(em, Sku, sku.id, { ...changes, ...required });
  return { outcome: 'OK', skuId: sku.id };
}

export async function deleteSku(
  { id }: { id: string },
  em: EntityManager,
  query: Query,
): Promise<Result<'skuId'>> {
  const counter = await lockCounter(query, UNITS, id);
  if (!counter) return NOT_FOUND;
  const skuId = counter.saleId;
  if (!(await prepareDeletion(query, UNITS, sql`${skuId}`))) return { outcome: 'IN_USE', skuId };
  await em.nativeDelete(Sku, { id: skuId });
  return { outcome: 'OK', skuId };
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

/** Held or sold, over all of a product's SKUs. A hold that has run out does not count, though it may not be swept yet. */
async function unitsTaken(query: Query, productId: string): Promise<number> {
  const ofProduct = sql`sku_id in (${skuIdsOf(productId)})`;
  const [row] = await query<{ units: number }>(sql`select (
    (select coalesce(sum(held::bigint + sold), 0) from sku_stock where ${ofProduct})
    - (select coalesce(sum(quantity), 0) from sku_order where ${IS_DUE} and (${ofProduct}) is true))::float8 as units`);
  return row!.units;
}

/** It gives the new ids, or null if one of the SKUs requires a product that does not exist. */
async function insertSkus(
  em: EntityManager,
  query: Query,
  productId: string,
  inputs: NewSku[],
  pathOf: (index: number) => string,
): Promise<string[] | null> {
  const now = await openingNow(query);
  const rows = [];
  for (const [index, { stock, waitlist, requires, ...input }] of inputs.entries()) {
    const required = await requirementColumns(query, requires);
    if (!required) return null;
    const sku = {
      ...input,
      requiresCode: false,
      ...required,
      id: randomUUID(),
      productId,
      opensAt: input.opensAt ?? now,
    };
    checkWindow(sku, pathOf(index));
    rows.push({ sku, waitlist, counter: { skuId: sku.id, total: stock, stock } });
  }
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
