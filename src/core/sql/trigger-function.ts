import { EVERYTHING } from '../freshness/tags.js';
import { TRIGGER_NAME } from './triggers.js';
import { HAS_GUARD } from './guard.js';
import { TRACKS_IN_OLD_SOURCE } from './migrate-old-trigger.js';
import { HOME, MAY_CREATE, type Step } from './step.js';

/**
 * A trigger's function begins with a comment that holds its `TrackedTable`, between two of these. Kept there, the
 * columns go with every dump, cannot disagree with the code, and can be changed only by the function's owner.
 */
const MARK = '$tracks$';

/** Of a row of `pg_proc`: the `TrackedTable` that it was written for, as JSON. */
export const TRACKS = `coalesce(nullif(split_part(prosrc, '${MARK}', 2), '')::jsonb, ${TRACKS_IN_OLD_SOURCE})`;

/** Of a row of `pg_proc`: it writes to the log that this connection reads, and not to one in another schema. */
export const WRITES_HOME = `replace(proconfig[1], '"', '') = (select replace(format('search_path=%s, pg_temp', ${HOME}), '"', ''))`;

/** Follows `FROM`: the tables that write to this schema's log, each with its trigger's function. */
export const TRACKED = `(
  select tgrelid::regclass as tracked, tgfoid, prosrc, proowner, ${TRACKS} as tracks
  from pg_trigger join pg_proc on pg_proc.oid = tgfoid
  where tgname = '${TRIGGER_NAME}' and tgparentid = 0 and ${WRITES_HOME} offset 0
) triggers`;

/** Follows `FROM`, after `tracked` and `tracks`: each column that is tracked, with its attribute if it is there. */
export const TRACKED_COLUMNS = `(
  select name, bool_or(role = 'by') as is_key
  from unnest(array['by', 'list']) role, jsonb_array_elements_text(tracks -> role) name group by name
) named left join pg_attribute on attrelid = tracked and attname = name and not attisdropped`;

/** An expression for the tags of one changed row. They are those of `columnPrefix` and `listTag`. */
const TAGS = `format('array_remove(array[%s], null)', concat_ws(', ', (
    select string_agg(format(
      '%1$L || new.%2$I::text, nullif(%1$L || old.%2$I::text, %1$L || new.%2$I::text)',
      concat(tracks ->> 'table', '.' || nullif(name, 'id'), ':'), name
    ), ', ' order by place)
    from jsonb_array_elements_text(tracks -> 'by') with ordinality keys (name, place)
  ), (
    select format('case when tg_op <> ''UPDATE''%s then %L end', (
      select string_agg(format(' or old.%1$I is distinct from new.%1$I', name), '' order by place)
      from jsonb_array_elements_text(tracks -> 'list') with ordinality sorts (name, place)
    ), concat(tracks ->> 'table', ':list'))
    where tracks -> 'list' is not null
  )))`;

/**
 * `%1$s` is the tags, `%2$L` the columns' types and `%3$s` the `TrackedTable`. The `case` is a constant of the row's
 * type. The slower way is planned for each row, so it is right whatever the types are, and outdates everything if a
 * column is gone. `change_log(tag)` has no space, because 0.2 rewrites every function that has the spaced form, even
 * in a start that the database then refuses.
 */
const SOURCE = `/* ${MARK}%3$s${MARK} */
    begin
      if tg_op = 'TRUNCATE' then
        insert into change_log (tag) values ('${EVERYTHING}');
      elsif tg_relid = change_log_fits(case when false then new end, %2$L) then
        insert into change_log(tag) select unnest(%1$s);
      else
        declare tags text[];
        begin
          begin
            execute $tags$select %1$s from (select ($1).*) old, (select ($2).*) new, (select $3 as tg_op) op$tags$
              into tags using old, new, tg_op;
          exception when syntax_error_or_access_rule_violation then tags := array['${EVERYTHING}'];
          end;
          insert into change_log(tag) select unnest(tags);
        end;
      end if;
      return null;
    end`;

/** The text of a date, a float or bytes depends on the writer's session. Each setting costs every call. */
const SAME_TEXT = `set DateStyle = iso set IntervalStyle = postgres set extra_float_digits = 1 set bytea_output = hex`;
const HAS_ONE_TEXT = `typcategory in ('S', 'E', 'B')
  or typoutput in ('int2out'::regproc, 'int4out'::regproc, 'int8out'::regproc, 'uuid_out'::regproc)`;

/** Follows `FROM`, after `tracked` and `tracks`: the function's `source` and `settings` for today's columns. */
const WANTED = `lateral (
    select format($source$${SOURCE}$source$, ${TAGS}, coalesce(jsonb_object_agg(name, typname), '{}'), tracks) as source,
      case when bool_or(is_key and not (${HAS_ONE_TEXT})) then '${SAME_TEXT}' end as settings
    from ${TRACKED_COLUMNS} left join pg_type on pg_type.oid = atttypid
  ) wanted`;

const create = (signature: string): string => `format(
    'create or replace function %s returns trigger language plpgsql security definer set search_path = %I, pg_temp %s as %L',
    ${signature}, ${HOME}, settings, source
  )`;

/** Writes the function of one table's triggers. All names must have passed `quoteName`. */
export const triggerFunction = (signature: string, table: string, tracks: object): Step => `select
    'the function of a trigger is missing' as problem, ${create(`'${signature}'`)} as statement, true as allowed
  from (select '${table}'::regclass as tracked, '${JSON.stringify(tracks)}'::jsonb as tracks) given, ${WANTED}`;

/**
 * Replaces functions and no trigger, so it locks no table, and a trigger keeps its arguments and its `WHEN`.
 * A table that was renamed shares its function with the one that took its name, which is the newer.
 */
export const currentTriggerFunctions: Step = `select
    format('the trigger of %s is from an earlier release, or from before a column changed', tracked) as problem,
    ${create('tgfoid::regprocedure')} as statement,
    pg_has_role(proowner, 'usage') and ${MAY_CREATE} and ${HAS_GUARD} as allowed
  from (select distinct on (tgfoid) * from ${TRACKED} order by tgfoid, tracked desc) newest, ${WANTED}
  where tracks is not null and source <> prosrc`;
