import { type Sql, sql } from '../../adapters/public.js';
import { EVENT_COLUMNS, FEED } from '../events/statements.js';
import type { Delivery } from './post.js';
import type { Receiver } from './settings.js';

const BATCH_EVENTS = 200;

export interface Batch {
  deliveredThrough: number;
  failures: number;
  /** Null while there is nothing to send, or a retry is not yet due. */
  deliveries: Delivery[] | null;
}

const ORDER_TERMS = sql`json_build_object(
  'quantity', quantity, 'unitPriceCents', unit_price_cents, 'currency', currency, 'reference', reference)`;

/** A wait holds only for the address that caused it: during a deployment, instances may have different URLs. */
export const nextBatch = ({ name, address }: Receiver): Sql => sql`
  select /* background */ delivered_through::float8 as "deliveredThrough", failures, (
    select json_agg(delivery order by number) from (
      select event.*, name, email, terms from (
        select ${EVENT_COLUMNS} from sale_event
        where number > delivered_through and (coalesce(retry_at <= now(), true) or address <> ${address})
        order by number limit ${BATCH_EVENTS}
      ) event left join lateral (
        select name, email, null::json as terms from registration where id = "subjectId" and type like 'registration.%'
        union all select name, email, ${ORDER_TERMS} from sku_order where id = "subjectId" and type like 'order.%'
        union all select name, email, null from waitlist_entry where id = "subjectId" and type like 'waitlist.%'
        union all select name, email, ${ORDER_TERMS} from webhook_contact where subject_id = "subjectId"
        limit 1
      ) subject on true
    ) delivery
  ) as deliveries
  from webhook_cursor where receiver = ${name}`;

export interface Failure {
  reason: string;
  /** In a row, with this one. */
  count: number;
  /** `Infinity` stops the sending. */
  retryInMs: number;
}

/** Changes nothing if someone else has moved the cursor: an operator, or the successor of a paused instance. */
export function advance({ name, address }: Receiver, from: number, to: number, failure?: Failure): Sql {
  const retryAt =
    failure?.retryInMs === Infinity
      ? sql`'infinity'`
      : sql`now() + ${failure?.retryInMs}::float8 * interval '1 ms'`;
  return sql`update /* background */ webhook_cursor set delivered_through = ${to}, address = ${address},
      failures = ${failure?.count ?? 0}, last_failure = ${failure?.reason}, retry_at = ${retryAt}
    where receiver = ${name} and delivered_through = ${from}`;
}

export interface WebhookStatus {
  receiver: string;
  /** Events that are kept, and that it has not taken. */
  backlog: number;
  /** The age of the first of them. */
  lagSeconds: number;
  failures: number;
  lastFailure: string | null;
  /** It answered 410, and gets nothing until its cursor is moved or its URL changes. */
  stopped: boolean;
}

/** An event that is still to be numbered counts for the lag too, so that a stuck feed does not look quiet. */
export const STATUSES = sql`
  select /* background */ receiver, failures, last_failure as "lastFailure",
    coalesce(retry_at = 'infinity', false) as stopped,
    (numbered_through - greatest(delivered_through, pruned_through))::float8 as backlog,
    greatest(0, extract(epoch from now() - coalesce(
      (select created_at from sale_event where number > delivered_through order by number limit 1),
      (select created_at from sale_event_pending order by arrival limit 1)
    )))::float8 as "lagSeconds"
  from webhook_cursor, ${FEED} order by receiver`;
