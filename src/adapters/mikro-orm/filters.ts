import type { EntityManager, MikroORM } from '@mikro-orm/postgresql';
import { addedFilters, type Filters } from './added-filters.js';

const varying = (filters: Filters | undefined): string | undefined =>
  Object.entries(filters ?? {}).find(([, { cond }]) => typeof cond === 'function')?.[0];

/** The name of a filter, of the configuration or an entity, whose condition is a function. */
export function findVaryingFilter(orm: MikroORM): string | undefined {
  const ofEntities = Array.from(orm.getMetadata(), ({ filters }) => filters as Filters);
  return [orm.config.get('filters') as Filters, addedFilters(orm.em), ...ofEntities]
    .map(varying)
    .find(Boolean);
}

/** The name of a filter that was added to this entity manager alone, or whose condition is a function. */
export function findRequestFilter(em: EntityManager, orm: MikroORM): string | undefined {
  const added = addedFilters(em);
  for (const name in added) {
    if (typeof added[name]!.cond === 'function' || added[name] !== addedFilters(orm.em)[name]) return name;
  }
  return undefined;
}
