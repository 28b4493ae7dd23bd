import type {
  EntityData,
  EntityManager,
  EntitySchema,
  FilterQuery,
  QBFilterQuery,
} from '@mikro-orm/postgresql';
import { type BatchFunction, canonicalUuid, indexBy } from '../../index.js';

/** A batch function for a column that is unique. It gives plain rows: entities would only be turned into JSON. */
export function rowsBy<Row extends Record<Key, string>, Key extends keyof Row>(
  entity: EntitySchema<Row>,
  key: Key,
): BatchFunction<string, Row> {
  return async (keys, em) => {
    const where = { [key]: { $in: keys } } as QBFilterQuery<Row>;
    return indexBy(await em.qb(entity).where(where).execute<Row[]>(), (row) => row[key]);
  };
}

/**
 * The row as it is now, by an id as a client typed it. It skips the identity map, which would answer with
 * what was read before a lock was taken.
 */
export async function findRow<Row extends { id: string }>(
  em: EntityManager,
  entity: EntitySchema<Row>,
  typedId: string,
): Promise<Row | null> {
  const id = canonicalUuid(typedId);
  return (id && (await rowsBy(entity, 'id')([id], em)).get(id)) || null;
}

/** An update of nothing writes nothing, and so outdates nothing. */
export async function changeRow<Row extends { id: string }>(
  em: EntityManager,
  entity: EntitySchema<Row>,
  id: string,
  changes: EntityData<NoInfer<Row>>,
): Promise<void> {
  if (Object.keys(changes).length > 0) await em.nativeUpdate(entity, { id } as FilterQuery<Row>, changes);
}
