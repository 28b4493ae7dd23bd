import { defineLoader, entityLoader, sql } from '../../adapters/public.js';
import { conditions, type Filter } from '../lists/filter.js';
import { activitiesIn, loadPhases } from '../lists/phases.js';
import { pagesOf, pagesWithin } from '../shared/pages.js';
import { type OwnKey, ownRows } from '../shared/rows.js';
import { Activity, ActivitySeats, Registration } from '../model/activities.js';
import type { QuestionValue } from '../model/values.js';

export const activity = entityLoader(Activity, 'id', { name: 'activity', shared: true });

/** An activity's questions without their choices. Choices are loaded when asked for, and so count against an answer's limits. */
export const questions = defineLoader({
  name: 'questions',
  shared: true,
  reads: { table: 'activity', by: 'id', key: 'uuid' },
  async load(ids: string[], _em, query) {
    const rows = await query<{ id: string; questions: QuestionValue[] }>(sql`
      select id, jsonb_agg(question - 'choices' || jsonb_build_object('activityId', id) order by n) as questions
      from activity, jsonb_array_elements(questions) with ordinality as asked (question, n)
      where id = any(${ids}) group by id`);
    const found = new Map(rows.map((row) => [row.id, row.questions]));
    return new Map(ids.map((id) => [id, found.get(id) ?? []]));
  },
});

type QuestionKey = Pick<QuestionValue, 'activityId' | 'key'>;

export const choices = defineLoader({
  name: 'choices',
  shared: true,
  reads: { table: 'activity', by: 'id', key: 'uuid', of: ({ activityId }: QuestionKey) => activityId },
  async load(keys: QuestionKey[], _em, query) {
    const names = keys.map(({ activityId, key }) => `${activityId} ${key}`);
    const rows = await query<{ name: string; choices: string[] }>(sql`
      select name, question -> 'choices' as choices
      from activity, jsonb_array_elements(questions) as question, concat(id, ' ', question ->> 'key') as name
      where id = any(${keys.map(({ activityId }) => activityId)}) and name = any(${names})`);
    const found = new Map(rows.map((row) => [row.name, row.choices]));
    return new Map(keys.map((key, index) => [key, found.get(names[index]!) ?? []]));
  },
});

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

export const registrationsOfUser = pagesWithin('registrationsOfUser', {
  table: 'registration',
  by: 'user_id',
  key: 'text',
});

export const registrationsOfActivity = pagesWithin(
  'registrationsOfActivity',
  { table: 'registration', by: 'activity_id', key: 'uuid' },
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
