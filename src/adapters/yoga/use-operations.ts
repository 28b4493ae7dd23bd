import { handleMaybePromise, type MaybePromise } from '@whatwg-node/promise-helpers';
import type { ExecutionArgs, ExecutionResult, GraphQLError } from 'graphql';
import { handleStreamOrSingleExecutionResult, type Plugin, type YogaInitialContext } from 'graphql-yoga';
import {
  andThen,
  asksForNoCache,
  callerOf,
  checkContext,
  type Engine,
  type Freshness,
  freshnessFor,
  isUnavailable,
  newOperation,
  type Operation,
  Trace,
  TRACE_HEADER,
} from '../../core/index.js';

interface Start {
  args: ExecutionArgs & { contextValue: Partial<YogaInitialContext> };
  extendContext: (extension: object) => void;
  setResultAndStopExecution: (result: ExecutionResult) => void;
}

/** Begins each operation, once it is known how far the cache can be relied on, and marks its results. */
export function useOperations(engine: Engine): Plugin {
  const { options } = engine;

  function begin({
    args,
    extendContext,
    setResultAndStopExecution,
  }: Start): MaybePromise<Operation | undefined> {
    const context: Partial<YogaInitialContext> = args.contextValue;
    checkContext(context);
    const start = (freshness: Freshness): MaybePromise<Operation | undefined> =>
      handleMaybePromise(
        () => options.user(context as never),
        (user) => {
          const caller = callerOf(user);
          const traced = context.request?.headers.has(TRACE_HEADER) && options.mayTrace?.(caller);
          return andThen(
            newOperation(engine, { args, caller, freshness, trace: traced ? new Trace() : undefined }),
            (operation) => {
              extendContext(operation.additions());
              return operation;
            },
          );
        },
      );
    const refuse = (error: unknown): undefined => {
      if (!isUnavailable(error)) throw error;
      setResultAndStopExecution({ errors: [error as GraphQLError] });
    };
    return handleMaybePromise(
      () => freshnessFor(engine, asksForNoCache(context.request?.headers.get('cache-control'))),
      start,
      refuse,
    );
  }

  const marker =
    (operation: Operation) => (payload: Parameters<typeof handleStreamOrSingleExecutionResult>[0]) =>
      handleStreamOrSingleExecutionResult(payload, ({ result, setResult }) =>
        setResult(operation.marked(result)),
      );

  return {
    onExecute: (payload) =>
      handleMaybePromise(
        () => begin(payload),
        (operation) => operation && { onExecuteDone: marker(operation) },
      ),
    onSubscribe: (payload) =>
      handleMaybePromise(
        () => begin(payload),
        (operation) => operation && { onSubscribeResult: marker(operation) },
      ),
  };
}
