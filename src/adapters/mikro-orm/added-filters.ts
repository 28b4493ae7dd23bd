import { type EntityManager, QueryHelper } from '@mikro-orm/postgresql';
import { SetupError } from '../../core/index.js';

export type Filters = Record<string, { cond?: unknown }>;

/** What `addFilter` has added. MikroORM has no public way to list them. */
export const addedFilters = (em: EntityManager): Filters =>
  (em as unknown as { filters?: Filters }).filters ?? overheard(em);

/**
 * MikroORM 7 keeps them in a private field. But before its first `await`, `applyFilters` shows a helper the
 * configuration's filters, then these, then the entity's. No other code can run while we listen there.
 */
function overheard(em: EntityManager): Filters {
  const [anyEntity] = em.getMetadata();
  if (!anyEntity) return {};
  const shown: Filters[] = [];
  const { getActiveFilters } = QueryHelper;
  QueryHelper.getActiveFilters = (_entity, _options, filters) => (shown.push(filters), []);
  try {
    em.applyFilters(anyEntity.class as never, {}, false, 'read').catch(() => undefined);
  } finally {
    QueryHelper.getActiveFilters = getActiveFilters;
  }
  if (shown.length === 3) return shown[1]!;
  throw new SetupError(
    "Breakwater cannot see this MikroORM's filters. If `npm ls @mikro-orm/postgresql` shows two copies, keep one; " +
      'or pass the option partition, as () => null if there are no tenants.',
  );
}
