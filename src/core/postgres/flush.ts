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
