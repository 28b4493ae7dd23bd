import { EntitySchema, type HiddenProps, type OptionalProps } from '@mikro-orm/postgresql';
import type { Answer, Asking } from './questions.js';
import {
  askingColumns,
  codeIdColumn,
  type Contact,
  type SaleRequirements,
  saleRequirementColumns,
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
});
