import sql, { raw, type Sql } from 'sql-template-tag';
import { TRACKS, WRITES_HOME } from './trigger-function.js';
import { type TrackedTable, TRIGGER_NAME } from './triggers.js';

/** What the catalog says of one table and the change log. */
export interface Tracking {
  /** The arguments of its row trigger, if that will fire, and writes to the log that this connection reads. */
  declared: string | null;
  /** What the trigger's function was written for. */
  tracks: TrackedTable | null;
  /** Whether each column is NOT NULL. */
  required: Record<string, boolean> | null;
}

/** The table that an expression names, or null. `to_regclass` alone fails for a schema that the role may not use. */
export const relationNamed = (name: string): string => `(case
  when position('"."' in ${name}) = 0 or has_schema_privilege(to_regnamespace(split_part(${name}, '.', 1)), 'usage')
  then to_regclass(${name}) end)`;

const firing = (table: string, name: string): string => `pg_trigger join pg_proc on pg_proc.oid = tgfoid
  where tgrelid = ${table} and tgname = '${name}' and tgenabled in ('A', 'O') and ${WRITES_HOME}`;

/** Selects the columns of `Tracking`, for the table that an expression gives. */
export const trackingOf = (table: string): Sql =>
  raw(`(select encode(tgargs, 'escape') from ${firing(table, TRIGGER_NAME)}) as declared,
  (select ${TRACKS} from ${firing(table, TRIGGER_NAME)}) as tracks, (
    select json_object_agg(attname, attnotnull) from pg_attribute
    where attrelid = ${table} and attnum > 0 and not attisdropped
  ) as required`);

/** Whether a table's `TRUNCATE` trigger fires, and its row trigger in each of its partitions and children. */
export const isWhole = (table: string): Sql =>
  raw(`exists (
  select from ${firing(table, `${TRIGGER_NAME}_truncate`)} and case when exists (select from pg_inherits where inhparent = tgrelid offset 0)
    then not exists (
      select from pg_trigger parent join pg_inherits on inhparent = parent.tgrelid
      where parent.tgfoid = pg_proc.oid and parent.tgname = '${TRIGGER_NAME}' and not exists (
        select from pg_trigger child where child.tgrelid = inhrelid and child.tgname = parent.tgname
          and child.tgfoid = parent.tgfoid and child.tgenabled in ('A', 'O')))
    else true end
)`);

export interface NamedTracking extends Tracking {
  name: string;
  /** The oid of the table that the name means. */
  relation: string | null;
  isWhole: boolean;
}

/** A row of `NamedTracking` for each quoted name. */
export const trackingsSql = (names: readonly string[]): Sql => sql`
  select /* background */ name, relation::oid::text, ${isWhole('relation')} as "isWhole", ${trackingOf('relation')} from (
    select name, ${raw(relationNamed('name'))} as relation from json_array_elements_text(${JSON.stringify(names)}::json) name offset 0
  ) given`;

export const tagsDeclared = ({ declared }: Tracking): string[] => (declared ?? '').split('\\000');

/** A prefix under which every write to the table leaves a tag, without its colon. A null in a column leaves none. */
export function taggedAs(tracking: Tracking): string | undefined {
  const { required } = tracking;
  const prefixes = tagsDeclared(tracking).flatMap((tag) => (tag.endsWith(':') ? [tag.slice(0, -1)] : []));
  return prefixes.find((prefix) => {
    const last = /\.(\w+)$/.exec(prefix)?.[1];
    return required?.[last !== undefined && Object.hasOwn(required, last) ? last : 'id'];
  });
}
