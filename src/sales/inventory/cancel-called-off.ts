import { type Query, raw, type Sql, sql } from '../../adapters/public.js';
import { lockCounter } from './counters.js';
import { PLACES, type SaleKind, UNITS } from './kinds.js';
import { giveBackUses, removeEntries } from './leave-lines.js';
import { BY_INDEX_ORDER } from './probes.js';
import { saleJob } from './sale-job.js';

/** A step ends this many holdings and this many entries. Each logs three tags, and all of them must fit in a poll. */
const STEP_SIZE = raw('1000');

/** The lock timeout keeps a stuck counter from holding one of the job's two connections. */
const SETTINGS = sql`select ${BY_INDEX_ORDER}, set_config('enable_seqscan', 'off', true),
  set_config('lock_timeout', '250', true)`;

/**
 * Cancels the people of the sales that are called off. Each step is a transaction about one sale, outside the queues,
 * and the rows that are left are all its state. So any instance can take the next step, whatever became of the last.
 */
export const cancelCalledOff = saleJob<{ id: string; holds: boolean }>({
  everyMs: 250,
  atOnce: 2,
  // The order changes with each run, so that a small sale does not wait for two large ones.
  sales: sql`sale_id as id, exists(select from sku where id = sale_id) as holds from call_off order by random()`,
  step: (store, { id, holds }) => store.write((_em, query) => takeStep(query, holds ? UNITS : PLACES, id)),
});

/** Selects the ids of a sale's rows. `between` and the order keep the plan on the partial index of the sale and the user. */
const firstRows = (table: Sql, saleColumn: Sql, saleId: string, condition: Sql): Sql =>
  sql`select id from ${table} where ${saleColumn} between ${saleId} and ${saleId} and ${condition}
    order by ${saleColumn}, user_id limit ${STEP_SIZE}`;

/**
 * Tells whether it made progress. It does not lock the sale's parent, and so delays none of the parent's other sales:
 * it only frees units, and a claim that has not seen that errs on the safe side.
 */
async function takeStep(query: Query, kind: SaleKind, saleId: string): Promise<boolean> {
  await query(SETTINGS);
  const own = await query(sql`select from call_off where sale_id = ${saleId} for update skip locked`);
  if (own.length === 0) return false;
  await lockCounter(query, kind, saleId);

  const isLive = kind.holds ? sql`status in ('HELD', 'CONFIRMED')` : kind.isActive;
  const holdings = firstRows(kind.holdings, kind.saleId, saleId, isLive);
  const entries = firstRows(sql`waitlist_entry`, sql`sale_id`, saleId, sql`status = 'WAITING'`);
  // A row that someone is changing by hand is left for a later step, and holds up no other.
  const among = (rows: Sql): Sql => sql`id = any(array(${rows} for update skip locked))`;
  const cancelled = await query(cancelHoldings(kind, saleId, among(holdings)));
  const removed = await query(removeEntries(kind, among(entries)));
  if (cancelled.length + removed.length > 0) return true;
  await query(sql`delete from call_off
    where sale_id = ${saleId} and cardinality(array(${holdings})) = 0 and cardinality(array(${entries})) = 0`);
  return false;
}

/** It gives a row if it changed any. A hold that has run out had ended already, so it is recorded as expired. */
function cancelHoldings(kind: SaleKind, saleId: string, which: Sql): Sql {
  const { holds, holdings, counters, isActive, quantity, counts } = kind;
  // A count stops at zero, as a row that was inserted by hand may never have been counted.
  const [held, sold] = [sql`least(was_held, ${counts.held})`, sql`least(was_sold, ${counts.sold})`];
  const setCounts = holds
    ? sql`stock = stock + ${held} + ${sold}, held = held - ${held}, sold = sold - ${sold}`
    : sql`remaining = remaining + ${sold}`;
  return sql`with chosen as (
      select id as chosen_id, status as was from ${holdings} where ${which}
    ), ended as (
      update ${holdings} set status = case when ${isActive} then 'CANCELLED' else 'EXPIRED' end,
        cancelled_at = case when ${isActive} then clock_timestamp() end ${raw(holds ? ', expires_at = null' : '')}
      from chosen where id = chosen_id returning was, code_id, ${quantity} as units
    ), given_back as (${giveBackUses(sql`ended`)})
    update ${counters} set ${setCounts} from (
      select coalesce(sum(units) filter (where was = 'HELD'), 0) as was_held,
        coalesce(sum(units) filter (where was = 'CONFIRMED'), 0) as was_sold
      from ended having count(*) > 0
    ) as freed
    where ${kind.saleId} = ${saleId} returning 1`;
}
