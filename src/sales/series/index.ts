import { sql } from '../../core/index.js';
import { defineSalesFeature } from '../shared/feature.js';
import * as commands from './commands.js';
import * as entities from './entities.js';
import * as loaders from './loaders.js';
import { type Context, resolvers } from './resolvers.js';

export const series = defineSalesFeature({
  name: 'series',
  resolvers,
  loaders,
  commands,
  entities,
  nodes: { Series: (id, { loaders }: Context) => loaders.series.load(id) },
  // A lower limit cancels nothing, so only a user who has signed up since it was set can be at fault.
  audit: sql`
    select 'series' as "table", series.id, 'the limit for ' || to_json(user_id)::text as counter,
      per_user_limit as counted, count(*)::float8 as actual
    from series join activity on series_id = series.id join registration on activity_id = activity.id
    where status = 'CONFIRMED' group by series.id, user_id
    having count(*) > per_user_limit and max(registration.created_at) > limited_at`,
});
