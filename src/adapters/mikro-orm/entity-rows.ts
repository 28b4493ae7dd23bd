import type { EntityManager, EventType, Platform } from '@mikro-orm/postgresql';
import sql, { raw } from 'sql-template-tag';
import { type Query, quoteName } from '../../core/index.js';
import type { EntityKey } from './entity-key.js';
import { propertyOf, scalarValue, type Value, valueOf } from './entity-value.js';
import {
  columnTypeOf,
  hasColumn,
  isEmbedded,
  isInverse,
  isToOne,
  type Meta,
  ownProps,
  type Prop,
  scalarOf,
  shownProps,
} from './metadata.js';

/** Which rows of an entity a loader wants. */
export interface Selection {
  meta: Meta;
  table: string;
  key: EntityKey;
  order: [Prop, 'asc' | 'desc'][];
}

/** Each row's value, after its key. */
export type Rows = (keys: unknown[], em: EntityManager, query: Query) => Promise<[unknown, Value][]>;

const LOAD_EVENTS = ['onInit', 'onLoad'] as EventType[];

/** The relations that `em.find` joins when their entity has a filter, to hide what that filter hides. */
export const filterableRelations = (meta: Meta, em: EntityManager): Prop[] =>
  em.config.get('autoJoinRefsForFilters')
    ? fetchedProps(meta).filter((prop) => isToOne(prop) && prop.filters !== false)
    : [];

/** Hidden columns too, as a getter or a hook may need them. */
export const fetchedProps = (meta: Meta): Prop[] =>
  ownProps(meta).filter((prop) =>
    hasColumn(prop) ? !(prop.hidden && prop.lazy) : !prop.hidden && (isInverse(prop) || prop.formula),
  );

/**
 * The rows that `em.find` gives. Where no filter, hook or mapping has a say in them, a statement that is
 * made once gives the same, without building a query and hydrating entities.
 */
export function entityRows(selection: Selection, ormEm: EntityManager): Rows {
  const { meta, key, order } = selection;
  const platform = ormEm.getPlatform();
  const relations = filterableRelations(meta, ormEm);
  const plain = plainRows(selection, ormEm);
  const fields = [...new Set([...fetchedProps(meta), key.prop])].map(({ name }) => name);

  return async (keys, em, query) => {
    let joins = false;
    for (const { targetMeta, filters } of relations) joins ||= await isFiltered(em, targetMeta!, filters);
    const isHeard = LOAD_EVENTS.some((event) => em.getEventManager().hasListeners(event, meta));
    if (plain && !joins && !isHeard && !em.schema && !(await isFiltered(em, meta)))
      return plain(keys, em, query);

    const entities = (await em.find(meta.class, { [key.prop.name]: { $in: keys } }, {
      fields,
      orderBy: order.map(([{ name }, direction]) => ({ [name]: direction })),
      // An eager relation would be read for nothing. But false also drops the joins for filters.
      populate: joins ? undefined : false,
      // MikroORM's result cache and identity map may hold rows from before this load's stamp.
      cache: false,
      refresh: true,
    } as never)) as object[];
    return entities.map((entity) => [propertyOf(entity, key.prop, platform), valueOf(entity, platform)]);
  };
}

async function isFiltered(em: EntityManager, meta: Meta, options: Prop['filters'] = {}): Promise<boolean> {
  const everything = {};
  // MikroORM 6 knows an entity here by its name, and 7 by its class.
  const entity = 'getKnex' in em ? meta.className : meta.class;
  const where: unknown = await em.applyFilters(entity as never, everything, options, 'read');
  return where !== undefined && where !== everything;
}

/** Undefined for an entity that only MikroORM can map. */
function plainRows({ meta, table, key, order }: Selection, ormEm: EntityManager): Rows | undefined {
  const props = shownProps(meta);
  if (meta.root.discriminatorColumn || !props.every(isPlain)) return undefined;
  const platform = ormEm.getPlatform();
  const columns = props.map((prop, index) => {
    return {
      name: prop.name,
      alias: `c${index}`,
      expression: expressionOf(prop),
      convert: converterOf(scalarOf(prop), platform),
    };
  });
  const select = raw(`select ${columnOf(key.prop)} as key,
    ${columns.map(({ expression, alias }) => `${expression} as ${alias}`).join(', ')}
    from ${quoteName(table)} as found where ${columnOf(key.prop)}`);
  // A key may be too large for an int column, which must not fail the statement.
  const cast = raw(key.type === 'integer' ? '::int8[]' : '');
  const sorted = order.map(([prop, direction]) => `${columnOf(prop)} ${direction}`).join(', ');
  const orderBy = raw(sorted && ` order by ${sorted}`);

  return async (keys, _em, query) => {
    const rows = await query<Value>(sql`${select} = any(${keys}${cast})${orderBy}`);
    return rows.map((row) => {
      const value: Value = {};
      for (const { name, alias, convert } of columns) {
        const stored = row[alias];
        value[name] = convert && stored !== null ? convert(stored) : stored;
      }
      return [row.key, value];
    });
  };
}

const columnOf = ({ fieldNames }: Prop): string =>
  fieldNames.map((name) => `found."${name.replaceAll('"', '""')}"`).join(', ');

const isInstant = (prop: Prop): boolean =>
  prop.runtimeType === 'Date' &&
  !prop.customType &&
  /^timestamp(tz| with time zone)$/.test(columnTypeOf(prop));

/** Times are not read as text, which depends on DateStyle, and which Date cannot read for old years. */
function expressionOf(prop: Prop): string {
  if (isInstant(scalarOf(prop))) return `floor(extract(epoch from ${columnOf(prop)}) * 1000)::float8`;
  return columnTypeOf(prop) === 'date' ? `to_json(${columnOf(prop)})` : columnOf(prop);
}

function isPlain(prop: Prop): boolean {
  if (!hasColumn(prop) || isEmbedded(prop) || prop.fieldNames.length > 1) return false;
  if (prop.getter || prop.setter || prop.accessor) return false;
  const scalar = scalarOf(prop);
  if (scalar.hasConvertToJSValueSQL) return false;
  if (scalar.runtimeType === 'Date') return isInstant(scalar);
  return scalar.runtimeType !== 'boolean' || /^bool(ean)?$/.test(columnTypeOf(scalar));
}

/** Undefined where pg's value is the value. */
function converterOf(prop: Prop, platform: Platform): ((stored: unknown) => unknown) | undefined {
  const { customType } = prop;
  if (isInstant(prop)) return (ms) => new Date(ms as number).toJSON();
  if (customType)
    return (stored) => scalarValue(prop, customType.convertToJSValue(stored, platform), platform);
  return columnTypeOf(prop).startsWith('bytea') ? (bytes) => scalarValue(prop, bytes, platform) : undefined;
}
