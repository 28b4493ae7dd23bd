import type { BreakwaterContext } from '../../adapters/public.js';
import { roomOnOffer } from '../inventory/rules.js';
import { phaseNow, shownOnOffer } from '../inventory/window.js';
import type { SkuValue } from '../model/values.js';
import type * as loaders from './loaders.js';

type Context = BreakwaterContext<typeof loaders>;

/** The units that an order could take now. A SKU that was inserted by hand without its counter has none. */
export async function stockOnOffer(sku: SkuValue, context: Context): Promise<number> {
  const { stock, product, skusOfProduct } = context.loaders;
  const [counter, parent] = await Promise.all([stock.load(sku.id), product.load(sku.productId)]);
  const own = counter ? shownOnOffer(counter.stock, counter.waiting, sku, context) : 0;
  if (own === 0 || typeof parent?.capacity !== 'number') return own;

  const skus = (await skusOfProduct.load(sku.productId)) ?? [];
  const counters = await stock.loadMany(skus.map(({ id }) => id));
  const shares = counters.flatMap((counts, index) =>
    counts ? [{ ...counts, free: counts.stock, phase: phaseNow(skus[index]!, context) }] : [],
  );
  return Math.min(own, roomOnOffer(parent.capacity, shares));
}
