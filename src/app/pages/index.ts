import type { Route } from '../server/routes.js';
import type { Service } from '../server/service.js';
import { publicFolder } from './assets.js';
import { consoleRoutes } from './console/routes.js';
import { graphiqlRoutes } from './graphiql.js';
import { saleRoutes } from './sale.js';

export { graphiqlPage } from './graphiql.js';

/** Everything that is for a browser, by path, but for GraphiQL's own page, which shares /graphql. */
export const browserRoutes = (service: Service): Record<string, Route> => ({
  ...publicFolder(''),
  ...graphiqlRoutes(service.development),
  ...consoleRoutes(service),
  ...(service.development && saleRoutes(service.development)),
});
