import { createHash } from 'node:crypto';
import type { EntityClass, EntitySchema, MikroORM, PrimaryKeyProp } from '@mikro-orm/postgresql';
import {
  type DeclaredLoader,
  type EntityLoader,
  type KeyType,
  type Loader,
  type ReadsAny,
  type ReadsColumn,
  SetupError,
} from '../../core/index.js';
import { entityKey, keyTypeOf } from './entity-key.js';
import { entityRows, fetchedProps, filterableRelations, type Selection } from './entity-rows.js';
import type { EntityValue, Value } from './entity-value.js';
import { hasColumn, isInverse, type Meta, type Prop, shownProps, tableOf } from './metadata.js';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a schema may extend any base
type Entity<E> = EntitySchema<E, any> | EntityClass<E>;
type Property<E> = keyof E & string;
type Key = string | number;

type SinglePrimary<E> = typeof PrimaryKeyProp extends keyof E
  ? Extract<E[typeof PrimaryKeyProp], string>
  : 'id';

export interface EntityLoaderOptions<E> extends Pick<DeclaredLoader, 'shared' | 'personal'> {
  /** Names its entries in Redis and its series in metrics. By default `Film`, or `Film.category`. */
  name?: string;
  /**
   * By default one for a unique property, and else many. TypeScript cannot see which, so say it to get an
   * exact type. With `'one'`, a key that has several rows is an error.
   */
  rows?: 'one' | 'many';
  /** For many rows. The primary key breaks ties, and is the default. */
  orderBy?: { [P in Property<E>]?: 'asc' | 'desc' };
}

/** A loader, with its `reads`, from MikroORM's metadata. It finds what `em.find` would, as plain data. */
export function entityLoader<E extends object>(
  entity: Entity<E>,
  property: NoInfer<Property<E>>,
  options: EntityLoaderOptions<NoInfer<E>> & { rows: 'many' },
): EntityLoader<Key, Key, readonly EntityValue<E>[]>;
export function entityLoader<E extends object>(
  entity: Entity<E>,
  ...rest:
    | [property?: NoInfer<SinglePrimary<E>>, options?: EntityLoaderOptions<NoInfer<E>>]
    | [property: NoInfer<Property<E>>, options: EntityLoaderOptions<NoInfer<E>> & { rows: 'one' }]
): EntityLoader<Key, Key, EntityValue<E>>;
export function entityLoader<E extends object>(
  entity: Entity<E>,
  property: NoInfer<Property<E>>,
  options?: EntityLoaderOptions<NoInfer<E>>,
): EntityLoader<Key, Key, EntityValue<E> | readonly EntityValue<E>[]>;
export function entityLoader(
  entity: Entity<Value>,
  property?: string,
  options: EntityLoaderOptions<Value> = {},
): EntityLoader<Key, Key, unknown> {
  const entityName: unknown = (entity as Entity<Value> | undefined)?.name;
  if (typeof entityName !== 'string') {
    throw new SetupError(`entityLoader needs an entity's class or EntitySchema, got ${typeof entity}.`);
  }
  const refuse = (problem: string): never => {
    throw new SetupError(`entityLoader(${entityName}${property ? `, '${property}'` : ''}): ${problem}.`);
  };
  const {
    rows,
    shared,
    personal,
    name = [entityName, property ?? []]
      .flat()
      .join('.')
      .replace(/[^\w.]/g, '_'),
  } = options;
  if (!/^[\w.-]+$/.test(name)) refuse('its name must be letters, digits, _, . or -');
  if (![undefined, 'one', 'many'].includes(rows)) refuse(`rows must be 'one' or 'many', got ${String(rows)}`);

  function declare(orm: MikroORM | undefined): Loader<Key, Key, unknown> {
    if (!orm) {
      const reads = {
        table: entityName as string,
        by: property ?? 'id',
        key: guessKeyType(entity, property),
      };
      return { name, shared, personal, reads, load: () => refuse('it cannot load without an ORM') };
    }
    const meta = metadataOf(entity, orm, refuse);
    const key = entityKey(meta, property, orm.em.getPlatform(), refuse);
    const isOne = rows ? rows === 'one' : key.isUnique;
    const order = orderOf(meta, options.orderBy, refuse);
    const selection = {
      meta,
      key,
      table: tableOf(meta, orm.config.get('schema')),
      order: isOne ? [] : order,
    };
    const find = entityRows(selection, orm.em);
    return {
      name,
      shared,
      personal,
      // So that releases with different properties do not read each other's entries.
      version: numberFor([isOne, options.orderBy, shapeOf(meta)]),
      reads: readsOf(selection, orm),
      async load(keys, em, query) {
        const possible = key.only ? keys.filter((each) => key.only!.includes(each)) : keys;
        const found = new Map<Key, unknown>();
        for (const [stored, value] of await find(possible, em, query)) {
          const id = key.type === 'integer' ? Number(stored) : String(stored);
          const earlier = found.get(id) as Value[] | undefined;
          if (!earlier) found.set(id, isOne ? value : [value]);
          else if (!isOne) earlier.push(value);
          else
            throw new Error(
              `Loader ${name} expects one row for each key, and found several with one ${key.prop.name}.`,
            );
        }
        return found;
      },
    };
  }
  return { name, declare };
}

