import type { EntityMetadata, EntityProperty } from '@mikro-orm/postgresql';

// Only types are imported from MikroORM: the host's copy may be another than ours, and of another version.

/** With what only MikroORM 7 has. */
export type Meta = EntityMetadata & { view?: unknown; inheritanceType?: string };
export type Prop = EntityProperty & { polymorphic?: boolean; targetKey?: string };

const kindOf = (prop: Prop): string => prop.kind;

export const isToOne = (prop: Prop): boolean => /^[m1]:1$/.test(kindOf(prop));
export const isToMany = (prop: Prop): boolean => /^(1:m|m:n)$/.test(kindOf(prop));
export const isEmbedded = (prop: Prop): boolean => kindOf(prop) === 'embedded';

/** The side of a one-to-one relation whose column is in the other table. */
export const isInverse = (prop: Prop): boolean => kindOf(prop) === '1:1' && !prop.owner;

/** An embeddable's properties are also listed among its owner's. These are the owner's own. */
export const ownProps = (meta: Meta): Prop[] =>
  meta.props.filter((prop) => !prop.embedded && !isToMany(prop));

export const shownProps = (meta: Meta): Prop[] => ownProps(meta).filter((prop) => !prop.hidden);

export const hasColumn = (prop: Prop): boolean =>
  !isToMany(prop) &&
  !isInverse(prop) &&
  !prop.formula &&
  prop.persist !== false &&
  prop.fieldNames?.length > 0;

/** The property whose values a column holds: for a relation, the key at its far end. */
export function scalarOf(prop: Prop): Prop {
  if (!isToOne(prop)) return prop;
  const target = prop.targetMeta!;
  return scalarOf(prop.targetKey ? target.properties[prop.targetKey]! : target.getPrimaryProps()[0]!);
}

/** Without its length, as in `timestamptz` or `character varying`. */
export const columnTypeOf = (prop: Prop): string =>
  (prop.columnTypes?.[0] ?? '').replace(/\(.*?\)/, '').toLowerCase();

/** As `reads` and `trackTableSql` name it. */
export function tableOf({ root: { schema, tableName } }: Meta, ormSchema: string | undefined): string {
  const inSchema = schema ?? ormSchema;
  return inSchema && inSchema !== 'public' ? `${inSchema}.${tableName}` : tableName;
}

/** Of an entity or an embeddable, and undefined for anything else. */
export const metaOf = (value: object): Meta | undefined => (value as { __meta?: Meta }).__meta;
