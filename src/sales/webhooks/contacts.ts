import { sql } from '../../adapters/public.js';
import { autocommit, type Store } from '../shared/autocommit.js';

const CHUNK_ROWS = 5000;
/** What is left after ten million rows waits for the next run. */
const MAX_CHUNKS = 2000;

// The time only narrows the search: a long transaction's event is older than those that are numbered before it.
const PRUNE = sql`with /* background */ gone as (
    delete from webhook_contact where subject_id = any(array(
      select subject_id from webhook_contact contact
      where last_event_at <= coalesce((select created_at from sale_event order by number limit 1), 'infinity')
        and not exists(select from sale_event where user_id = contact.user_id and subject_id = contact.subject_id)
        and not exists(select from sale_event_pending where subject_id = contact.subject_id)
      limit ${CHUNK_ROWS}
    )) returning 1
  ) select count(*)::int as deleted from gone`;

/** Deletes what was kept of each deleted subject whose last event has been pruned. */
export async function pruneContacts(store: Store): Promise<void> {
  for (let chunk = 0; chunk < MAX_CHUNKS; chunk++) {
    const [row] = await autocommit<{ deleted: number }>(store, PRUNE);
    if (row!.deleted < CHUNK_ROWS) return;
  }
}
