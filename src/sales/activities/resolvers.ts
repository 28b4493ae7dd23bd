import { type BreakwaterContext, inTurn, live, type Lock } from '../../adapters/public.js';
import { ifVisible } from '../../server/public.js';
import type { Resolvers } from '../generated/resolvers.js';
import type { SubscriptionActivityChangedArgs } from '../generated/types.js';
import { isUrgent, turnAt } from '../inventory/counters.js';
import { PLACES } from '../inventory/kinds.js';
import { saleStatus, shownOnOffer } from '../inventory/window.js';
import { list } from '../lists/list.js';
import type { ActivityValue } from '../model/values.js';
import { peopleFilter } from '../lists/people-pages.js';
import { connection } from '../shared/connection.js';
import { cursorsOf } from '../shared/cursor.js';
import { checked } from '../shared/input.js';
import { requirementsOf } from '../shared/requirements.js';
import { loadIfNamed } from '../shared/results.js';
import type * as commands from './commands.js';
import { ActivityChanges, NewActivity } from './input.js';
import type * as loaders from './loaders.js';
import { claimMutations } from './mutations.js';

export type Context = BreakwaterContext<typeof loaders, typeof commands>;

/** An activity that was inserted by hand without its counter has no places. */
async function remaining(activity: ActivityValue, context: Context): Promise<number> {
  const seats = await context.loaders.seats.load(activity.id);
  return seats ? shownOnOffer(seats.remaining, seats.waiting, activity, context) : 0;
}

/** An activity joins a series under its lock, so that no sign-up is being counted meanwhile. */
const joining = ({ seriesId }: { seriesId?: string | null }): Lock[] =>
  turnAt(PLACES.locks.parent, seriesId ?? '').locks;

const cursors = cursorsOf('registration');

export const resolvers: Resolvers<Context> = {
  Query: {
    activity: (_, { id }, { loaders }) => loaders.activity.load(id),
    activities: (_, page, { loaders, caller }) =>
      list(page, caller, {
        kind: 'activity',
        newest: loaders.activityPage,
        inPhase: loaders.activitiesInPhase,
        rows: loaders.activity,
      }),
  },

  Activity: {
    capacity: async ({ id }, _, { loaders }) => (await loaders.seats.load(id))?.capacity ?? 0,
    remaining: (activity, _, context) => remaining(activity, context),
    status: (activity, _, context) => saleStatus(activity, context, () => remaining(activity, context)),
    requires: requirementsOf,
    viewerRegistration({ id }, _, { loaders, caller }) {
      const user = caller();
      return user && loaders.confirmedRegistration.load({ saleId: id, userId: user.id });
    },
    registrations: ({ id }, page, { loaders }) =>
      connection(page, {
        cursors,
        pages: loaders.registrationsOfActivity,
        rows: loaders.registration,
        within: id,
        filter: peopleFilter(page),
      }),
  },

  Registration: {
    activity: async ({ activityId }, _, { loaders }) => (await loaders.activity.load(activityId))!,
  },

  Viewer: {
    registrations: ({ userId }, page, { loaders }) =>
      connection(page, {
        cursors,
        pages: loaders.registrationsOfUser,
        rows: loaders.registration,
        within: userId,
      }),
  },

  Mutation: {
    ...claimMutations,
    createActivity: inTurn(
      ({ input }) => ({ locks: joining(input) }),
      (_, { input }, { commands }) => commands.createActivity(checked(NewActivity, input)),
    ),
    updateActivity: inTurn(
      ({ id, input }) => ({
        locks: [...joining(input), ...turnAt(PLACES.locks.counter, id).locks],
        urgent: isUrgent(input),
      }),
      (_, { id, input }, { commands }) => commands.updateActivity({ id, ...checked(ActivityChanges, input) }),
    ),
    deleteActivity: inTurn(
      ({ id }) => turnAt(PLACES.locks.counter, id, { long: true }),
      (_, { id }, { commands }) => commands.deleteActivity({ id }),
    ),
  },

  RegistrationPayload: {
    // Checked again here: a replay may come from someone who is no longer an admin.
    registration: ({ registrationId, made }, _, { loaders, caller }) =>
      made?.[0] ??
      (registrationId
        ? loaders.registration.load(registrationId).then((row) => ifVisible(row, caller()))
        : null),
    activity: ({ activityId }, _, { loaders }) => loadIfNamed(loaders.activity, activityId),
  },

  ActivityPayload: {
    activity: ({ activityId }, _, { loaders }) => loadIfNamed(loaders.activity, activityId),
  },

  Subscription: {
    activityChanged: live((_: unknown, { id }: SubscriptionActivityChangedArgs, { loaders }: Context) =>
      loaders.activity.load(id),
    ),
  },
};
