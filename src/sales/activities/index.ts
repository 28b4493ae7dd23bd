import { sql } from '../../core/index.js';
import { ifVisible } from '../../server/index.js';
import { defineSalesFeature } from '../shared/feature.js';
import { warmOpenings } from '../shared/openings.js';
import * as commands from './commands.js';
import * as entities from './entities.js';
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
  audit: sql`
    select 'activity_seats' as "table", id, 'taken' as counter,
      capacity - remaining as counted, coalesce(confirmed, 0)::float8 as actual
    from activity
    left join activity_seats on activity_seats.activity_id = id
    left join (
      select activity_id, count(*) as confirmed from registration where status = 'CONFIRMED' group by activity_id
    ) as registered on registered.activity_id = id`,
});
