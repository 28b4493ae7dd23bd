import { sql } from '../../adapters/public.js';
import { autocommit, type Store } from '../shared/autocommit.js';
import type { Retention } from './retention.js';

/** Some tens of milliseconds of work, under the feed's lock. */
const CHUNK_ROWS = 5000;
/** What is left after ten million rows waits for the next run. */
const MAX_CHUNKS = 2000;

/**
 * Moves the events that have become visible into the feed. One of an open transaction is simply not seen yet, so
 * nothing waits for it. The feed's row stays locked until the commit, so no lower number can appear behind a reader.
 */
export async function numberEvents(store: Store): Promise<void> {
  for (let chunk = 0; chunk < MAX_CHUNKS; chunk++) {
    const [row] = await autocommit<{ moved: number }>(
      store,
      sql`select /* background */ number_sale_events(${CHUNK_ROWS}) as moved`,
    );
    if (row!.moved < CHUNK_ROWS) return;
  }
}

/**
 * Deletes from the start of the feed up to the first event that is still kept, and notes how far it got. An event
 * that any receiver of webhooks has yet to take is kept for longer.
 */
export async function pruneEvents(store: Store, { days, owedDays }: Retention): Promise<void> {
  const statement = sql`with /* background */ oldest as (
      select number, created_at < now() - make_interval(hours => case
        when number > (select min(delivered_through) from webhook_cursor) then ${owedDays * 24}::int
        else ${days * 24}::int
      end) as due
      from sale_event order by number limit ${CHUNK_ROWS}
    ), gone as (
      delete from sale_event
      where number < (select coalesce(min(number) filter (where not due), max(number) + 1) from oldest)
      returning number, type
    )
    update sale_event_feed set
      pruned_through = greatest(pruned_through, (select max(number) from gone)),
      orders_pruned_through = greatest(orders_pruned_through, (select max(number) from gone where type like 'order.%'))
    where exists(select from gone)
    returning (select count(*)::int from gone) as deleted`;
  for (let chunk = 0; chunk < MAX_CHUNKS; chunk++) {
    const [row] = await autocommit<{ deleted: number }>(store, statement);
    if (row?.deleted !== CHUNK_ROWS) return;
  }
}
