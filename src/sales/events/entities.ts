import { EntitySchema } from '@mikro-orm/postgresql';
import { createdAtColumn, instantColumn } from '../model/columns.js';

interface Change {
  id: string;
  type: string;
  userId: string;
  subjectId: string;
  saleId: string;
  createdAt: Date;
}

// No foreign keys: an event outlives its subject and its sale.
const changeColumns = {
  type: { type: 'text' },
  userId: { type: 'text' },
  subjectId: { type: 'uuid' },
  saleId: { type: 'uuid' },
} as const;

/** As a trigger wrote it. Transactions commit out of the order of `arrival`, so no reader can page by that. */
export const PendingSaleEvent = new EntitySchema<Change & { arrival: bigint }>({
  name: 'PendingSaleEvent',
  tableName: 'sale_event_pending',
  properties: {
    arrival: { type: 'bigint', primary: true },
    id: { type: 'uuid', defaultRaw: 'gen_random_uuid()' },
    ...changeColumns,
    createdAt: createdAtColumn,
  },
});

/** Numbers have no gaps, and become visible in their order. */
export const SaleEvent = new EntitySchema<Change & { number: bigint }>({
  name: 'SaleEvent',
  properties: {
    number: { type: 'bigint', primary: true, autoincrement: false },
    id: { type: 'uuid' },
    ...changeColumns,
    createdAt: instantColumn,
  },
});

interface Feed {
  onlyRow: boolean;
  numberedThrough: bigint;
  prunedThrough: bigint;
  /** The number of the last order's event that was pruned. */
  ordersPrunedThrough: bigint;
}

/** One row, which whoever numbers or prunes has locked. */
export const SaleEventFeed = new EntitySchema<Feed>({
  name: 'SaleEventFeed',
  properties: {
    onlyRow: { type: 'boolean', primary: true, default: true },
    numberedThrough: { type: 'bigint', default: 0 },
    prunedThrough: { type: 'bigint', default: 0 },
    ordersPrunedThrough: { type: 'bigint', default: 0 },
  },
});
