import type { MaybePromise } from '@whatwg-node/promise-helpers';
import type { DocumentNode, ExecutionArgs, ExecutionResult, GraphQLError, GraphQLSchema } from 'graphql';
import type { GraphQLParams } from 'graphql-yoga';
import {
  andThen,
  checkContext,
  type Engine,
  freshnessFor,
  newOperation,
  ON_WAIT,
  REQUEST_SPAN,
  type Span,
  Trace,
} from '../../core/index.js';
import type { GraphQLRequest } from '../http/request.js';
import type { Meter } from '../limits/meter.js';

export const REQUEST = Symbol('breakwater.request');
export const METER = Symbol('breakwater.meter');

export type Results = ExecutionResult | AsyncIterable<ExecutionResult>;

/** One operation's. The library adds to it, and so may Yoga and a host's plugins. */
export interface Context {
  [REQUEST]: GraphQLRequest;
  /** Of its execution, or of a subscription's latest run. */
  [METER]: Meter | undefined;
  [ON_WAIT]: (() => void) | undefined;
  [REQUEST_SPAN]: Span | undefined;
}

export const contextOf = (request: GraphQLRequest): Context => ({
  [REQUEST]: request,
  [METER]: undefined,
  // The rest of a batch may still be at work.
  [ON_WAIT]: request.isBatch ? undefined : request.place?.release,
  [REQUEST_SPAN]: request.span,
});

/** What is done to an operation, under the names by which plugins hook into it. */
export interface Steps {
  schema: GraphQLSchema;
  parse(text: string): DocumentNode;
  validate(schema: GraphQLSchema, document: DocumentNode): readonly GraphQLError[];
  contextFactory(): MaybePromise<unknown>;
  execute(args: ExecutionArgs): MaybePromise<ExecutionResult>;
  subscribe(args: ExecutionArgs): MaybePromise<Results>;
}

export type Run = (steps: Steps, params: GraphQLParams, context: Context) => MaybePromise<Results>;

/** A host's plugins. */
export interface Hooks {
  /** Calls `run` between their `onParams` and their `onExecutionResult`, with the steps inside their other hooks. */
  around(run: Run, params: GraphQLParams, context: Context): MaybePromise<Results>;
  dispose(): Promise<void>;
}

/** When there is no host, nothing is wrapped. Yoga's empty hooks were an eighth of a small operation. */
export const noHooks = (steps: Steps): Hooks => ({
  around: (run, params, context) => run(steps, params, context),
  dispose: () => Promise.resolve(),
});

/** Gives the context its loaders and its caller, once it is known how far the cache can be relied on. */
export function beginOperation(
  engine: Engine,
  args: ExecutionArgs & { contextValue: Context },
): MaybePromise<void> {
  const context: Context = args.contextValue;
  const { token, noCache, wantsTrace } = context[REQUEST];
  const caller = token?.caller ?? null;
  checkContext(context);
  return andThen(freshnessFor(engine, noCache), (freshness) => {
    const trace = wantsTrace && engine.options.mayTrace?.(caller) ? new Trace() : undefined;
    return andThen(newOperation(engine, { args, caller, freshness, trace }), (operation) => {
      Object.assign(context, operation.additions());
    });
  });
}
