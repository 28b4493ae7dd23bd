import { EntitySchema, type HiddenProps, type OptionalProps } from '@mikro-orm/postgresql';
import type { Answer, Question } from './questions.js';
import {
  type Contact,
  contactColumns,
  createdAtColumn,
  idColumn,
  jsonList,
  lineColumns,
  type LineCounts,
  type Listing,
  listingColumns,
  optionalInstant,
  parentColumn,
  type SaleWindow,
  saleWindowColumns,
} from './columns.js';

export interface Activity extends SaleWindow, Listing {
  [OptionalProps]?: 'description' | 'opensAt' | 'paused' | 'unlisted' | 'questions' | 'createdAt';
  [HiddenProps]?: 'questions';
  id: string;
  title: string;
  description: string;
  questions: Question[];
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
    // Up to a megabyte, so a page of activities must not load them. They have loaders of their own.
    questions: { ...jsonList, hidden: true, lazy: true },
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
});

export interface Registration extends Contact {
  [OptionalProps]?: 'status' | 'answers' | 'createdAt';
  id: string;
  activityId: string;
  userId: string;
  status: 'CONFIRMED' | 'CANCELLED';
  answers: Answer[];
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
    createdAt: createdAtColumn,
    cancelledAt: optionalInstant,
  },
});
