// Prisma holds `findUnique` and `$transaction([…])` back until the end of the tick, and then sends every caller's
// in the first caller's async context. One request's statements would run in another's transaction, or outside
// their own.
import { AsyncLocalStorage } from 'node:async_hooks';
import { SetupError } from '../errors.js';
import { batcherOf, isPrismaStatement, newBatcherLike, type PrismaBatcher } from '../internals/prisma.js';
import { currentLoan } from './loan.js';

/** Set while an adapted client sends a request. */
const adapted = new AsyncLocalStorage<true>();

/** Prisma sends these for an interactive transaction, at once and past its batcher. */
const CONTROL = /^(BEGIN|COMMIT|ROLLBACK|SAVEPOINT|RELEASE|SET TRANSACTION)\b/;

/**
 * Makes a Prisma client fit for a pool from `createPool`: its calls are merged only within one loader or resolver,
 * or outside all of them. It changes the client, and gives it back.
 */
export function adaptPrisma<Client extends object>(client: Client): Client {
  const batcher = batcherOf(client);
  if (!batcher) throw new SetupError('adaptPrisma takes a PrismaClient of Prisma 7.');
  const outside = newBatcherLike(batcher);
  const byLoan = new WeakMap<object, PrismaBatcher>();
  batcher.request = (request) => {
    const loan = currentLoan();
    if (loan && !byLoan.has(loan)) byLoan.set(loan, newBatcherLike(batcher));
    return adapted.run(true, () => (loan ? byLoan.get(loan)! : outside).request(request));
  };
  return client;
}

/**
 * It refuses outside a loan too, because that is where a statement lands when Prisma merges it out of its
 * transaction.
 */
export function refuseUnadaptedPrisma(config: unknown): void {
  if (!isPrismaStatement(config) || adapted.getStore() || CONTROL.test((config as { text: string }).text))
    return;
  throw new SetupError(
    'Prisma merges the calls of different requests, which would cross their transactions. ' +
      'Make the client with adaptPrisma(new PrismaClient({ adapter })).',
  );
}
