import { type Sql, sql } from '../../adapters/public.js';
import { autocommit, type Store } from '../shared/autocommit.js';
import type { Receiver } from './settings.js';

/** Gives a receiver that has no cursor the furthest one that meets the condition and belongs to none of `names`. */
const takeOver = ({ name }: Receiver, names: string[], condition: Sql): Sql => sql`
  update /* background */ webhook_cursor set receiver = ${name}
  where not exists(select from webhook_cursor where receiver = ${name}) and receiver = (
    select receiver from webhook_cursor where receiver <> all(${names}::text[]) and ${condition}
    order by delivered_through desc limit 1
  )`;

/** Release 0.2 named each cursor by its address, which has a slash. No instance has started since. */
const ALL_UNNAMED = sql`not exists(select from webhook_cursor where receiver not like '%/%')`;

/** What went wrong at the old URL says nothing about a new one. */
const addOrReaddress = ({ name, address }: Receiver): Sql => sql`
  insert /* background */ into webhook_cursor as known (receiver, address, delivered_through)
  select ${name}::text, ${address}::text, numbered_through from sale_event_feed
  on conflict (receiver) do update set address = excluded.address, failures = 0, last_failure = null, retry_at = null
  where known.address is distinct from excluded.address`;

/**
 * Makes sure that each receiver has a cursor. It finds its own by its name, or else by its URL, so either may
 * change. One that is new in both starts from now. Instances may run this at the same time.
 */
export async function registerReceivers(store: Store, receivers: readonly Receiver[]): Promise<void> {
  const names = receivers.map(({ name }) => name);
  for (const receiver of receivers) {
    await autocommit(store, takeOver(receiver, names, sql`address = ${receiver.address}`));
    // The URL of the only receiver was changed together with the upgrade.
    if (receivers.length === 1) await autocommit(store, takeOver(receiver, names, ALL_UNNAMED));
    await autocommit(store, addOrReaddress(receiver));
  }
}
