import { ifVisible } from '../../server/public.js';
import { defineSalesFeature } from '../shared/feature.js';
import * as entities from '../model/waitlists.js';
import * as loaders from './loaders.js';
import { type Context, resolvers } from './resolvers.js';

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
});
