import sql from 'sql-template-tag';
import type { DeclaredLoader } from '../cache/loader.js';
import { SetupError } from '../errors.js';
import type { Query } from '../postgres/driver.js';
import { quoteName } from '../sql/names.js';
import type { Logger } from '../support/logger.js';
import { inspectDatabase } from './inspect.js';
import { TRIGGER_NAME } from '../sql/triggers.js';
import { needsOf, shortfall } from './needs.js';
import { type Tracking, trackingOf } from '../sql/tracking.js';

interface Catalog {
  standby: boolean;
  installed: boolean;
  tables: Record<
    string,
    Tracking & { otherLog: string | null; ambiguous: Record<string, string> | null }
  > | null;
}

/** The schema of the log that a table's trigger writes to, if that is not the log on this search path. */
const OTHER_LOG = sql`select nspname from pg_trigger join pg_proc on pg_proc.oid = tgfoid
  join pg_namespace on replace(proconfig[1], '"', '') = format('search_path=%s, pg_temp', nspname)
  where tgrelid = relation and tgname = ${TRIGGER_NAME}
    and pg_namespace.oid <> (select relnamespace from pg_class where oid = to_regclass('change_log'))`;

/** The columns in which equal values can have different text, each with the reason. A tag holds that text. */
const AMBIGUOUS = sql`select json_object_agg(attname, reason)
  from pg_attribute join pg_type declared on declared.oid = atttypid
    join pg_type base on base.oid = coalesce(nullif(declared.typbasetype, 0), atttypid)
    left join pg_collation on pg_collation.oid = attcollation,
    lateral (select case
      when base.typname in ('timestamptz', 'timetz', 'citext', 'bpchar', 'float4', 'float8', 'interval')
        or base.typname = 'numeric' and format_type(atttypid, atttypmod) not like '%,0)' then 'a ' || base.typname
      when not collisdeterministic then 'a column with a nondeterministic collation'
    end as reason) judged
  where attrelid = relation and reason is not null`;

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
      select json_object_agg(name, (select to_json(tracking) from (select ${trackingOf('relation')}, (${OTHER_LOG}) as "otherLog", (${AMBIGUOUS}) as ambiguous) tracking))
      from json_array_elements_text(${JSON.stringify([...new Set(tables)])}::json) name, to_regclass(name) relation
    ) as tables`;
  const [catalog] = await query<Catalog>(statement);
  if (catalog?.standby) throw new SetupError('The database is a standby. Breakwater needs the primary.');
  if (!catalog?.installed) {
    throw new SetupError(
      'The database has no change log. Run the statements of upgradeSql() in a migration.',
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
    if ('by' in reads && tracking.ambiguous && Object.hasOwn(tracking.ambiguous, reads.by)) {
      throw new SetupError(
        `Loader ${name} reads table ${reads.table} by ${reads.by}, ${tracking.ambiguous[reads.by]}, where equal values can ` +
          `have different text, so a change could go unseen. Read it by another column, or declare any: true.`,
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
