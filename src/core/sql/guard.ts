import { atHome, HOME, MAY_CREATE, type Step } from './step.js';

// A trigger's function names columns, and Postgres lets them be dropped, renamed or retyped under it. Each write
// would then fail. So the function asks first whether they are as they were, and if not takes a slower way.

/**
 * A column's type, or null if a trigger could not use it. It asks the parser, and not pg_attribute, which a
 * transaction with an old snapshot would see as it was. A virtual column is null in every trigger.
 */
const COLUMN_TYPE = `create function %1$I.change_log_type(tracked regclass, name text) returns regtype
  language plpgsql stable set search_path = %1$I, pg_temp as $$
  declare result regtype;
  begin
    perform has_column_privilege(tracked, name, 'select');
    if exists (select from pg_attribute where attrelid = tracked and attname = name and (attnum < 0 or attgenerated = 'v'))
      then return null;
    end if;
    execute format(
      'select pg_typeof(c) from (select distinct (null::%%s).%%I as c) probe where c is not distinct from c',
      (pg_identify_object('pg_class'::regclass, tracked, 0)).identity, name
    ) into result;
    return result;
  exception when syntax_error_or_access_rule_violation then return null;
  end $$`;

/**
 * The table of a row, if its columns have these types. It is called immutable so that it runs once for a plan,
 * and not for each row. The table is then a constant of the plan, which makes Postgres plan anew when it is altered.
 */
const FITS = `create function %1$I.change_log_fits(sample anyelement, types jsonb) returns regclass
  language plpgsql immutable set search_path = %1$I, pg_temp as $$
  begin
    return (select typrelid from pg_type sampled where oid = pg_typeof(sample) and not exists (
      select from jsonb_each_text(types)
      where (value = (select typname from pg_type where oid = (select change_log_type(sampled.typrelid, key)))) is not true
    ));
  end $$`;

export const HAS_GUARD = `to_regprocedure(format('%I.change_log_fits(anyelement, jsonb)', ${HOME})) is not null`;

/** Any role that tracks a table needs them. They run with their caller's rights, and read only the catalog. */
export const guardFunctions: Step = `select 'the functions that guard the triggers are missing' as problem,
  ${atHome(`${COLUMN_TYPE}; ${FITS}; grant execute on function %1$I.change_log_type, %1$I.change_log_fits to public`)} as statement,
  ${MAY_CREATE} as allowed
  where not ${HAS_GUARD}`;

/** Fails, and names the first column that a trigger could not use. The names must have passed `quoteName`. */
export const checkColumnsSql = (table: string, columns: readonly string[]): string => `do $check$
  declare name text; type text;
  begin
    foreach name in array array[${columns.map((column) => `'${column}'`).join(', ')}]::text[] loop
      continue when change_log_type('${table}', name) is not null;
      select format_type(atttypid, atttypmod) || case attgenerated when 'v' then ' (virtual)' else '' end into type
      from pg_attribute where attrelid = '${table}'::regclass and attname = name and attnum > 0;
      if not found then
        raise undefined_column using message = format(
          'trackTableSql: table %s has no column "%s". Names are the database''s, in their exact case.', '${table}', name);
      end if;
      raise datatype_mismatch using message = format(
        'trackTableSql: column "%s" of table %s is of type %s, which a trigger cannot compare. Use a type that it can, such as jsonb for json.',
        name, '${table}', type);
    end loop;
  end $check$`;
