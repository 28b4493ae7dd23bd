import { raw } from 'sql-template-tag';
import { TRIGGER_NAME } from '../sql/triggers.js';
import { privateTableSteps, upgradeSteps } from '../sql/upgrade.js';
import type { Query } from '../postgres/driver.js';
import { HAS_GUARD } from '../sql/guard.js';
import { HOME } from '../sql/step.js';
import { TRACKED, TRACKED_COLUMNS } from '../sql/trigger-function.js';

/** Something wrong with a database. The message says what to do. */
export interface Finding {
  topic: 'upgrade' | 'privileges' | 'triggers';
  /** No promise could be kept, so an instance does not start. */
  fatal: boolean;
  message: string;
}

/** The privileges that an instance needs. `poll` marks those without which it cannot read the log at all. */
const NEEDED = `(values
  ('change_log', 'select', true), ('change_log', 'insert', true), ('change_log', 'update', false), ('change_log', 'delete', false),
  ('change_log_epoch', 'select', true), ('change_log_epoch', 'insert', true), ('change_log_epoch', 'update', true),
  ('change_log_catalog', 'select', true), ('change_log_catalog', 'insert', true), ('change_log_catalog', 'update', true)
  union all select name, privilege, false
  from unnest(array['idempotency_record', 'job_lease']) name, unnest(array['select', 'insert', 'update', 'delete']) privilege
) needed (name, privilege, poll)`;

const missingPrivileges = `select 'privileges', bool_or(poll), format(
    'The role %s lacks %s on %s. Grant what docs/change-log.md lists.', current_user, string_agg(privilege, ', '), name)
  from ${NEEDED} where not has_table_privilege(to_regclass(name), privilege) group by name`;

// Finds a log whose rows are hidden from this role. The poll would succeed, and never see a change.
const hiddenLog = `select 'privileges', true, format(
    'Row-level security hides rows of change_log from the role %s. Disable it on that table.', current_user)
  where row_security_active('change_log') and (
    select bool_or(permissive = 'PERMISSIVE' and qual = 'true') and bool_and(permissive = 'PERMISSIVE') from pg_policies
    where schemaname = ${HOME} and tablename = 'change_log' and cmd in ('ALL', 'SELECT') and exists (
      select from unnest(roles) role where case role when 'public' then true else pg_has_role(role, 'usage') end)
  ) is not true`;

const fires = (table: string, name: string): string => `exists (
  select from pg_trigger own where own.tgrelid = ${table} and own.tgname = '${name}'
    and own.tgfoid = triggers.tgfoid and own.tgenabled in ('A', 'O'))`;

const silentTriggers = `select 'triggers', false, format(
    'A trigger of table %s is off, so nothing that reads it is cached. Enable it, or run trackTableSql for it.', tracked)
  from ${TRACKED} where not (${fires('tracked', TRIGGER_NAME)} and ${fires('tracked', `${TRIGGER_NAME}_truncate`)})`;

const silentChildren = `select 'triggers', false, format(
    'Table %s has rows in %s, where its trigger does not fire, so nothing that reads it is cached. Use partitions, with their triggers on.',
    tracked, string_agg(child::regclass::text, ', '))
  from ${TRACKED}, lateral (
    with recursive below (child) as (
      select inhrelid from pg_inherits where inhparent = tracked
      union select inhrelid from pg_inherits join below on inhparent = child
    ) select child from below
  ) children where not ${fires('child', TRIGGER_NAME)} group by tracked`;

/** Until it is upgraded, a database cannot say which columns can be compared. */
const lostColumns = (guarded: boolean): string => `select 'triggers', false, format(
    'The tracked column %s of table %s %s, so each write to that table %s. Run trackTableSql with the columns that it has now.',
    name, tracked, case when attname is null then 'was dropped or renamed' else 'cannot be compared' end,
    case when prosrc like '%change_log_fits%' then 'outdates every cached value' else 'fails' end)
  from ${TRACKED}, lateral (select name, attname from ${TRACKED_COLUMNS}) columns
  where attname is null ${
    guarded
      ? `or change_log_type(tracked, name) is null
        and has_schema_privilege((select relnamespace from pg_class where oid = tracked), 'usage')`
      : ''
  }`;

const pending = (
  steps: readonly string[],
): string => `select 'upgrade', to_regclass('change_log_catalog') is null, format(
    'The database is not up to date: %s. Run the statements of upgradeSql() in a migration (for the server, breakwater migrate), as the owner of the tables.',
    string_agg(problem, '; '))
  from (${steps.map((step) => `(${step})`).join(' union all ')}) steps having count(*) > 0`;

/** Reads only the catalog, of a database that has the log. `privateTables` as for `privateTablesSql`. */
export async function inspectDatabase(
  query: Query,
  privateTables: readonly string[] = [],
): Promise<Finding[]> {
  const [has] = await query<{ guard: boolean }>(raw(`select ${HAS_GUARD} as guard`));
  const checks = [
    missingPrivileges,
    hiddenLog,
    lostColumns(has!.guard),
    silentTriggers,
    silentChildren,
    pending([...upgradeSteps, ...(privateTables.length > 0 ? privateTableSteps(privateTables) : [])]),
  ];
  return query<Finding>(
    raw(
      `select * from (${checks.map((check) => `(${check})`).join(' union all ')}) findings (topic, fatal, message)`,
    ),
  );
}
