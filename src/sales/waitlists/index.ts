import { ifVisible } from '../../server/index.js';
import { defineSalesFeature } from '../shared/feature.js';
import { audit } from './audit.js';
import * as entities from './entities.js';
import * as loaders from './loaders.js';
import { makeDraws } from './make-draws.js';
import { type Context, resolvers } from './resolvers.js';
import { serveLines } from './serve-lines.js';

export const waitlists = defineSalesFeature({
  name: 'waitlists',
  resolvers,
  loaders,
  entities,
  nodes: {
    WaitlistEntry: async (id, { loaders, caller }: Context) => {
      const row = await loaders.waitlistEntry.load(id);
      return row && ifVisible(row, caller());
    },
  },
  jobs: { 'make draws': makeDraws, 'serve lines': serveLines },
  audit,
});
