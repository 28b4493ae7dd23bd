// Whether a transaction has written, by any means. Its having an xid does not say: a row lock takes one too.
// Postgres counts the rows that a backend changes in each table, but the counts include those of its recent
// transactions, so they are read before the work and compared afterwards.
import sql from 'sql-template-tag';
import { hasFailedEarlier } from './faults.js';
import type { Transaction } from './session.js';

const ROWS_CHANGED = sql`(pg_stat_get_xact_tuples_inserted(oid) + pg_stat_get_xact_tuples_updated(oid)
  + pg_stat_get_xact_tuples_deleted(oid))`;

/** An expression: the counts so far, as text for `hasWrittenSince`. */
export const ROW_COUNTS = sql`(
  select coalesce(jsonb_object_agg(oid, ${ROWS_CHANGED}), '{}')::text from pg_class
  where relkind = 'r' and ${ROWS_CHANGED} > 0
)`;

/**
 * Rows that were rolled back to a savepoint stay counted, but their table's lock is gone, so only tables that are
 * still locked count. DDL and TRUNCATE show in the catalogs, whose locks are not kept. For a foreign table, or
 * with `track_counts` off, there are no counts, and the lock has to do.
 */
export async function hasWrittenSince(transaction: Transaction, rowCounts: string): Promise<boolean> {
  if (transaction.hasUnflushed) return true;
  try {
    const written = await transaction.query(sql`
      with locked as (select relation from pg_locks where pid = pg_backend_pid() and mode = 'RowExclusiveLock')
      select from pg_class
      where (oid in (table locked) or relnamespace = 'pg_catalog'::regnamespace) and case
        when relkind <> 'r' then relkind = 'f'
        when current_setting('track_counts')::boolean
          then ${ROWS_CHANGED} <> coalesce((${rowCounts}::jsonb ->> oid::text)::bigint, 0)
        else oid in (table locked) and pg_current_xact_id_if_assigned() is not null
      end limit 1`);
    return written.length > 0;
  } catch (error) {
    // The work caught an error, such as a unique violation, and Postgres answers nothing more.
    if (hasFailedEarlier(error)) return transaction.hasReportedRows;
    throw error;
  }
}
