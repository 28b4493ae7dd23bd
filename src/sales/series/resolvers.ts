import { type BreakwaterContext, inTurn } from '../../adapters/public.js';
import type { LoadersOf } from '../../server/public.js';
import type { activities } from '../activities/index.js';
import type { Resolvers } from '../generated/resolvers.js';
import { turnAt } from '../inventory/counters.js';
import { PLACES } from '../inventory/kinds.js';
import { connection } from '../shared/connection.js';
import { cursorsOf } from '../shared/cursor.js';
import { checked } from '../shared/input.js';
import { loadIfNamed } from '../shared/results.js';
import type * as commands from './commands.js';
import { NewSeries, SeriesChanges } from './input.js';
import type * as loaders from './loaders.js';

export type Context = BreakwaterContext<typeof loaders & LoadersOf<typeof activities>, typeof commands>;

export const resolvers: Resolvers<Context> = {
  Query: {
    series: (_, { id }, { loaders }) => loaders.series.load(id),
    allSeries: (_, page, { loaders }) =>
      connection(page, { cursors: cursorsOf('series'), pages: loaders.seriesPage, rows: loaders.series }),
  },

  Series: {
    activities: ({ id }, page, { loaders }) =>
      connection(page, {
        cursors: cursorsOf('activity'),
        pages: loaders.activityPage,
        rows: loaders.activity,
        filter: { seriesId: id },
      }),
  },

  Activity: {
    series: ({ seriesId }, _, { loaders }) => loadIfNamed(loaders.series, seriesId),
  },

  Mutation: {
    createSeries: (_, { input }, { commands }) => commands.createSeries(checked(NewSeries, input)),
    updateSeries: inTurn(
      ({ id }) => turnAt(PLACES.locks.parent, id),
      (_, { id, input }, { commands }) => commands.updateSeries({ id, ...checked(SeriesChanges, input) }),
    ),
    deleteSeries: inTurn(
      ({ id }) => turnAt(PLACES.locks.parent, id, { long: true }),
      (_, { id }, { commands }) => commands.deleteSeries({ id }),
    ),
  },

  SeriesPayload: {
    series: ({ seriesId }, _, { loaders }) => loadIfNamed(loaders.series, seriesId),
  },
};
