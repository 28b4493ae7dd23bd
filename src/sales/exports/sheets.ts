import { raw, type Sql, sql } from '../../adapters/public.js';
import { isoText } from '../events/statements.js';
import { AWAITS_DRAW } from '../inventory/draw.js';
import { rankInLine } from '../lists/rank-in-line.js';
import type { Asked } from './headings.js';

/** What one kind of export is made of. */
export interface Sheet {
  table: string;
  saleColumn: string;
  /** The columns that order a sale's rows, with their types. They are unique together, and an index has them. */
  order: Record<string, string>;
  statuses: readonly string[];
  /** By heading. */
  columns: Record<string, Sql>;
  /** By the parameter that names it. A request gives one of them. */
  parents: Record<string, Parent>;
}

/** What an export is of. */
export interface Parent {
  noun: string;
  /** Selects an `Outline`, if it exists. */
  outline(id: string): Sql;
}

export interface Outline {
  /** The activity, the SKU, or the product's SKUs. */
  saleIds: string[];
  questions: Asked[];
  formerQuestions: Asked[];
}

const labelled = (column: string): Sql =>
  raw(`to_json(array(select json_build_object('key', question -> 'key', 'label', coalesce(question -> 'label', question -> 'key'))
    from jsonb_array_elements(${column}) as question))`);

const QUESTIONS = sql`${labelled('questions')} as questions, ${labelled('former_questions')} as "formerQuestions"`;

const activity: Parent = {
  noun: 'activity',
  outline: (id) => sql`select array[id::text] as "saleIds", ${QUESTIONS} from activity where id = ${id}`,
};

const sku: Parent = {
  noun: 'SKU',
  outline: (id) => sql`select array[sku.id::text] as "saleIds", ${QUESTIONS}
    from sku join product on product.id = product_id where sku.id = ${id}`,
};

const product: Parent = {
  noun: 'product',
  outline: (id) => sql`select
      array(select id::text from sku where product_id = product.id order by position) as "saleIds", ${QUESTIONS}
    from product where id = ${id}`,
};

const sale: Parent = {
  noun: 'activity or SKU',
  outline: (id) => sql`${activity.outline(id)} union all ${sku.outline(id)}`,
};

const OLDEST_FIRST = { created_at: 'timestamptz', id: 'uuid' };

const person = { id: raw('id'), userId: raw('user_id'), name: raw('name'), email: raw('email') };

export const registrations: Sheet = {
  table: 'registration',
  saleColumn: 'activity_id',
  order: OLDEST_FIRST,
  statuses: ['CONFIRMED', 'CANCELLED'],
  columns: {
    ...person,
    status: raw('status'),
    createdAt: isoText('created_at'),
    cancelledAt: isoText('cancelled_at'),
  },
  parents: { activityId: activity },
};

// A hold ends at its `expiresAt`, not when the sweeper gets to it.
const ORDER_STATUS = `case when status = 'HELD' and expires_at <= now() then 'EXPIRED' else status end`;

export const orders: Sheet = {
  table: 'sku_order',
  saleColumn: 'sku_id',
  order: OLDEST_FIRST,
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
  parents: { productId: product, skuId: sku },
};

/** In order of arrival, which a draw during the export cannot change. `numberInLine` has the order of the line. */
export const waitlist: Sheet = {
  table: 'waitlist_entry',
  saleColumn: 'sale_id',
  order: { ticket: 'integer' },
  statuses: ['WAITING', 'SERVED', 'LEFT', 'SKIPPED'],
  columns: {
    ...person,
    status: raw('status'),
    numberInLine: sql`(select ${rankInLine} from waitlist as line
      where line.sale_id = waitlist_entry.sale_id and not ${AWAITS_DRAW})`,
    removed: raw('removed::text'),
    registrationId: raw('registration_id'),
    orderId: raw('order_id'),
    createdAt: isoText('created_at'),
  },
  parents: { saleId: sale },
};