function metadataOf(entity: Entity<Value>, orm: MikroORM, refuse: (problem: string) => never): Meta {
  const meta: Meta | undefined = orm.getMetadata().find(entity);
  // MikroORM 7 answers for a schema that it has not discovered, too.
  if (!meta || ![...orm.getMetadata()].includes(meta)) refuse("it is not among the ORM's entities");
  if (meta.virtual || meta.view) {
    refuse('it is a view, whose rows no trigger sees. Use defineLoader, with the tables under it in reads');
  }
  if (meta.embeddable || meta.primaryKeys.length === 0) refuse('it has no table of its own');
  if (meta.root.schema === '*') refuse('its table is in every schema, and a loader reads one table');
  if ((meta.root as Meta).inheritanceType === 'tpt') refuse('its rows span several tables. Use defineLoader');
  const polymorphic = shownProps(meta).find((prop) => prop.polymorphic);
  if (polymorphic)
    refuse(`${polymorphic.name} is polymorphic, so its key alone says too little. Use defineLoader`);
  return meta;
}

function orderOf(
  meta: Meta,
  orderBy: EntityLoaderOptions<Value>['orderBy'] = {},
  refuse: (problem: string) => never,
): Selection['order'] {
  const ties = meta.primaryKeys.filter((name) => !(name in orderBy)).map((name) => [name, 'asc'] as const);
  return [...Object.entries(orderBy), ...ties].map(([name, given]) => {
    const prop = meta.properties[name];
    if (!prop || !hasColumn(prop)) refuse(`orderBy names ${name}, which is not a property with a column`);
    const direction = String(given).toLowerCase();
    if (direction !== 'asc' && direction !== 'desc')
      refuse(`orderBy.${name} must be 'asc' or 'desc', got ${given}`);
    return [prop, direction];
  });
}

const numberFor = (shape: unknown): number =>
  createHash('sha256').update(JSON.stringify(shape)).digest().readUInt32BE();

/** Hidden properties count too: hiding one must not leave it in the entries of the release before. */
const shapeOf = (meta: Meta): unknown[] =>
  meta.props.map(({ name, hidden, fieldNames, columnTypes }) => [name, hidden, fieldNames, columnTypes]);

/** Its own table, and those that `em.find` joins: for the far side of a one-to-one, or to obey a filter. */
function readsOf(
  { meta, table, key }: Selection,
  orm: MikroORM,
): [ReadsColumn, ...(ReadsColumn | ReadsAny)[]] {
  const hasFilter = ({ targetMeta, filters: chosen }: Prop): boolean => {
    const named = (name: string): unknown =>
      Array.isArray(chosen) ? chosen.includes(name) || undefined : (chosen as Value | undefined)?.[name];
    return Object.entries({ ...targetMeta!.filters, ...orm.config.get('filters') }).some(
      ([name, { entity, default: isOn }]) =>
        (named(name) ?? isOn) && (!entity || [entity].flat().some((each) => isEntityName(each, targetMeta!))),
    );
  };
  const joined = new Set([
    ...fetchedProps(meta).filter(isInverse),
    ...filterableRelations(meta, orm.em).filter(hasFilter),
  ]);
  const others = [...joined].map((prop): ReadsColumn | ReadsAny => {
    const other = tableOf(prop.targetMeta!, orm.config.get('schema'));
    const owner: Prop | undefined = isInverse(prop) ? prop.targetMeta!.properties[prop.mappedBy] : undefined;
    const holdsKey = owner && !owner.targetKey && String(meta.primaryKeys) === key.prop.name;
    return holdsKey ? { table: other, by: owner.fieldNames[0]!, key: key.type } : { table: other, any: true };
  });
  return [{ table, by: key.column, key: key.type }, ...others];
}

const isEntityName = (entity: string | { name?: unknown }, { className, root }: Meta): boolean =>
  [className, root.className].includes(typeof entity === 'string' ? entity : String(entity.name));

/** For the test kit, where only an EntitySchema tells anything. Any key is good as text. */
function guessKeyType(entity: unknown, property?: string): KeyType {
  const props = Object.entries<Prop>((entity as { meta?: Meta } | undefined)?.meta?.properties ?? {});
  const prop = props.find(([name, { primary }]) => (property ? name === property : primary))?.[1];
  if (typeof prop?.entity === 'function') return guessKeyType(prop.entity());
  // A name such as 'uuid', a class such as UuidType or Number, or an instance of one.
  const type = (prop as Value | undefined)?.columnType ?? prop?.type ?? '';
  const name = typeof type === 'string' ? type : (typeof type === 'function' ? type : type.constructor).name;
  return keyTypeOf(name.toLowerCase().replace(/type$/, '').replace('number', 'integer')) ?? 'text';
}
