import {
  type BreakwaterContext,
  canonicalUuid,
  inGroups,
  inTurn,
  live,
  type Lock,
} from '../../core/index.js';
import type { Resolvers } from '../generated/resolvers.js';
import type {
  MutationRegisterArgs,
  MutationSwapRegistrationArgs,
  SubscriptionActivityChangedArgs,
} from '../generated/types.js';
import { ifVisible, signedIn } from '../../server/index.js';
import { list } from '../lists/list.js';
import { checkedAnswers } from '../questions/input.js';
import { seriesLock } from '../series/lock.js';
import { connection } from '../shared/connection.js';
import { isUrgent, turnAt } from '../shared/counters.js';
import { cursorsOf } from '../shared/cursor.js';
import { checked } from '../shared/input.js';
import { personOf } from '../shared/person.js';
import { loadIfNamed } from '../shared/results.js';
import { saleStatus, shownOnOffer } from '../shared/sale.js';
import type { SeatsClaim } from './claims.js';
import { ActivityChanges, NewActivity } from './input.js';
import { scoped, seatsHandler } from './handler.js';
import { seatsLock } from './seats.js';
import type { ActivityValue } from './values.js';
import type * as commands from './commands.js';
import type * as loaders from './loaders.js';

export type Context = BreakwaterContext<typeof loaders, typeof commands>;

/** An activity that was inserted by hand without its counter has no places. */
async function remaining(activity: ActivityValue, context: Context): Promise<number> {
  const seats = await context.loaders.seats.load(activity.id);
  return seats ? shownOnOffer(seats.remaining, seats.waiting, activity, context) : 0;
}

/** An activity joins a series under its lock, so that no sign-up is being counted meanwhile. */
const joining = ({ seriesId }: { seriesId?: string | null }): Lock[] =>
  turnAt(seriesLock, seriesId ?? '').locks;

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
    questions: async ({ id }, _, { loaders }) => (await loaders.questions.load(id)) ?? [],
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
        filter: page.status ?? undefined,
      }),
  },

  Question: {
    choices: async ({ activityId, key }, _, { loaders }) =>
      (await loaders.choices.load({ activityId, key })) ?? [],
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
    register: inGroups(
      seatsHandler,
      ({ activityId, answers }: MutationRegisterArgs, { caller }: Context): SeatsClaim =>
        scoped({
          kind: 'sign up',
          activityId: canonicalUuid(activityId),
          answers: checkedAnswers(answers),
          ...personOf(caller()),
        }),
    ),
    swapRegistration: inGroups(
      seatsHandler,
      ({ id, toActivityId, answers }: MutationSwapRegistrationArgs, { caller }: Context): SeatsClaim => ({
        kind: 'swap',
        id: canonicalUuid(id),
        activityId: canonicalUuid(toActivityId),
        answers: checkedAnswers(answers),
        ...personOf(caller()),
      }),
    ),
    cancelRegistration: inGroups(seatsHandler, ({ id }: { id: string }, { caller }: Context): SeatsClaim => ({
      kind: 'cancel',
      id: canonicalUuid(id),
      caller: signedIn(caller()),
    })),
    createActivity: inTurn(
      ({ input }) => ({ locks: joining(input) }),
      (_, { input }, { commands }) => commands.createActivity(checked(NewActivity, input)),
    ),
    updateActivity: inTurn(
      ({ id, input }) => ({
        locks: [...joining(input), ...turnAt(seatsLock, id).locks],
        urgent: isUrgent(input),
      }),
      (_, { id, input }, { commands }) => commands.updateActivity({ id, ...checked(ActivityChanges, input) }),
    ),
    deleteActivity: inTurn(
      ({ id }) => turnAt(seatsLock, id, { long: true }),
      (_, { id }, { commands }) => commands.deleteActivity({ id }),
    ),
  },

  RegistrationPayload: {
    // Checked again here: a replay may come from someone who is no longer an admin.
    registration: async ({ registrationId }, _, { loaders, caller }) =>
      ifVisible(await loadIfNamed(loaders.registration, registrationId), caller()),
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
