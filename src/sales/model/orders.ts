import { EntitySchema, type OptionalProps } from '@mikro-orm/postgresql';
import {
  codeIdColumn,
  type Contact,
  contactIndexes,
  jsonList,
  contactColumns,
  createdAtColumn,
  idColumn,
  index,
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
  indexes: [
    { properties: ['skuId', 'createdAt', 'id'] },
    { properties: ['userId', 'createdAt', 'id'] },
    ...contactIndexes('sku_order', 'sku_id'),
    index('sku_order', 'settled', `(sku_id, status, created_at, id) where status <> 'HELD'`),
    {
      name: 'sku_order_standing_index',
      expression: `create index sku_order_standing_index on sku_order (sku_id, user_id)
        include (status, quantity, expires_at) where status in ('HELD', 'CONFIRMED')`,
    },
    {
      name: 'sku_order_due_index',
      expression: `create index sku_order_due_index on sku_order (expires_at) include (sku_id) where status = 'HELD'`,
    },
  ],
  checks: [
    { name: 'sku_order_quantity_check', expression: 'quantity > 0' },
    { name: 'sku_order_unit_price_cents_check', expression: 'unit_price_cents >= 0' },
    { name: 'sku_order_currency_check', expression: "currency ~ '^[A-Z]{3}$'" },
    {
      name: 'sku_order_hold_ends_check',
      expression: "status <> 'HELD' or expires_at is not null and isfinite(expires_at)",
    },
  ],
});
