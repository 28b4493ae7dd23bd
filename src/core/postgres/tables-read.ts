import type { Client } from 'pg';
import sql from 'sql-template-tag';
import { isWhole, type Tracking, taggedAs, trackingOf } from '../sql/tracking.js';
import { quoteName } from '../sql/names.js';

/** This table is not counted, because through a pooler each transaction begins by reading it. */
const EPOCH_TABLE = 'change_log_epoch';

export interface TableRead {
  table: string;
  /** With its schema, so that it means the same on any connection. */
  quoted: string;
  /** What its tags begin with, if every write to it leaves one. */
  taggedAs: string | undefined;
}

/** Watches the statements of some work. */
export interface Inspector {
  /** The tables that the loader has declared, and which need not be reported. */
  readonly declared: readonly string[];
  /** Gives undefined to skip a statement, or else a function to call with the undeclared tables that it read. */
  inspect(text: string): ((undeclared: TableRead[]) => void) | undefined;
}

/**
 * The tables that the open transaction has touched, through views, policies and functions too: it holds a lock
 * on each. A materialized view or a foreign table counts, as it has rows of its own that can change.
 * Predicate locks do not count: they outlive a serializable transaction, and stay listed under its backend.
 */
export async function tablesRead(client: Client, except: readonly string[]): Promise<TableRead[]> {
  const { rows } = await client.query<Tracking & Omit<TableRead, 'taggedAs'> & { isWhole: boolean }>(sql`
    select /* background */ root::text as "table", (
      select format('"%s"."%s"', replace(nspname, '"', '""'), replace(relname, '"', '""'))
      from pg_class join pg_namespace on pg_namespace.oid = relnamespace where pg_class.oid = root
    ) as quoted, ${isWhole('root')} as "isWhole", ${trackingOf('root')} from (
      select distinct coalesce(pg_partition_root(relation), relation::regclass) as root
      from pg_locks join pg_class on pg_class.oid = relation
      where pid = pg_backend_pid() and locktype = 'relation' and mode <> 'SIReadLock' and relkind in ('r', 'p', 'm', 'f')
        and relnamespace not in ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
        and not exists (
          select from unnest(${[...except, EPOCH_TABLE].map(quoteName)}::text[]) as declared
          where to_regclass(declared) in (relation, pg_partition_root(relation))
        )
    ) as touched order by 1`);
  return rows.map((row) => ({
    table: row.table,
    quoted: row.quoted,
    taggedAs: row.isWhole ? taggedAs(row) : undefined,
  }));
}
