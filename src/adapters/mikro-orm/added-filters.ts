import type { EntityManager } from '@mikro-orm/postgresql';
import { SetupError } from '../../core/index.js';

export type Filters = Record<string, { cond?: unknown }>;

/** What `addFilter` has added, so that one tenant's filter is noticed before a batch is shared. MikroORM cannot list them. */
export const addedFilters = (em: EntityManager): Filters =>
  (em as unknown as { filters?: Filters }).filters ?? overheard(em);

interface Version7 {
  addFilter(filter: { name: symbol; cond: object }): void;
}

const PROBE = Symbol('breakwater.filters');
const heard: Filters[] = [];

function listen(this: Filters): void {
  heard.push(this);
}

/**
 * MikroORM 7 keeps them in a plain object in a private field, and `addFilter` assigns to it by name. Under a
 * name that only we have, the assignment reaches an inherited setter, which sees the object and stores nothing.
 */
function overheard(em: EntityManager): Filters {
  if (!(PROBE in Object.prototype)) Reflect.defineProperty(Object.prototype, PROBE, { set: listen });
  // `addFilter` would turn from the global entity manager to the request's.
  const own = em.getContext(false) === em ? em : em.fork({ disableContextResolution: true });
  (own as unknown as Version7).addFilter({ name: PROBE, cond: {} });
  const filters = heard.pop();
  if (filters) return filters;
  throw new SetupError(
    "Breakwater cannot see this MikroORM's filters. Pass the option partition, as () => null if there are no tenants.",
  );
}
