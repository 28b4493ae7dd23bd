import { EntitySchema, type OptionalProps } from '@mikro-orm/postgresql';
import {
  createdAtColumn,
  idColumn,
  lineColumns,
  type LineCounts,
  type Listing,
  listingColumns,
  optionalInstant,
  parentColumn,
  type SaleWindow,
  saleWindowColumns,
} from './columns.js';

export interface Product extends Listing {
  [OptionalProps]?: 'description' | 'unlisted' | 'createdAt';
  id: string;
  name: string;
  description: string;
  perUserLimit: number | null;
  /** When the limit was last set. What was ordered before may exceed it. */
  limitedAt: Date | null;
  createdAt: Date;
}

export const Product = new EntitySchema<Product>({
  name: 'Product',
  properties: {
    id: idColumn,
    name: { type: 'text' },
    description: { type: 'text', default: '' },
    ...listingColumns,
    perUserLimit: { type: 'integer', nullable: true },
    limitedAt: optionalInstant,
    createdAt: createdAtColumn,
  },
});

export interface Sku extends SaleWindow {
  [OptionalProps]?: 'position' | 'currency' | 'perUserLimit' | 'holdSeconds' | 'opensAt' | 'paused';
  id: string;
  productId: string;
  /** Keeps a product's SKUs in the order they were given. A time would tie within one insert. */
  position: number;
  name: string;
  priceCents: number;
  currency: string;
  perUserLimit: number;
  holdSeconds: number;
}

export const Sku = new EntitySchema<Sku>({
  name: 'Sku',
  properties: {
    id: idColumn,
    productId: { kind: 'm:1', entity: 'Product', fieldName: 'product_id', ...parentColumn },
    position: { type: 'integer', autoincrement: true },
    name: { type: 'text' },
    priceCents: { type: 'integer' },
    currency: { type: 'text', default: 'USD' },
    perUserLimit: { type: 'integer', default: 1 },
    holdSeconds: { type: 'integer', default: 900 },
    ...saleWindowColumns,
  },
});

/** A table of its own, so that an order does not outdate the cached SKU. */
export interface SkuStock extends LineCounts {
  [OptionalProps]?: 'held' | 'sold' | keyof LineCounts;
  skuId: string;
  total: number;
  stock: number;
  held: number;
  sold: number;
}

export const SkuStock = new EntitySchema<SkuStock>({
  name: 'SkuStock',
  properties: {
    skuId: { kind: '1:1', entity: 'Sku', fieldName: 'sku_id', primary: true, ...parentColumn },
    total: { type: 'integer' },
    stock: { type: 'integer' },
    held: { type: 'integer', default: 0 },
    sold: { type: 'integer', default: 0 },
    ...lineColumns,
  },
});
