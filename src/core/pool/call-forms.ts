import type { QueryConfig, QueryResult } from 'pg';

type Callback<T> = (error: unknown, value?: T) => void;
type Config = QueryConfig & { callback?: Callback<QueryResult>; submit?: unknown };

export type QueryArguments = [string | Config, (unknown[] | Callback<QueryResult>)?, Callback<QueryResult>?];

/** Gives `send` any of the forms of pg's `query` as one config object. */
export function queryWith(
  send: (config: QueryConfig) => Promise<QueryResult>,
  [first, second, third]: QueryArguments,
): Promise<QueryResult> | undefined {
  const given: Config = typeof first === 'string' ? { text: first } : first;
  if (given.submit) {
    throw new Error(
      'A cursor or a stream cannot be used in a loader or an @idempotent resolver. Use a query, or DECLARE and FETCH.',
    );
  }
  // A copy, since it is sent later and Drizzle reuses its configs. A `sql` tag's text is a getter.
  const { callback = typeof second === 'function' ? second : third, ...config } = given;
  const sent = send({ ...config, text: given.text, values: Array.isArray(second) ? second : given.values });
  return callback ? callBack(sent, callback) : sent;
}

/** Calls back in the caller's async context, and outside the promise, which would swallow what the callback throws. */
export function callBack<T>(promise: Promise<T>, callback: Callback<T>): undefined {
  promise.then(
    (value) => process.nextTick(callback, undefined, value),
    (error: unknown) => process.nextTick(callback, error),
  );
}
