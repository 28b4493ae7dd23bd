import { defineSalesFeature } from '../shared/feature.js';
import { warmOpenings } from '../inventory/openings.js';
import * as commands from './commands.js';
import * as entities from '../model/catalog.js';
import * as loaders from './loaders.js';
import { type Context, resolvers } from './resolvers.js';

const PRODUCT = 'id skus { id stock }';

export const catalog = defineSalesFeature({
  name: 'catalog',
  resolvers,
  loaders,
  commands,
  entities,
  nodes: {
    Product: (id, { loaders }: Context) => loaders.product.load(id),
    Sku: (id, { loaders }: Context) => loaders.sku.load(id),
  },
  warmUp: [`query WarmProducts { products { nodes { ${PRODUCT} } } }`],
  jobs: {
    'warm opening SKUs': warmOpenings(
      'sku',
      `query WarmSku($id: ID!) { sku(id: $id) { stock product { ${PRODUCT} } } }`,
    ),
  },
});
