import { isToMany, isToOne, metaOf, type Prop } from './metadata.js';

const MAX_DEPTH = 5;

/**
 * Names the first property of a loaded value that JSON drops or changes, as in "User.password is hidden, so
 * it is dropped". It looks at the first item of each list only.
 */
export function findJsonLoss(value: unknown, path = 'the value', depth = 0): string | undefined {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return undefined;
  if (value instanceof Uint8Array) return `${path} is bytes, so it arrives as an object of numbers`;
  if (Array.isArray(value)) return findJsonLoss(value[0], path, depth + 1);

  const meta = metaOf(value);
  if (!meta && 'toJSON' in value) return undefined;
  const held = value as Record<string, unknown>;
  const names = meta
    ? meta.props.filter((prop) => !prop.embedded && !prop.getter).map(({ name }) => name)
    : Object.keys(value);
  for (const name of names) {
    const where = meta
      ? `${meta.className}.${name}`
      : depth === 0 || path === 'the value'
        ? name
        : `${path}.${name}`;
    const loss = meta
      ? lossOfProperty(meta.properties[name]!, held[name], where, depth)
      : findJsonLoss(held[name], where, depth + 1);
    if (loss) return loss;
  }
  return undefined;
}

interface Relation {
  isInitialized?(): boolean;
  getItems?(): unknown[];
  unwrap?(): { __helper?: Relation };
  __helper?: Relation;
}

function lossOfProperty(prop: Prop, held: unknown, path: string, depth: number): string | undefined {
  if (held === undefined) return undefined;
  if (prop.hidden) return `${path} is hidden, so it is dropped`;
  if (held === null || prop.serializer) return undefined;
  if (typeof held === 'bigint') return `${path} is a bigint, so it arrives as a string`;
  const relation = held as Relation;
  if (isToMany(prop)) {
    return relation.isInitialized?.()
      ? findJsonLoss(relation.getItems!(), path, depth + 1)
      : `${path} is a collection that is not populated, so it is dropped`;
  }
  if (!isToOne(prop) || prop.mapToPk) return findJsonLoss(held, path, depth + 1);
  const related = relation.unwrap?.() ?? relation;
  return related.__helper?.isInitialized?.()
    ? findJsonLoss(related, path, depth + 1)
    : `${path} is a relation that is not populated, so it arrives as its key`;
}
