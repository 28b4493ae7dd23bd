import { ifVisible } from '../../server/public.js';
import { defineSalesFeature } from '../shared/feature.js';
import { warmOpenings } from '../inventory/openings.js';
import * as commands from './commands.js';
import * as entities from '../model/activities.js';
import * as loaders from './loaders.js';
import { type Context, resolvers } from './resolvers.js';

export const activities = defineSalesFeature({
  name: 'activities',
  resolvers,
  loaders,
  commands,
  entities,
  nodes: {
    Activity: (id, { loaders }: Context) => loaders.activity.load(id),
    Registration: async (id, { loaders, caller }: Context) => {
      const row = await loaders.registration.load(id);
      return row && ifVisible(row, caller());
    },
  },
  warmUp: ['query WarmActivities { activities { nodes { id remaining } } }'],
  jobs: {
    'warm opening activities': warmOpenings(
      'activity',
      'query WarmActivity($id: ID!) { activity(id: $id) { id remaining } }',
    ),
  },
});
