import { raw, type Sql, sql } from '../../adapters/public.js';
import { isoText } from '../events/statements.js';

/** What one kind of export is made of. */
export interface Sheet {
  /** What its parameter names, as in `activityId`. */
  parent: 'activity' | 'product';
  table: string;
  saleColumn: string;
  statuses: readonly string[];
  /** By header. */
  columns: Record<string, Sql>;
  /** Whether its rows have a column `answers`. */
  hasAnswers: boolean;
  /** Selects an `Outline`, if the parent exists. */
  outline(id: string): Sql;
}

export interface Outline {
  /** The activity, or the product's SKUs. */
  saleIds: string[];
  /** The keys of the questions that are asked today. */
  questions: string[];
}

const person = { id: raw('id'), userId: raw('user_id'), name: raw('name'), email: raw('email') };

export const registrations: Sheet = {
  parent: 'activity',
  table: 'registration',
  saleColumn: 'activity_id',
  statuses: ['CONFIRMED', 'CANCELLED'],
  columns: {
    ...person,
    status: raw('status'),
    createdAt: isoText('created_at'),
    cancelledAt: isoText('cancelled_at'),
  },
  hasAnswers: true,
  outline: (id) => sql`select array[id::text] as "saleIds",
      jsonb_path_query_array(questions, '$[*].key') as questions
    from activity where id = ${id}`,
};

// A hold ends at its `expiresAt`, not when the sweeper gets to it.
const ORDER_STATUS = `case when status = 'HELD' and expires_at <= now() then 'EXPIRED' else status end`;

export const orders: Sheet = {
  parent: 'product',
  table: 'sku_order',
  saleColumn: 'sku_id',
  statuses: ['HELD', 'CONFIRMED', 'CANCELLED', 'EXPIRED'],
  columns: {
    ...person,
    status: raw(ORDER_STATUS),
    skuId: raw('sku_id'),
    skuName: raw('(select sku.name from sku where sku.id = sku_id)'),
    quantity: raw('quantity'),
    unitPriceCents: raw('unit_price_cents'),
    currency: raw('currency'),
    reference: raw('reference'),
    createdAt: isoText('created_at'),
    expiresAt: isoText(`(case when status = 'HELD' and expires_at > now() then expires_at end)`),
    confirmedAt: isoText('confirmed_at'),
    cancelledAt: isoText('cancelled_at'),
  },
  hasAnswers: false,
  outline: (id) => sql`select '[]'::json as questions,
      array(select id::text from sku where product_id = product.id order by position) as "saleIds"
    from product where id = ${id}`,
};
