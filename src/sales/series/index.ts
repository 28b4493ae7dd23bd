import { defineSalesFeature } from '../shared/feature.js';
import * as commands from './commands.js';
import * as entities from '../model/series.js';
import * as loaders from './loaders.js';
import { type Context, resolvers } from './resolvers.js';

export const series = defineSalesFeature({
  name: 'series',
  resolvers,
  loaders,
  commands,
  entities,
  nodes: { Series: (id, { loaders }: Context) => loaders.series.load(id) },
});
