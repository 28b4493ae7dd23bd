// The two kinds of sale. An activity has places and a SKU has units; a place is a unit that is confirmed at once.
// A "holding" is a registration or an order. A "parent" is the series or product whose rules span several sales.
import { defineLock, type Lock, raw, type Sql, sql } from '../../adapters/public.js';
import type { Outcome } from '../generated/types.js';
import type { Result } from '../shared/results.js';

export interface SaleKind {
  /** Of its claim handler. */
  name: string;
  /** Whether a new holding is only held until it is paid. Otherwise it is confirmed at once, one to each user. */
  holds: boolean;
  sales: Sql;
  counters: Sql;
  holdings: Sql;
  parents: Sql;
  /** The column that names the sale in its counter, its holdings and its waitlist. */
  saleId: Sql;
  /** The column that names the parent in the sale. */
  parentId: Sql;
  /** Of a counter: the units that are free, held and sold. */
  counts: Record<'free' | 'held' | 'sold', Sql>;
  /** Of a parent: whether it has a rule that spans its sales, and those rules as arguments of `json_build_object`. */
  parentRules: Record<'isAnySet' | 'fields', Sql>;
  /** Of a holding: how many units it is for. */
  quantity: Sql;
  /** Of a holding: whether it has its units. The wording matches the partial index on the sale and the user. */
  isActive: Sql;
  /** Locks are taken in this order: parents, counters, then holdings and waitlist entries. */
  locks: Record<'parent' | 'counter' | 'holding', (id: string) => Lock>;
  /** Results are stored with their idempotency keys, so the names of their ids must never change. */
  result(outcome: Outcome, saleId: string, holdingId?: string): Result;
}

type Tables = Pick<SaleKind, 'sales' | 'counters' | 'holdings' | 'parents' | 'saleId' | 'parentId' | 'locks'>;

function tablesOf(sales: string, counters: string, holdings: string, parents: string): Tables {
  return {
    sales: raw(sales),
    counters: raw(counters),
    holdings: raw(holdings),
    parents: raw(parents),
    saleId: raw(`${sales}_id`),
    parentId: raw(`${parents}_id`),
    locks: {
      parent: defineLock({ table: parents, by: 'id', key: 'uuid', rank: -1 }),
      counter: defineLock({ table: counters, by: `${sales}_id`, key: 'uuid' }),
      holding: defineLock({ table: holdings, by: 'id', key: 'uuid', rank: 1 }),
    },
  };
}

export const PLACES: SaleKind = {
  name: 'seats',
  holds: false,
  ...tablesOf('activity', 'activity_seats', 'registration', 'series'),
  counts: { free: sql`remaining`, held: sql`0`, sold: sql`capacity - remaining` },
  parentRules: { isAnySet: sql`true`, fields: sql`'perUserLimit', per_user_limit` },
  quantity: sql`1`,
  isActive: sql`status = 'CONFIRMED'`,
  result: (outcome, activityId, registrationId) => ({ outcome, registrationId, activityId }),
};

export const UNITS: SaleKind = {
  name: 'stock',
  holds: true,
  ...tablesOf('sku', 'sku_stock', 'sku_order', 'product'),
  counts: { free: sql`stock`, held: sql`held`, sold: sql`sold` },
  parentRules: {
    isAnySet: sql`num_nonnulls(per_user_limit, capacity, entries_per_user) > 0`,
    fields: sql`'perUserLimit', per_user_limit, 'capacity', capacity, 'entriesPerUser', entries_per_user`,
  },
  quantity: sql`quantity`,
  isActive: sql`status in ('HELD', 'CONFIRMED') and (status = 'CONFIRMED' or expires_at > statement_timestamp())`,
  result: (outcome, skuId, orderId) => ({ outcome, orderId, skuId }),
};

/** In lock order. */
export const KINDS = [PLACES, UNITS];

/** Of an order: its hold has run out, and its units are not yet back on sale. */
export const IS_DUE = sql`status = 'HELD' and expires_at <= statement_timestamp()`;

export const entryLock = defineLock({ table: 'waitlist_entry', by: 'id', key: 'uuid', rank: 1 });

/** A column of a sale's counter, whichever kind the sale is of. */
export const ofCounter = (column: Sql, saleId: Sql): Sql => sql`coalesce(
  (select ${column} from activity_seats where activity_id = ${saleId}),
  (select ${column} from sku_stock where sku_id = ${saleId}))`;
