import type {
  EntityData,
  EntityManager,
  EntityMetadata,
  EntitySchema,
  FilterQuery,
  QBFilterQuery,
} from '@mikro-orm/postgresql';
import { canonicalUuid, groupBy, type Query, raw, type Sql, sql } from '../../adapters/public.js';

/** What one user has of one sale. */
export interface OwnKey {
  saleId: string;
  userId: string;
}

/** A batch function for a user's rows of one sale that meet `condition`, which may end with an order. */
export function ownRows<Row>(
  entity: EntitySchema<Row>,
  saleColumn: string,
  condition: Sql,
): (keys: OwnKey[], em: EntityManager, query: Query) => Promise<Map<OwnKey, Row[]>> {
  // The columns come from the entity once: in a rush, building a query for each batch cost more than running it.
  let shape: ReturnType<typeof shapeOf> | undefined;
  return async (keys, em, query) => {
    const { select, instants } = (shape ??= shapeOf(em.getMetadata().get(entity.meta.className)));
    // One probe for each key, whatever statistics from before the rush say. `offset 0` keeps it from being a join.
    const found = await query<Record<string, unknown> & { position: number }>(
      sql`select position::int, found.* from unnest(
        ${keys.map(({ saleId }) => saleId)}::uuid[], ${keys.map(({ userId }) => userId)}::text[]
      ) with ordinality as wanted (wanted_sale, wanted_user, position), lateral (
        ${select} where ${raw(saleColumn)} = wanted_sale and user_id = wanted_user and ${condition} offset 0
      ) as found`,
    );
    for (const row of found)
      for (const name of instants) if (row[name] !== null) row[name] = new Date(row[name] as number);
    const groups = groupBy(found, ({ position }) => keys[position - 1]!);
    return new Map(
      [...groups].map(([key, group]) => [key, group.map(({ position: _, ...row }) => row as Row)]),
    );
  };
}

function shapeOf({ tableName, props }: EntityMetadata): { select: Sql; instants: string[] } {
  const stored = props.filter(({ fieldNames, persist }) => fieldNames && persist !== false);
  const instants = stored.filter(({ runtimeType }) => runtimeType === 'Date').map(({ name }) => name);
  // As a number: as text, an old instant has an offset with seconds, or an era, which Date cannot read.
  const columns = stored.map(({ name, fieldNames: [column] }) =>
    instants.includes(name)
      ? `(extract(epoch from "${column}") * 1000)::float8 as "${name}"`
      : `"${column}" as "${name}"`,
  );
  return {
    select: raw(`select ${columns.join(', ')} from "${tableName}"`),
    instants,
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
  const where = { id } as QBFilterQuery<Row>;
  return (id && (await em.qb(entity).where(where).execute<Row[]>())[0]) || null;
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
