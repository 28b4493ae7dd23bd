import type { EntityManager } from '@mikro-orm/postgresql';

/**
 * Flushes, unless the entity manager holds no entity. A flush starts an AsyncLocalStorage, which before
 * Node 24 hooks every promise in the process for good, and slows every request.
 */
export async function flushIfUsed(em: EntityManager): Promise<void> {
  const work = em.getUnitOfWork();
  const held = work.getIdentityMap().keys().length + work.getPersistStack().size + work.getRemoveStack().size;
  if (held > 0) await em.flush();
}

/** Whether a flush would write anything. */
export function hasUnflushed(em: EntityManager): boolean {
  const work = em.getUnitOfWork();
  try {
    work.computeChangeSets();
    return work.getChangeSets().length + work.getCollectionUpdates().length > 0;
  } catch {
    // Only an entity that was changed can fail validation.
    return true;
  }
}
