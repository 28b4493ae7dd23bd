import sql from 'sql-template-tag';
import type { DeclaredLoader } from '../cache/loader.js';
import { SetupError } from '../errors.js';
import type { Query } from '../postgres/driver.js';
import { quoteName } from '../postgres/names.js';
import type { Logger } from '../support/logger.js';
import { inspectDatabase } from '../upgrade/inspect.js';
import { TRIGGER_NAME } from './triggers.js';
import { needsOf, shortfall } from './needs.js';
import { type Tracking, trackingOf } from './tracking.js';

interface Catalog {
  standby: boolean;
  installed: boolean;
  tables: Record<string, Tracking & { otherLog: string | null; zoned: string[] | null }> | null;
}

/** The schema of the log that a table's trigger writes to, if that is not the log on this search path. */
const OTHER_LOG = sql`select nspname from pg_trigger join pg_proc on pg_proc.oid = tgfoid
  join pg_namespace on replace(proconfig[1], '"', '') = format('search_path=%s, pg_temp', nspname)
  where tgrelid = relation and tgname = ${TRIGGER_NAME}
    and pg_namespace.oid <> (select relnamespace from pg_class where oid = to_regclass('change_log'))`;

const ZONED = sql`select json_agg(attname) from pg_attribute where attrelid = relation and atttypid = 'timestamptz'::regtype`;

/** Refuses a database in which some loader's values would never be outdated, and warns of what else is wrong. */
export async function verifyTracking(
  query: Query,
  loaders: readonly DeclaredLoader[],
  logger: Logger,
): Promise<void> {
  const needs = loaders.flatMap((loader) => needsOf(loader).map((reads) => ({ name: loader.name, reads })));
  const tables = needs.map(({ reads }) => quoteName(reads.table));
  const statement = sql`
    select pg_is_in_recovery() as standby, to_regclass('change_log_epoch') is not null as installed, (
      select json_object_agg(name, (select to_json(tracking) from (select ${trackingOf('relation')}, (${OTHER_LOG}) as "otherLog", (${ZONED}) as zoned) tracking))
      from json_array_elements_text(${JSON.stringify([...new Set(tables)])}::json) name, to_regclass(name) relation
    ) as tables`;
  const [catalog] = await query<Catalog>(statement);
  if (catalog?.standby) throw new SetupError('The database is a standby. Breakwater needs the primary.');
  if (!catalog?.installed) {
    throw new SetupError(
      'The database has no change log. Run the statements of installSql() and upgradeSql() in a migration.',
    );
  }
  for (const { name, reads } of needs) {
    const tracking = catalog.tables![quoteName(reads.table)]!;
    if (tracking.otherLog) {
      throw new SetupError(
        `Loader ${name} reads table ${reads.table}, whose trigger writes to a change log in schema ` +
          `${tracking.otherLog}, and not to the one that this connection finds. Give migrations and instances one search_path.`,
      );
    }
    if ('by' in reads && tracking.zoned?.includes(reads.by)) {
      throw new SetupError(
        `Loader ${name} reads table ${reads.table} by ${reads.by}, a timestamptz, whose text depends on the time zone ` +
          `of each writer, so a change would not be seen. Read it by another column, or declare any: true.`,
      );
    }
    const problem = shortfall(reads, tracking);
    if (problem) throw new SetupError(`Loader ${name} ${problem}`);
  }
  for (const { topic, fatal, message } of await inspectDatabase(query)) {
    if (fatal) throw new SetupError(message);
    logger.warn({ topic }, message);
  }
}
