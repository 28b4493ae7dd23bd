// What is in the database: migrations, privileges and triggers.
import type { MikroORM } from '@mikro-orm/postgresql';
import { driverOf } from '../../adapters/index.js';
import {
  breakwaterTables,
  inspectDatabase,
  queryOutsideGate,
  resolveLoaders,
  verifyTracking,
} from '../../core/index.js';
import { combineFeatures } from '../features/combine.js';
import type { Feature } from '../features/feature.js';
import { listedIndexes } from '../migrations/indexes.js';
import { pendingFence } from '../migrations/oldest-version.js';
import { privateTables } from '../migrations/private-tables.js';
import { type Check, fail, ok, quiet, type Verdict, warn } from './finding.js';

export const rowsOf = <Row>(orm: MikroORM, sql: string, values: unknown[] = []): Promise<Row[]> =>
  orm.em.getConnection().execute<Row[]>(sql, values);

export function schemaChecks(orm: MikroORM, features: readonly Feature[]): Record<string, Check> {
  let migrated = false;
  return {
    async Migrations() {
      const fence = await pendingFence((sql) => rowsOf(orm, sql));
      const pending = await pendingMigrations(orm, features);
      if (pending.length === 0 && fence.length > 0) pending.push('the oldest version');
      migrated = pending.length === 0;
      return migrated ? [ok('All are applied.'), ...(await missingIndexes(orm))] : judgePending(orm, pending);
    },
    Privileges: () => privileges(orm, features),
    // What a start would refuse, or warn of, as far as the tables are there to be looked at.
    async 'Change log'() {
      const [log] = await rowsOf<{ there: boolean }>(
        orm,
        `select to_regclass('change_log_epoch') is not null as there`,
      );
      const query = queryOutsideGate(driverOf({ orm }));
      const found = log!.there ? await inspectDatabase(query, privateTables(orm, features)) : [];
      if (found.length > 0) return found.map(({ message }) => fail(message));
      if (!migrated)
        return warn('Triggers are checked once the migrations are applied. Run doctor again then.');
      const loaders = resolveLoaders(combineFeatures(features).loaders, orm);
      await verifyTracking(query, Object.values(loaders), quiet);
      return ok('Every cached table has its triggers, and they are on.');
    },
  };
}

/** This reads the table itself, because MikroORM's migrator would create the table in order to look. */
async function pendingMigrations(orm: MikroORM, features: readonly Feature[]): Promise<string[]> {
  const [table] = await rowsOf<{ there: boolean }>(
    orm,
    `select to_regclass('mikro_orm_migrations') is not null as there`,
  );
  const applied = table!.there
    ? await rowsOf<{ name: string }>(orm, 'select name from mikro_orm_migrations')
    : [];
  return features
    .flatMap(({ migrations = [] }) => migrations.map(({ name }) => name))
    .filter((name) => !applied.some((row) => row.name === name));
}

async function judgePending(orm: MikroORM, pending: string[]): Promise<Verdict> {
  const [role] = await rowsOf<{ allowed: boolean | null }>(
    orm,
    `select has_schema_privilege(current_schema(), 'create') and not exists (
      select from pg_class where oid = to_regclass('mikro_orm_migrations') and not pg_has_role(relowner, 'usage')
    ) as allowed`,
  );
  const list = `Pending: ${pending.join(', ')}.`;
  return role!.allowed
    ? warn(`${list} Run \`breakwater migrate\`, or the next start will.`)
    : fail(`${list} This role may not apply them: run \`breakwater migrate\` as the owner of the tables.`);
}

async function missingIndexes(orm: MikroORM): Promise<Verdict[]> {
  const valid = await rowsOf<{ name: string }>(
    orm,
    'select relname as name from pg_index join pg_class on oid = indexrelid where indisvalid and pg_table_is_visible(oid)',
  );
  return listedIndexes(orm)
    .filter(({ name }) => !valid.some((index) => index.name === name))
    .map(({ name }) =>
      warn(`The index ${name} is not built. Run \`breakwater migrate\` as the owner of the tables.`),
    );
}

async function privileges(orm: MikroORM, features: readonly Feature[]): Promise<Verdict[]> {
  const [role] = await rowsOf<{ name: string; superuser: boolean }>(
    orm,
    'select rolname as name, rolsuper as superuser from pg_roles where rolname = current_user',
  );
  const { name, superuser } = role!;
  if (superuser) return [warn('The role is a superuser. docs/change-log.md has the least that it needs.')];
  const mapped = Object.values(orm.getMetadata().getAll()).map(({ tableName }) => tableName);
  const called = features.flatMap(({ functions = [] }) => functions);
  const lacking = await rowsOf<{ privilege: string; objects: string; isOurs: boolean }>(
    orm,
    LACKING,
    [mapped, breakwaterTables, called].map((names) => JSON.stringify(names)),
  );
  if (lacking.length === 0)
    return [ok(`The role ${name} may use the features' tables, sequences and functions.`)];
  return lacking.map(({ privilege, objects, isOurs }) => {
    const lacks = `The role ${name} lacks ${privilege} on ${objects}.`;
    // A table without an entity may be another application's.
    return isOurs
      ? fail(`${lacks} Grant what docs/change-log.md lists.`)
      : warn(`${lacks} If Breakwater's migrations made them, grant what docs/change-log.md lists.`);
  });
}

/**
 * The migrations' tables, the sequences of the entities' serial columns, and the features' functions that the role
 * may not use. `inspectDatabase` checks Breakwater's own tables. Either USAGE or UPDATE is enough for `nextval`.
 */
const LACKING = `with mapped as (select json_array_elements_text(?) as name)
  select privilege, string_agg(name, ', ' order by name) as objects, bool_or(is_ours) as "isOurs" from (
    select 'select, insert, update or delete', relname::text, relname in (table mapped) from pg_class
    where relkind in ('r', 'p') and not relispartition and relname <> 'mikro_orm_migrations'
      and relname not in (select json_array_elements_text(?))
      and (relnamespace, relowner) = (select relnamespace, relowner from pg_class where oid = to_regclass('mikro_orm_migrations'))
      and exists (select from unnest(array['select', 'insert', 'update', 'delete']) privilege
        where not has_table_privilege(oid, privilege))
    union all
    select 'usage', seqrelid::regclass::text, true from pg_sequence
      join pg_depend on (classid, objid, deptype) = ('pg_class'::regclass, seqrelid, 'a')
      join pg_class owner on (refclassid, refobjid) = ('pg_class'::regclass, owner.oid)
    where relname in (table mapped) and pg_table_is_visible(owner.oid) and not has_sequence_privilege(seqrelid, 'usage, update')
    union all
    select 'execute', name, true from json_array_elements_text(?) name
    where not has_function_privilege(to_regprocedure(name), 'execute')
  ) lacking (privilege, name, is_ours) group by privilege order by privilege`;
