import type { BreakwaterContext } from '../../adapters/public.js';
import { ifVisible, type LoadersOf } from '../../server/public.js';
import type { Resolvers } from '../generated/resolvers.js';
import type { orders } from '../orders/index.js';
import { peopleFilter } from '../lists/people-pages.js';
import { connection } from '../shared/connection.js';
import { cursorsOf } from '../shared/cursor.js';
import { loadIfNamed } from '../shared/results.js';
import { claimMutations } from './mutations.js';
import { lineCursors } from './pages.js';
import { drawnIdsOf, type LineLoaders, positionOf, removedIdsOf, waitlistOf } from './reading.js';

export type Context = BreakwaterContext<LineLoaders & LoadersOf<typeof orders>>;

export const resolvers: Resolvers<Context> = {
  Activity: { waitlist: ({ id }, _, { loaders }) => waitlistOf(id, loaders) },

  Sku: { waitlist: ({ id }, _, { loaders }) => waitlistOf(id, loaders) },

  Waitlist: {
    drawnIds: (waitlist, range, { loaders }) => drawnIdsOf(waitlist, range, loaders),
    removedIds: (waitlist, range, { loaders }) => removedIdsOf(waitlist, range, loaders),
    viewerEntry({ saleId }, _, { loaders, caller }) {
      const user = caller();
      return user && loaders.ownEntry.load({ saleId, userId: user.id });
    },
    entries: ({ saleId }, page, { loaders }) =>
      connection(page, {
        cursors: lineCursors,
        pages: loaders.entriesInLine,
        rows: loaders.waitlistEntry,
        within: saleId,
        filter: peopleFilter(page),
      }),
  },

  WaitlistEntry: {
    position: (entry, _, { loaders }) => positionOf(entry, loaders),
    activity: async ({ saleId }, _, { loaders }) =>
      loadIfNamed(loaders.activity, (await loaders.waitlist.load(saleId))?.activityId),
    sku: async ({ saleId }, _, { loaders }) =>
      loadIfNamed(loaders.sku, (await loaders.waitlist.load(saleId))?.skuId),
    registration: async ({ registrationId }, _, { loaders, caller }) =>
      ifVisible(await loadIfNamed(loaders.registration, registrationId), caller()),
    order: async ({ orderId }, _, { loaders, caller }) =>
      ifVisible(await loadIfNamed(loaders.order, orderId), caller()),
  },

  Viewer: {
    waitlistEntries: ({ userId }, page, { loaders }) =>
      connection(page, {
        cursors: cursorsOf('entry'),
        pages: loaders.entriesOfUser,
        rows: loaders.waitlistEntry,
        within: userId,
      }),
  },

  Mutation: claimMutations,

  WaitlistPayload: {
    // Checked again here: a replay may come from someone who is no longer an admin.
    entry: async ({ entryId }, _, { loaders, caller }) =>
      ifVisible(await loadIfNamed(loaders.waitlistEntry, entryId), caller()),
  },
};
