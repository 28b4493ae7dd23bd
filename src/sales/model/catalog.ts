import { EntitySchema, type HiddenProps, type OptionalProps } from '@mikro-orm/postgresql';
import {
  askingColumns,
  type SaleRequirements,
  saleRequirementColumns,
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
import type { Asking } from './questions.js';

export interface Product extends Listing, Asking {
  [OptionalProps]?: 'description' | 'unlisted' | keyof Asking | 'createdAt';
  [HiddenProps]?: keyof Asking;
  id: string;
  name: string;
  description: string;
  perUserLimit: number | null;
  /** When the limit was last set. What was ordered before may exceed it. */
  limitedAt: Date | null;
  capacity: number | null;
  entriesPerUser: number | null;
  /** When `entriesPerUser` was last set. The entries from before may exceed it. */
  entriesLimitedAt: Date | null;
  /** Once it is set, the product takes no new SKU. */
  calledOffAt: Date | null;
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
    capacity: { type: 'integer', nullable: true },
    entriesPerUser: { type: 'integer', nullable: true },
    entriesLimitedAt: optionalInstant,
    calledOffAt: optionalInstant,
    ...askingColumns,
    createdAt: createdAtColumn,
  },
});

export interface Sku extends SaleWindow, SaleRequirements {
  [OptionalProps]?:
    'position' | 'currency' | 'perUserLimit' | 'holdSeconds' | 'opensAt' | 'paused' | 'requiresCode';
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
    ...saleRequirementColumns,
  },
});

/** A table of its own, so that an order does not outdate the cached SKU. */
export interface SkuStock extends LineCounts {
  [OptionalProps]?: 'held' | 'sold' | 'writtenOff' | 'served' | keyof LineCounts;
  skuId: string;
  total: number;
  stock: number;
  held: number;
  sold: number;
  /** Units that are off sale for good. They are outside `total`, and count against the product's capacity. */
  writtenOff: number;
  /** How many entries of its line have been served. Under a shared capacity, lines that tie take turns by it. */
  served: number;
}

export const SkuStock = new EntitySchema<SkuStock>({
  name: 'SkuStock',
  properties: {
    skuId: { kind: '1:1', entity: 'Sku', fieldName: 'sku_id', primary: true, ...parentColumn },
    total: { type: 'integer' },
    stock: { type: 'integer' },
    held: { type: 'integer', default: 0 },
    sold: { type: 'integer', default: 0 },
    writtenOff: { type: 'integer', default: 0 },
    served: { type: 'integer', default: 0 },
    ...lineColumns,
  },
});
