import { defineSalesFeature } from '../shared/feature.js';
import * as entities from './entities.js';
import { numberEvents, pruneEvents } from './jobs.js';
import * as loaders from './loaders.js';
import { CreateEvents } from './migration.js';
import { resolvers } from './resolvers.js';
import { readRetention } from './retention.js';

export const events = defineSalesFeature({
  name: 'events',
  resolvers,
  loaders,
  entities,
  migrations: [{ name: 'events-0001-initial', class: CreateEvents }],
  functions: ['number_sale_events(integer)'],
  // No lease: an event is due within a second, and a dead holder's lease takes longer to end.
  jobs: { 'number events': { everyMs: 250, run: ({ breakwater }) => numberEvents(breakwater) } },
  configure(env) {
    const retention = readRetention(env);
    return {
      jobs: {
        'prune events': {
          everyMs: 60_000,
          lease: true,
          run: ({ breakwater }) => pruneEvents(breakwater, retention),
        },
      },
    };
  },
});
