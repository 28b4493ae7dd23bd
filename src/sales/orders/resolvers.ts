import type { BreakwaterContext } from '../../adapters/public.js';
import type { LoadersOf } from '../../server/public.js';
import type { catalog } from '../catalog/index.js';
import type { Resolvers } from '../generated/resolvers.js';
import { peopleFilter } from '../lists/people-pages.js';
import { connection } from '../shared/connection.js';
import { cursorsOf } from '../shared/cursor.js';
import { loadIfNamed } from '../shared/results.js';
import { ifOrderVisible } from './access.js';
import type * as loaders from './loaders.js';
import { claimMutations } from './mutations.js';
import { orderStatus } from './status.js';

export type Context = BreakwaterContext<typeof loaders & LoadersOf<typeof catalog>>;

const cursors = cursorsOf('order');

export const resolvers: Resolvers<Context> = {
  Order: {
    status: (order, _, context) => orderStatus(order, context),
    expiresAt: (order, _, context) => (orderStatus(order, context) === 'HELD' ? order.expiresAt : null),
    sku: async ({ skuId }, _, { loaders }) => (await loaders.sku.load(skuId))!,
  },

  Sku: {
    orders: ({ id }, page, { loaders }) =>
      connection(page, {
        cursors,
        pages: loaders.ordersOfSku,
        rows: loaders.order,
        within: id,
        filter: peopleFilter(page),
      }),
    async viewerOrders({ id }, _, context) {
      const user = context.caller();
      const orders = user && (await context.loaders.ownOrders.load({ saleId: id, userId: user.id }));
      return (orders ?? []).filter((order) => orderStatus(order, context) !== 'EXPIRED');
    },
  },

  Viewer: {
    orders: ({ userId }, page, { loaders }) =>
      connection(page, { cursors, pages: loaders.ordersOfUser, rows: loaders.order, within: userId }),
  },

  Mutation: claimMutations,

  OrderPayload: {
    // Checked again here: a replay may come from someone who has lost their role.
    order: ({ orderId, made }, _, { loaders, caller }) =>
      made?.[0] ??
      (orderId ? loaders.order.load(orderId).then((row) => ifOrderVisible(row, caller())) : null),
    sku: ({ skuId }, _, { loaders }) => loadIfNamed(loaders.sku, skuId),
  },

  OrdersPayload: {
    orders: async ({ orderIds = [], made }, _, { loaders, caller }) =>
      made ??
      (await loaders.order.loadMany(orderIds)).flatMap((order) => ifOrderVisible(order, caller()) ?? []),
  },
};
