import { defineSalesFeature } from '../shared/feature.js';
import { ifOrderVisible } from './access.js';
import * as entities from '../model/orders.js';
import * as loaders from './loaders.js';
import { type Context, resolvers } from './resolvers.js';

export const orders = defineSalesFeature({
  name: 'orders',
  resolvers,
  loaders,
  entities,
  nodes: {
    Order: async (id, { loaders, caller }: Context) => {
      const row = await loaders.order.load(id);
      return row && ifOrderVisible(row, caller());
    },
  },
});
