import { defineLoader, entityLoader, sql } from '../../adapters/public.js';
import { conditions, type Filter } from '../lists/filter.js';
import { activitiesIn, loadPhases } from '../lists/phases.js';
import { peoplePages } from '../lists/people-pages.js';
import { pagesOf, pagesOfUser } from '../shared/pages.js';
import { type OwnKey, ownRows } from '../shared/rows.js';
import { Activity, ActivitySeats, Registration } from '../model/activities.js';

export const activity = entityLoader(Activity, 'id', { name: 'activity', shared: true });

export const activityPage = pagesOf<Filter>('activityPage', 'activity', (filter) =>
  conditions('title', filter),
);

export const activitiesInPhase = defineLoader({
  name: 'activitiesInPhase',
  version: 2,
  shared: true,
  reads: { table: 'activity', list: true },
  load: loadPhases('activity', activitiesIn),
  endsAt: ({ endsAtMs }) => endsAtMs,
});

export const seats = entityLoader(ActivitySeats, 'activityId', { name: 'seats', shared: true, rows: 'one' });

export const registration = entityLoader(Registration, 'id', {
  name: 'registration',
  shared: true,
  personal: true,
});

export const registrationsOfUser = pagesOfUser('registrationsOfUser', 'registration');

export const registrationsOfActivity = peoplePages(
  'registrationsOfActivity',
  { table: 'registration', saleColumn: 'activity_id' },
  (status: Registration['status']) => [sql`status = ${status}`],
);

const confirmed = ownRows(Registration, 'activity_id', sql`status = 'CONFIRMED'`);

export const confirmedRegistration = defineLoader({
  name: 'confirmedRegistration',
  shared: true,
  version: 2,
  // By the user, not the activity: otherwise each sign-up in a rush would outdate everyone's entry.
  reads: { table: 'registration', by: 'user_id', key: 'text', of: ({ userId }: OwnKey) => userId },
  load: async (keys: OwnKey[], em, query) =>
    new Map(Array.from(await confirmed(keys, em, query), ([key, [row]]) => [key, row!])),
});
