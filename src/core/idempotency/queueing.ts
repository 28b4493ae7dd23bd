// How a schema says that a mutation waits in a counter's queue.
import type { GraphQLResolveInfo } from 'graphql';
import { SetupError } from '../errors.js';
import type { AnyClaimHandler, ClaimHandler } from './claim-handler.js';
import type { Lock } from './locks.js';

/** Where a mutation that runs by itself waits, and for how long it may run. */
export interface Turn {
  /** Taken before the resolver runs. It waits in the queue of the first in lock order, if there is one. */
  locks: Lock[];
  /** It goes to the head of that queue, even a full one. */
  urgent?: boolean;
  /** Its work grows with the data, so it may run for minutes, in a small share of the connections. */
  long?: boolean;
}

/** A claim to settle in a group, or a resolver to run in a transaction of its own: in its turn, if it has one. */
export type Entry =
  | { handler: AnyClaimHandler; claim: unknown }
  | { handler?: undefined; turn?: Turn; run: (inTransaction: (context: object) => object) => unknown };

/** The context's key for a `Join`, which `@idempotent` binds to the request's idempotency key. */
export const JOIN = Symbol('breakwater.join');

export type Join = (entry: Entry) => Promise<unknown>;

/** Marks a field whose resolver joins a queue, so that `@idempotent` opens no transaction around it. */
export interface Queueing {
  /** Undefined for a turn. */
  handler?: AnyClaimHandler;
}

interface Field<Args, Context, Result> {
  resolve: (parent: unknown, args: Args, context: Context, info: GraphQLResolveInfo) => Promise<Result>;
  extensions: object;
}

// A mark on the resolver itself would be lost, because schema tools bind resolvers and plugins wrap them.
const EXTENSION = 'breakwaterQueueing';

function joinOf(context: unknown): Join {
  const join = (context as { [JOIN]?: Join } | undefined)?.[JOIN];
  if (join) return join;
  throw new SetupError(
    'What inGroups or inTurn gives must be the resolver of an @idempotent mutation under Breakwater, and get its ' +
      'context. To wrap it, keep its extensions: { ...field, resolve }.',
  );
}

/**
 * The resolver of an `@idempotent` mutation that is settled in groups. Calling it joins the queue, so whatever
 * wraps it runs first, for a replay too. `toClaim` may throw to refuse input.
 */
export function inGroups<Args, Context, Claim, State, Result>(
  handler: ClaimHandler<Claim, State, Result>,
  toClaim: (args: Args, context: Context) => Claim,
): { resolve: (parent: unknown, args: Args, context: Context) => Promise<Result>; extensions: object } {
  if (typeof handler?.locks !== 'function')
    throw new SetupError('inGroups needs a claim handler: an object with name, locks, read and decide.');
  return {
    resolve: (_parent, args, context) =>
      joinOf(context)({ handler, claim: toClaim(args, context) }) as Promise<Result>,
    extensions: { [EXTENSION]: { handler } satisfies Queueing },
  };
}

/**
 * An `@idempotent` resolver that waits for its rows in their queues, and not on a connection. It has a
 * transaction to itself, and runs again after a deadlock, a lost connection or a lock that it did not name.
 */
export const inTurn = <Args, Context, Result>(
  toTurn: (args: Args, context: Context) => Turn,
  resolve: Field<Args, Context, Result>['resolve'],
): Field<Args, Context, Result> => ({
  resolve: (parent, args, context, info) =>
    joinOf(context)({
      turn: toTurn(args, context),
      run: (inTransaction) => resolve(parent, args, inTransaction(context as object) as Context, info),
    }) as Promise<Result>,
  extensions: { [EXTENSION]: {} satisfies Queueing },
});

export const queueingOf = (field: {
  extensions?: Readonly<Record<string, unknown>> | null;
}): Queueing | undefined => field.extensions?.[EXTENSION] as Queueing | undefined;
