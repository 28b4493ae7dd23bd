import type { Client } from 'pg';

/** When a connection ends, knex sets the first of these marks and pg the second. A pool then drops the connection. */
type Marked = Client & { __knex__disposed?: unknown; _queryable?: boolean };

export const hasEnded = (connection: Marked): boolean =>
  Boolean(connection.__knex__disposed) || connection._queryable === false;

/** Unlike `end()`, this does not wait for a server that may never answer. */
export function destroyConnection(connection: Marked): void {
  connection.__knex__disposed ??= 'Closed by Breakwater';
  connection.connection.stream.destroy();
}

/** Hears of every error that Postgres sends, also of one that a resolver catches, until told to stop. */
export function onServerError({ connection }: Client, listener: (error: unknown) => void): () => void {
  connection.on('errorMessage', listener);
  return () => connection.off('errorMessage', listener);
}
