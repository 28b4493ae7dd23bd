import type { Step } from './step.js';
import { TRACKED } from './trigger-function.js';

/** Supabase, Neon and PostgREST answer HTTP requests as these, and grant them every new table by default. */
const WEB_ROLES = `(select oid from pg_roles where rolname in ('anon', 'anonymous', 'authenticated', 'web_anon'))`;

const PUBLIC = '0';
const nameOf = (role: string): string =>
  `case ${role} when ${PUBLIC} then 'public' else ${role}::regrole::text end`;
const listOf = (tables: readonly string[]): string =>
  `(select to_regclass(name) from unnest(array[${tables.map((name) => `'${name}'`).join(', ')}]::text[]) name)`;

/**
 * Closes tables, and their sequences, to the web's roles. An instance may have had its own rights through such a
 * grant, and must keep serving, so a role that is connected now is given what it would lose.
 */
export const closedTables = (tables: readonly string[], { toPublic }: { toPublic: boolean }): Step => `select
    format('%s is open to %s', oid::regclass, ${nameOf('grantee')}) as problem,
    concat((
      select string_agg(format('grant %s on %s to %I; ', privileges, pg_class.oid::regclass, rolname), '')
      from pg_roles connected
      where connected.oid in (select usesysid from pg_stat_activity where datname = current_database())
        and connected.oid not in ${WEB_ROLES} and not pg_has_role(connected.oid, relowner, 'usage')
        and (grantee = ${PUBLIC} or pg_has_role(connected.oid, grantee, 'usage'))
    ), format('revoke all on %s from %s cascade', oid::regclass, ${nameOf('grantee')})) as statement,
    pg_has_role(relowner, 'usage') as allowed
  from pg_class, lateral (
    select grantee, string_agg(privilege_type, ', ') as privileges from aclexplode(relacl) group by 1
  ) granted
  where (oid in ${listOf(tables)} or relkind = 'S' and oid in (
      select objid from pg_depend where classid = 'pg_class'::regclass and refobjid in ${listOf(tables)}
    ))
    and grantee <> relowner and (grantee in ${WEB_ROLES} ${toPublic ? `or grantee = ${PUBLIC}` : ''})`;

const INVALIDATE_ALL = `to_regprocedure('invalidate_all()')`;

/**
 * Closes the functions that run with their owner's rights. A trigger fires without its writer having any right to the
 * function, and a role with that right could attach it to a table of its own. Roles that may write to the log keep
 * `invalidate_all()`.
 */
const closedFunctions = (functions: string): Step => `select
    format('%s is open to %s', oid::regprocedure, ${nameOf('grantee')}) as problem,
    concat((
      select string_agg(distinct format('grant execute on function invalidate_all() to %s; ', writer.grantee::regrole), '')
      from pg_class, aclexplode(relacl) writer
      where pg_proc.oid = ${INVALIDATE_ALL} and pg_class.oid = to_regclass('change_log')
        and writer.privilege_type in ('INSERT', 'DELETE')
        and writer.grantee <> ${PUBLIC} and writer.grantee not in ${WEB_ROLES}
    ), format('revoke all on function %s from %s cascade', oid::regprocedure, ${nameOf('grantee')})) as statement,
    pg_has_role(proowner, 'usage') as allowed
  from pg_proc, aclexplode(coalesce(proacl, acldefault('f', proowner))) granted
  where oid in (${functions}) and prosecdef
    and grantee <> proowner and (grantee = ${PUBLIC} or grantee in ${WEB_ROLES})`;

export const closedLogFunctions: Step = closedFunctions(
  `select ${INVALIDATE_ALL}::oid union all select to_regprocedure('change_log_prepared()')
    union all select tgfoid from ${TRACKED}`,
);

export const closedTriggersOf = (tables: readonly string[], condition = 'true'): Step =>
  closedFunctions(`select tgfoid from pg_trigger where tgrelid in ${listOf(tables)} and ${condition}`);
