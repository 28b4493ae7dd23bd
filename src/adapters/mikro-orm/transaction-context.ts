import { AsyncLocalStorage } from 'node:async_hooks';
import type { EntityManager, MikroORM } from '@mikro-orm/postgresql';
import { SetupError } from '../../core/index.js';

type Storage = AsyncLocalStorage<EntityManager>;

const storages = new WeakMap<MikroORM, Storage>();

/**
 * MikroORM asks its option `context` what `orm.em` means. Its own `TransactionContext` would have to be imported,
 * and then every host would load and bundle MikroORM.
 */
function storageOf(orm: MikroORM): Storage {
  const known = storages.get(orm);
  if (known) return known;
  const storage: Storage = new AsyncLocalStorage();
  const ofHost = orm.config.get('context');
  orm.config.set('context', (name: string) => storage.getStore() ?? ofHost(name));
  storages.set(orm, storage);
  return storage;
}

/** Runs `work` so that `orm.em`, and with it every repository and service, means this entity manager. */
export const inTransactionContext = <T>(
  orm: MikroORM,
  em: EntityManager,
  work: () => Promise<T>,
): Promise<T> =>
  storageOf(orm).run(em, () => {
    // Otherwise a service's writes would be outside the transaction, and nothing would say so.
    if (orm.em.getContext(false) !== em) {
      throw new SetupError(
        'orm.em does not follow the transaction. Run the operation outside em.transactional; ' +
          'or pass transactionContext: false, and write through context.em alone.',
      );
    }
    return work();
  });
