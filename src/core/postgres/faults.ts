/** The connection broke, so what it was doing may or may not have happened. */
export class ConnectionLost extends Error {}

/** No usable connection could be had. */
export class NoConnection extends Error {}

const sqlState = (error: unknown): string => String((error as { code?: unknown } | null)?.code);

/** Connection errors, shutdowns and the idle-in-transaction timeout: the server is closing the connection. */
export const endsConnection = (error: unknown): boolean => /^(08...|57P0.|25P03)$/.test(sqlState(error));

/** DDL has changed a prepared statement's columns. Its SQLSTATE is shared with every unsupported feature. */
const isOutdatedPlan = (error: unknown): boolean =>
  (error as { routine?: unknown } | null)?.routine === 'RevalidateCachedQuery';

/** Running the same work again is likely to succeed: after a deadlock or DDL, or on another connection. */
export const isWorthRetrying = (error: unknown): boolean =>
  error instanceof ConnectionLost || /^(40001|40P01)$/.test(sqlState(error)) || isOutdatedPlan(error);

/** For work that leaves no record of its commit: after a lost connection, it may have committed. */
export const isSurelyRolledBack = (error: unknown): boolean => !(error instanceof ConnectionLost);

/** An earlier statement of the transaction failed, and Postgres ignores all until it ends. */
export const hasFailedEarlier = (error: unknown): boolean => sqlState(error) === '25P02';

export const isDeadlock = (error: unknown): boolean => sqlState(error) === '40P01';

export const isLockUnavailable = (error: unknown): boolean => sqlState(error) === '55P03';

/** The same SQLSTATE also results from `nowait`. That is no timeout, because the statement asked for it. */
export const isLockTimeout = (error: unknown): boolean =>
  isLockUnavailable(error) && (error as { routine?: unknown }).routine === 'ProcessInterrupts';

export const isCancelled = (error: unknown): boolean => sqlState(error) === '57014';

/** Not the request's fault: also statement timeouts, lack of resources, and a read-only server. */
export const isTransient = (error: unknown): boolean =>
  isWorthRetrying(error) || error instanceof NoConnection || /^(57014|53...|25006)$/.test(sqlState(error));
