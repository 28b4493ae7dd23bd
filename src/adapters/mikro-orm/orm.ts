import type { EntityManager as Manager, MikroORM } from '@mikro-orm/postgresql';
import type { Client } from 'pg';
import { type Orm, SetupError } from '../../core/index.js';
import { findRequestFilter, findVaryingFilter } from './filters.js';
import { flushIfUsed, hasUnflushed } from './flush.js';
import { findJsonLoss } from './json-loss.js';
import { inTransactionContext } from './transaction-context.js';

declare module '../../core/postgres/orm.js' {
  interface OrmTypes {
    em: Manager;
    instance: MikroORM;
  }
}

/** MikroORM, as the engine sees it. */
export const adapt = (
  orm: MikroORM,
  contextOf: (connection: () => Client, inTransaction: boolean) => unknown,
): Orm => ({
  instance: orm,
  entityManager(connection, inTransaction, from = orm.em) {
    const em = from.fork({ disableContextResolution: true });
    // MikroORM 7 applies it when it begins a transaction, and ours it never begins: a role would be ignored.
    if ((em as { getSessionContext?(): unknown }).getSessionContext?.()) {
      throw new SetupError(
        "Breakwater cannot apply an entity manager's session context. Call set_config(…, true) in the option prepare.",
      );
    }
    em.setTransactionContext(contextOf(connection, inTransaction));
    return em;
  },
  flush: flushIfUsed,
  hasUnflushed,
  within: (em, work) => inTransactionContext(orm, em, work),
  /** The one in the context, unless it is another ORM's, or else that of the RequestContext. */
  managerOf({ em }: { em?: Manager }) {
    const own = (em?.config === orm.config ? em : orm.em).getContext(false);
    return own === orm.em ? undefined : own;
  },
  hasOwnSchema: (em) => em.schema !== orm.em.schema,
  withSchemaOf: ({ schema }) => orm.em.fork({ schema, disableContextResolution: true }),
  findVaryingFilter: () => findVaryingFilter(orm),
  findRequestFilter: (em = orm.em) => findRequestFilter(em, orm),
  findJsonLoss,
});
