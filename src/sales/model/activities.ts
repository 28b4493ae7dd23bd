import { EntitySchema, type HiddenProps, type OptionalProps } from '@mikro-orm/postgresql';
import type { Answer, Asking } from './questions.js';
import {
  askingColumns,
  codeIdColumn,
  type Contact,
  contactIndexes,
  type SaleRequirements,
  saleRequirementColumns,
  contactColumns,
  createdAtColumn,
  idColumn,
  index,
  jsonList,
  lineColumns,
  type LineCounts,
  type Listing,
  listingColumns,
  listingIndexes,
  optionalInstant,
  parentColumn,
  type SaleWindow,
  saleWindowCheck,
  saleWindowColumns,
} from './columns.js';

export interface Activity extends SaleWindow, SaleRequirements, Listing, Asking {
  [OptionalProps]?:
    'description' | 'opensAt' | 'paused' | 'unlisted' | 'requiresCode' | keyof Asking | 'createdAt';
  [HiddenProps]?: keyof Asking;
  id: string;
  title: string;
  description: string;
  seriesId: string | null;
  createdAt: Date;
}

export const Activity = new EntitySchema<Activity>({
  name: 'Activity',
  properties: {
    id: idColumn,
    title: { type: 'text' },
    description: { type: 'text', default: '' },
    ...saleWindowColumns,
    ...listingColumns,
    ...saleRequirementColumns,
    ...askingColumns,
    seriesId: {
      kind: 'm:1',
      entity: 'Series',
      fieldName: 'series_id',
      ...parentColumn,
      nullable: true,
      deleteRule: 'set null',
    },
    createdAt: createdAtColumn,
  },
  indexes: [
    { properties: ['createdAt', 'id'] },
    ...listingIndexes('activity'),
    index('activity', 'opening', '(opens_at, id)'),
    index('activity', 'ending', '(least(closes_at, called_off_at), id)'),
    index('activity', 'series', '(series_id, created_at, id) where series_id is not null'),
  ],
  checks: [{ name: 'activity_title_check', expression: "btrim(title) <> ''" }, saleWindowCheck('activity')],
});

/** A table of its own, so that a sign-up does not outdate the cached description. */
export interface ActivitySeats extends LineCounts {
  [OptionalProps]?: keyof LineCounts;
  activityId: string;
  capacity: number;
  remaining: number;
}

export const ActivitySeats = new EntitySchema<ActivitySeats>({
  name: 'ActivitySeats',
  properties: {
    activityId: { kind: '1:1', entity: 'Activity', fieldName: 'activity_id', primary: true, ...parentColumn },
    capacity: { type: 'integer' },
    remaining: { type: 'integer' },
    ...lineColumns,
  },
  indexes: [index('activity_seats', 'waiting', '(activity_id) where waiting > 0')],
  checks: [
    { name: 'activity_seats_remaining_check', expression: 'remaining >= 0 and remaining <= capacity' },
  ],
});

export interface Registration extends Contact {
  [OptionalProps]?: 'status' | 'answers' | 'createdAt';
  id: string;
  activityId: string;
  userId: string;
  status: 'CONFIRMED' | 'CANCELLED';
  answers: Answer[];
  codeId: string | null;
  createdAt: Date;
  cancelledAt: Date | null;
}

export const Registration = new EntitySchema<Registration>({
  name: 'Registration',
  properties: {
    id: idColumn,
    activityId: { kind: 'm:1', entity: 'Activity', fieldName: 'activity_id', ...parentColumn },
    userId: { type: 'text' },
    status: { enum: true, items: ['CONFIRMED', 'CANCELLED'], default: 'CONFIRMED' },
    ...contactColumns,
    answers: jsonList,
    codeId: codeIdColumn,
    createdAt: createdAtColumn,
    cancelledAt: optionalInstant,
  },
  indexes: [
    { properties: ['activityId', 'createdAt', 'id'] },
    { properties: ['userId', 'createdAt', 'id'] },
    ...contactIndexes('registration', 'activity_id'),
    index('registration', 'cancelled', `(activity_id, created_at, id) where status = 'CANCELLED'`),
    {
      name: 'registration_confirmed_unique',
      expression: `create unique index registration_confirmed_unique on registration (activity_id, user_id)
        include (id) where status = 'CONFIRMED'`,
    },
  ],
});
