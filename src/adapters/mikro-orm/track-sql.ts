import type { MikroORM } from '@mikro-orm/postgresql';
import { type AnyLoader, readsOf, resolveLoaders, SetupError, trackTableSql } from '../../core/index.js';
import { columnTypeOf, hasColumn, isEmbedded, type Meta, tableOf } from './metadata.js';

interface Needs {
  by: Set<string>;
  list?: Set<string>;
  any?: true;
}

/** These have no equality, so a trigger cannot ask whether they changed. */
const INCOMPARABLE = /^(json|xml|point|polygon)(\[\])?$/;

/**
 * For a migration: puts under the change log what these loaders read. It replaces what was tracked of their
 * tables before, so give it all the loaders.
 */
export function trackSql(loaders: Record<string, AnyLoader>, orm: MikroORM): string[] {
  if (!orm?.em)
    throw new SetupError('trackSql(loaders, orm) needs a MikroORM instance. Was MikroORM.init awaited?');
  const entities = [...orm.getMetadata()].filter(
    (meta) => meta.tableName && !meta.embeddable && !meta.virtual,
  );
  const entityOf = (table: string): Meta | undefined =>
    entities.find((meta) => tableOf(meta, orm.config.get('schema')) === table)?.root;

  const tables = new Map<string, Needs>();
  for (const loader of Object.values(resolveLoaders(loaders, orm))) {
    for (const reads of readsOf(loader)) {
      if (!('table' in reads) || 'changesWithFirst' in reads) continue;
      const needs = tables.get(reads.table) ?? { by: new Set() };
      tables.set(reads.table, needs);
      if ('by' in reads) needs.by.add(reads.by);
      else if ('any' in reads) needs.any = true;
      else {
        const columns = reads.list === true ? allColumns(entityOf(reads.table)) : reads.list;
        if (!columns) {
          throw new SetupError(
            `Loader ${loader.name} lists ${reads.table}, which has no entity. Name the columns that it sorts and filters by, as in list: ['created_at'].`,
          );
        }
        needs.list = new Set([...(needs.list ?? []), ...columns]);
      }
    }
  }

  return [...tables.keys()].sort().flatMap((table) => {
    const { by, list, any } = tables.get(table)!;
    const meta = entityOf(table);
    // Every write must leave a tag, and a null leaves none.
    if (any && !hasRequiredColumn(meta, by)) by.add(meta?.getPrimaryProps()[0]?.fieldNames[0] ?? 'id');
    // A list holds ids, so it also changes when a row gets another.
    const ids = meta?.getPrimaryProps().flatMap(({ fieldNames }) => fieldNames) ?? [];
    return trackTableSql({ table, by: [...by].sort(), list: list && [...new Set([...list, ...ids])].sort() });
  });
}

/** Which of them a list depends on is not known, so a change to any must outdate it. */
const allColumns = (meta: Meta | undefined): string[] | undefined =>
  meta?.props
    .filter((prop) => hasColumn(prop) && !INCOMPARABLE.test(columnTypeOf(prop)))
    // An embeddable is one JSON column, or a column for each of its properties.
    .filter(
      (prop) =>
        (prop.embedded ? !isInJson(meta, prop.embedded[0]) : true) && (!isEmbedded(prop) || prop.object),
    )
    .flatMap(({ fieldNames }) => fieldNames);

function isInJson(meta: Meta, parent: string): boolean {
  const { object, embedded } = meta.properties[parent]!;
  return Boolean(object) || (embedded !== undefined && isInJson(meta, embedded[0]));
}

/** Without an entity, any tracked column is given the benefit of the doubt, as the start checks it. */
const hasRequiredColumn = (meta: Meta | undefined, columns: Set<string>): boolean =>
  meta
    ? meta.props.some(
        (prop) => hasColumn(prop) && !prop.nullable && prop.fieldNames.some((name) => columns.has(name)),
      )
    : columns.size > 0;
