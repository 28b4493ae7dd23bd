import { EntitySchema, type OptionalProps } from '@mikro-orm/postgresql';
import {
  codeIdColumn,
  type Contact,
  jsonList,
  contactColumns,
  createdAtColumn,
  idColumn,
  optionalInstant,
  optionalText,
  parentColumn,
} from './columns.js';
import type { Answer } from './questions.js';

export interface Order extends Contact {
  [OptionalProps]?: 'status' | 'quantity' | 'currency' | 'answers' | 'createdAt';
  id: string;
  skuId: string;
  userId: string;
  /** Still HELD between `expiresAt` and the next sweep, so read it through `orderStatus`. */
  status: 'HELD' | 'CONFIRMED' | 'CANCELLED' | 'EXPIRED';
  quantity: number;
  unitPriceCents: number;
  currency: string;
  createdAt: Date;
  expiresAt: Date | null;
  confirmedAt: Date | null;
  cancelledAt: Date | null;
  reference: string | null;
  answers: Answer[];
  codeId: string | null;
}

export const Order = new EntitySchema<Order>({
  name: 'Order',
  tableName: 'sku_order',
  properties: {
    id: idColumn,
    skuId: { kind: 'm:1', entity: 'Sku', fieldName: 'sku_id', ...parentColumn },
    userId: { type: 'text' },
    status: { enum: true, items: ['HELD', 'CONFIRMED', 'CANCELLED', 'EXPIRED'], default: 'HELD' },
    quantity: { type: 'integer', default: 1 },
    unitPriceCents: { type: 'integer' },
    currency: { type: 'text', default: 'USD' },
    createdAt: createdAtColumn,
    expiresAt: optionalInstant,
    confirmedAt: optionalInstant,
    cancelledAt: optionalInstant,
    reference: optionalText,
    ...contactColumns,
    answers: jsonList,
    codeId: codeIdColumn,
  },
});
