import type { Query } from '../postgres/database.js';
import type { EntityManager } from '../postgres/orm.js';

/** A write. It gets the transaction that `@idempotent` opened. Under `inTurn` it may be run again. */
export type Command<Input = never, Result = unknown> = (
  input: Input,
  em: EntityManager,
  query: Query,
) => Promise<Result>;

/** The commands as a resolver under `@idempotent` sees them: bound to its transaction. */
export type Commands<C extends Record<string, Command>> = {
  readonly [N in keyof C]: (input: Parameters<C[N]>[0]) => ReturnType<C[N]>;
};

/** Whether a result is rolled back, and leaves its key unused. */
export type IsRefusal = (result: unknown) => boolean;

/** By default, one with any `outcome` but `OK`. A returned error always is, as graphql takes it for thrown. */
export const refusalRule =
  (isRefusal: IsRefusal = (result) => outcomeOf(result) !== 'OK'): IsRefusal =>
  (result) =>
    result instanceof Error || isRefusal(result);

export const outcomeOf = (result: unknown): string =>
  (result as { outcome?: string } | null)?.outcome ?? 'OK';
