import { defineLoader, entityLoader } from '../../adapters/public.js';
import { conditions, type Filter } from '../lists/filter.js';
import { loadPhases, productsIn } from '../lists/phases.js';
import { pagesOf } from '../shared/pages.js';
import { Product, Sku, SkuStock } from '../model/catalog.js';

export const product = entityLoader(Product, 'id', { name: 'product', shared: true });

export const productPage = pagesOf<Filter>('productPage', 'product', (filter) => conditions('name', filter));

export const productsInPhase = defineLoader({
  name: 'productsInPhase',
  version: 2,
  shared: true,
  reads: [
    { table: 'product', list: true },
    { table: 'sku', list: true },
  ],
  load: loadPhases('sku', productsIn),
  endsAt: ({ endsAtMs }) => endsAtMs,
});

export const sku = entityLoader(Sku, 'id', { name: 'sku', shared: true });

export const skusOfProduct = entityLoader(Sku, 'productId', {
  name: 'skusOfProduct',
  shared: true,
  rows: 'many',
  orderBy: { position: 'asc' },
});

export const stock = entityLoader(SkuStock, 'skuId', { name: 'stock', shared: true, rows: 'one' });
