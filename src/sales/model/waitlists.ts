import { EntitySchema, type OptionalProps } from '@mikro-orm/postgresql';
import type { Answer } from './questions.js';
import {
  codeIdColumn,
  type Contact,
  contactColumns,
  createdAtColumn,
  idColumn,
  jsonList,
  optionalText,
  parentColumn,
} from './columns.js';

/** A sale has this row once its waitlist has been turned on. It changes seldom: the counts are on the counter. */
export interface Waitlist {
  [OptionalProps]?: 'drawn' | 'drawnTickets' | 'drawnCount' | 'bucketBits';
  /** The same as `activityId` or `skuId`, whichever is set. */
  saleId: string;
  activityId: string | null;
  skuId: string | null;
  mode: 'OFF' | 'IN_ORDER' | 'DRAW';
  /** Only a line that was or will be drawn has one. Secret until `drawn`. */
  seed: string | null;
  /** The last step of its draw is done. */
  drawn: boolean;
  /** The draw was among the tickets up to this one. */
  drawnTickets: number;
  /** How many of those were waiting at the opening. They have the first ranks in the line. */
  drawnCount: number;
  /** How many of the first bits of an entry's hash name its bucket. */
  bucketBits: number;
}

const sale = { kind: 'm:1', ...parentColumn, nullable: true, index: true } as const;

export const Waitlist = new EntitySchema<Waitlist>({
  name: 'Waitlist',
  properties: {
    saleId: { type: 'uuid', primary: true },
    activityId: { ...sale, entity: 'Activity', fieldName: 'activity_id' },
    skuId: { ...sale, entity: 'Sku', fieldName: 'sku_id' },
    mode: { enum: true, items: ['OFF', 'IN_ORDER', 'DRAW'] },
    seed: optionalText,
    drawn: { type: 'boolean', default: false },
    drawnTickets: { type: 'integer', default: 0 },
    drawnCount: { type: 'integer', default: 0 },
    bucketBits: { type: 'integer', default: 8 },
  },
});

const ofWaitlist = { kind: 'm:1', entity: 'Waitlist', fieldName: 'sale_id', ...parentColumn } as const;

const entryIdsColumn = { type: 'string[]', columnType: 'uuid[]' } as const;

export interface WaitlistEntry extends Contact {
  [OptionalProps]?: 'status' | 'early' | 'leftAfterOpening' | 'removed' | 'answers' | 'createdAt';
  id: string;
  saleId: string;
  userId: string;
  status: 'WAITING' | 'SERVED' | 'LEFT' | 'SKIPPED';
  /** Numbers a sale's entries in order of arrival, from 1. */
  ticket: number;
  /** It was made before the opening. `createdAt` cannot tell, as the opening may be moved. */
  early: boolean;
  /** It left between the opening and the last step of the draw, and so is in the draw. */
  leftAfterOpening: boolean;
  /** Someone other than its owner took it out of the line. */
  removed: boolean;
  answers: Answer[];
  codeId: string | null;
  registrationId: string | null;
  orderId: string | null;
  createdAt: Date;
}

export const WaitlistEntry = new EntitySchema<WaitlistEntry>({
  name: 'WaitlistEntry',
  properties: {
    id: idColumn,
    saleId: ofWaitlist,
    userId: { type: 'text' },
    status: { enum: true, items: ['WAITING', 'SERVED', 'LEFT', 'SKIPPED'], default: 'WAITING' },
    ticket: { type: 'integer' },
    early: { type: 'boolean', default: false },
    leftAfterOpening: { type: 'boolean', default: false },
    removed: { type: 'boolean', default: false },
    ...contactColumns,
    answers: jsonList,
    codeId: codeIdColumn,
    // These have no foreign keys. They are deleted with the same sale, and deleting each would search this table.
    registrationId: { type: 'uuid', nullable: true },
    orderId: { type: 'uuid', nullable: true },
    createdAt: createdAtColumn,
  },
});

/**
 * The result of a draw, split by the first bits of each entry's hash. One cached row tells hundreds of entrants
 * their ranks. The rows count only once the line is `drawn`.
 */
export interface WaitlistDraw {
  saleId: string;
  bucket: number;
  /** How many entries the lower buckets have. */
  placesBefore: number;
  /** In the order drawn. */
  entryIds: string[];
}

export const WaitlistDraw = new EntitySchema<WaitlistDraw>({
  name: 'WaitlistDraw',
  properties: {
    saleId: { ...ofWaitlist, primary: true },
    bucket: { type: 'integer', primary: true, autoincrement: false },
    placesBefore: { type: 'integer' },
    entryIds: entryIdsColumn,
  },
});

/** A draw has this row from its first step to its last. Whoever takes a step locks it. */
export interface WaitlistDrawProgress {
  saleId: string;
  /** The draw is among the tickets up to this one. */
  tickets: number;
  hashedTickets: number;
  sortedParts: number;
  /** How many entries the sorted parts had. */
  places: number;
}

export const WaitlistDrawProgress = new EntitySchema<WaitlistDrawProgress>({
  name: 'WaitlistDrawProgress',
  properties: {
    saleId: { ...ofWaitlist, kind: '1:1', primary: true },
    tickets: { type: 'integer' },
    hashedTickets: { type: 'integer', default: 0 },
    sortedParts: { type: 'integer', default: 0 },
    places: { type: 'integer', default: 0 },
  },
});

/** The entrants that one step has found for one range of hashes, until that range is sorted. */
export interface WaitlistDrawPart {
  saleId: string;
  part: number;
  throughTicket: number;
  entryIds: string[];
}

export const WaitlistDrawPart = new EntitySchema<WaitlistDrawPart>({
  name: 'WaitlistDrawPart',
  properties: {
    saleId: { ...ofWaitlist, primary: true },
    part: { type: 'integer', primary: true, autoincrement: false },
    throughTicket: { type: 'integer', primary: true, autoincrement: false },
    entryIds: entryIdsColumn,
  },
});
