import { type EntityManager, type MikroORM, TransactionContext } from '@mikro-orm/postgresql';
import { SetupError } from '../../core/index.js';

/** Runs `work` so that `orm.em`, and with it every repository and service, means this entity manager. */
export const inTransactionContext = <T>(
  orm: MikroORM,
  em: EntityManager,
  work: () => Promise<T>,
): Promise<T> =>
  TransactionContext.create(em, () => {
    // Otherwise a service's writes would be outside the transaction, and nothing would say so.
    if (orm.em.getContext(false) !== em) {
      throw new SetupError(
        'orm.em does not follow the transaction. If `npm ls @mikro-orm/core` shows two copies, keep one; ' +
          'or pass transactionContext: false, and write through context.em alone.',
      );
    }
    return work();
  });
