import { type BreakwaterContext, inTurn, live } from '../../adapters/public.js';
import type { Resolvers } from '../generated/resolvers.js';
import type { SubscriptionSkuChangedArgs } from '../generated/types.js';
import { isUrgent, turnAt } from '../inventory/counters.js';
import { UNITS } from '../inventory/kinds.js';
import { saleStatus } from '../inventory/window.js';
import { list } from '../lists/list.js';
import { checked } from '../shared/input.js';
import { requirementsOf } from '../shared/requirements.js';
import { loadIfNamed } from '../shared/results.js';
import type * as commands from './commands.js';
import { NewProduct, NewSku, ProductChanges, SkuChanges } from './input.js';
import type * as loaders from './loaders.js';
import { stockOnOffer } from './on-offer.js';

export type Context = BreakwaterContext<typeof loaders, typeof commands>;

/** A SKU that was inserted by hand without its counter has no units. */
const units = async (
  id: string,
  column: 'held' | 'sold' | 'writtenOff',
  { loaders }: Context,
): Promise<number> => (await loaders.stock.load(id))?.[column] ?? 0;

export const resolvers: Resolvers<Context> = {
  Query: {
    product: (_, { id }, { loaders }) => loaders.product.load(id),
    products: (_, page, { loaders, caller }) =>
      list(page, caller, {
        kind: 'product',
        newest: loaders.productPage,
        inPhase: loaders.productsInPhase,
        rows: loaders.product,
      }),
    sku: (_, { id }, { loaders }) => loaders.sku.load(id),
  },

  Product: {
    skus: async ({ id }, _, { loaders }) => (await loaders.skusOfProduct.load(id)) ?? [],
  },

  Sku: {
    stock: (sku, _, context) => stockOnOffer(sku, context),
    held: ({ id }, _, context) => units(id, 'held', context),
    sold: ({ id }, _, context) => units(id, 'sold', context),
    writtenOff: ({ id }, _, context) => units(id, 'writtenOff', context),
    requires: requirementsOf,
    status: (sku, _, context) => saleStatus(sku, context, () => stockOnOffer(sku, context)),
    product: async ({ productId }, _, { loaders }) => (await loaders.product.load(productId))!,
  },

  Mutation: {
    createProduct: inTurn(
      () => ({ locks: [] }),
      (_, { input }, { commands }) => commands.createProduct(checked(NewProduct, input)),
    ),
    updateProduct: inTurn(
      ({ id }) => turnAt(UNITS.locks.parent, id),
      (_, { id, input }, { commands }) => commands.updateProduct({ id, ...checked(ProductChanges, input) }),
    ),
    deleteProduct: inTurn(
      ({ id }) => turnAt(UNITS.locks.parent, id, { long: true }),
      (_, { id }, { commands }) => commands.deleteProduct({ id }),
    ),
    addSku: inTurn(
      ({ productId }) => turnAt(UNITS.locks.parent, productId),
      (_, { productId, input }, { commands }) => commands.addSku({ productId, ...checked(NewSku, input) }),
    ),
    updateSku: inTurn(
      ({ id, input }) => turnAt(UNITS.locks.counter, id, { urgent: isUrgent(input) }),
      (_, { id, input }, { commands }) => commands.updateSku({ id, ...checked(SkuChanges, input) }),
    ),
    deleteSku: inTurn(
      ({ id }) => turnAt(UNITS.locks.counter, id, { long: true }),
      (_, { id }, { commands }) => commands.deleteSku({ id }),
    ),
    adjustStock: inTurn(
      ({ skuId }) => turnAt(UNITS.locks.counter, skuId),
      (_, { skuId, delta }, { commands }) => commands.adjustStock({ skuId, delta }),
    ),
  },

  ProductPayload: {
    product: ({ productId }, _, { loaders }) => loadIfNamed(loaders.product, productId),
  },

  SkuPayload: {
    sku: ({ skuId }, _, { loaders }) => loadIfNamed(loaders.sku, skuId),
  },

  Subscription: {
    skuChanged: live((_: unknown, { id }: SubscriptionSkuChangedArgs, { loaders }: Context) =>
      loaders.sku.load(id),
    ),
  },
};
