import sql, { raw, type Sql } from 'sql-template-tag';
import { WRITES_HOME } from '../sql/trigger-function.js';
import { relationNamed } from '../sql/tracking.js';
import { EVERYTHING } from '../freshness/tags.js';
import { TRIGGER_NAME } from '../sql/triggers.js';

/** Changes with any DDL that may have changed what a query of some tables gives. */
export interface Fingerprint {
  /** 0 for all tracked tables together, or the oid of a table that `changesWithFirst`. */
  subject: string;
  fingerprint: string;
  /** What an instance last stored. */
  stored: string | null;
  /** Changes when one of the names comes to mean another table. */
  resolved: string | null;
}

/** Postgres's own types have lower oids, and never change. */
const FIRST_USER_OID = raw('16384');

/** The version of some catalog rows. DDL gives a row another `xmin`, while `VACUUM` and `ANALYZE` do not. */
const version = (id: string): string => `coalesce(sum(hashtextextended(xmin::text, ${id}::int8)), 0)`;
const versions = (id: string, rows: string): string => `(select ${version(id)} from ${rows})`;

/** A table's row has its file, so a rewrite and a `TRUNCATE` show there. A partition has its parent's columns. */
const OF_TABLES = [
  versions('oid', 'pg_class where oid = any(relations)'),
  versions(
    'oid',
    `pg_trigger where tgrelid = any(relations) and tgname::text in ('${TRIGGER_NAME}', '${TRIGGER_NAME}_truncate')`,
  ),
  versions('oid', 'pg_policy where polrelid = any(relations)'),
  versions('inhrelid', 'pg_inherits where inhparent = any(relations)'),
  'columns',
].join(' + ');

const OF_TYPE = [
  versions('oid', 'pg_enum where enumtypid = type'),
  versions('attnum', 'pg_attribute where attrelid = (select typrelid from pg_type where oid = type)'),
].join(' + ');

/**
 * A partition that is attached and detached between two checks leaves no trace on its parent. But Postgres goes on
 * saying that it has triggers, so tables that say so, and are as wide as a partitioned one, count as well.
 */
const OF_FORMER_PARTITIONS = `case when exists (select from widths) then ${versions(
  'oid',
  `pg_class where relhastriggers and not relispartition and relkind in ('r', 'p') and relnatts in (select * from widths)`,
)} else 0 end`;

/**
 * Gives `Fingerprint`s, from the catalog alone: it calls no function that opens a table, so it waits for no lock.
 * It needs `jit = off`, as a poll has: the planner overestimates it, and would compile it for seconds.
 * `alongside` are tables without triggers to include, and `named` are all that this instance's loaders name.
 */
export const fingerprintsSql = (alongside: readonly string[], named: readonly string[]): Sql => sql`
  with /* background */ recursive tables (subject, relation, is_root) as (
    select 0::oid, tgrelid, true from pg_trigger
    where tgname = '${raw(TRIGGER_NAME)}' and tgparentid = 0 and (select ${raw(WRITES_HOME)} from pg_proc where oid = tgfoid)
    union all select relation, relation, true from unnest(${alongside}::text[]) name, lateral (
      select ${raw(relationNamed('name'))}::oid as relation) found where relation is not null
    union all select subject, unnest(array(select inhrelid from pg_inherits where inhparent = relation)), false from tables
  ), subjects as materialized (
    select * from (
      select subject, array_agg(relation) as relations, array_agg(relation) filter (where is_root) as roots
      from tables group by subject
    ) grouped, lateral (
      select ${raw(version('attnum'))} as columns, array_agg(atttypid) filter (where atttypid >= ${FIRST_USER_OID}) as own_types
      from pg_attribute where attrelid = any(roots) and attnum > 0
    ) attributes
  ), types (subject, type) as (
    select subject, unnest(own_types) from subjects
    union select subject, unnest((
      select array[typelem, typbasetype]
        || array(select atttypid from pg_attribute where attrelid = typrelid and attnum > 0)
        || array(select rngsubtype from pg_range where type in (rngtypid, rngmultitypid))
      from pg_type where oid = type
    )) from types where type >= ${FIRST_USER_OID}
  ), widths as (
    select unnest((
      select array[relnatts, (select count(*) from pg_attribute where attrelid = relation and attnum > 0 and not attisdropped)]
      from pg_class where oid = relation
    )) from tables where is_root and relation = any(array(select partrelid from pg_partitioned_table))
  )
  select subject::text, sum(part)::text as fingerprint,
    (select fingerprint from change_log_catalog stored where stored.subject = parts.subject) as stored,
    (select sum(${raw(relationNamed('name'))}::oid::int8)::text from unnest(${named}::text[]) name) as resolved
  from (
    select subject, ${raw(OF_TABLES)} as part from subjects
    union all select subject, ${raw(OF_TYPE)} from types where type >= ${FIRST_USER_OID}
    union all select 0, ${raw(OF_FORMER_PARTITIONS)}
  ) parts group by parts.subject order by parts.subject`;

/**
 * Stores fingerprints and outdates everything, in one transaction. Of instances that race, one does so. In an
 * epoch that this poll began, the first fingerprint outdates nothing: no instance serves before one is stored.
 */
export const storeSql = (
  changed: readonly Fingerprint[],
  { outdateAnyway, beganEpoch }: { outdateAnyway: boolean; beganEpoch: boolean },
): Sql => sql`
  with /* background */ stored as (
    insert into change_log_catalog as old (subject, fingerprint)
    select * from unnest(${changed.map(({ subject }) => subject)}::oid[], ${changed.map(({ fingerprint }) => fingerprint)}::text[])
    on conflict (subject) do update set fingerprint = excluded.fingerprint where old.fingerprint <> excluded.fingerprint
    returning xmax = 0 as is_first
  )
  insert into change_log (tag) select ${EVERYTHING} where ${outdateAnyway} or exists (select from stored where not (is_first and ${beganEpoch}))`;
