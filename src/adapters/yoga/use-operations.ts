import type { ExecutionArgs, ExecutionResult, GraphQLError } from 'graphql';
import type { Plugin, YogaInitialContext } from 'graphql-yoga';
import {
  asksForNoCache,
  beginOperation,
  type Engine,
  isPromise,
  isUnavailable,
  type Operation,
  TRACE_HEADER,
} from '../../core/index.js';

interface Start {
  /** Over a WebSocket there is no request. */
  args: ExecutionArgs & { contextValue: Partial<YogaInitialContext> };
  extendContext: (extension: object) => void;
  setResultAndStopExecution: (result: ExecutionResult) => void;
}

interface Answered<Result> {
  result: Result;
  setResult: (result: ExecutionResult) => void;
}

export const isStream = (result: object): result is AsyncIterable<unknown> => Symbol.asyncIterator in result;

function marker(operation: Operation) {
  const onNext = ({ result, setResult }: Answered<ExecutionResult>): void =>
    setResult(operation.marked(result));
  return ({ result, setResult }: Answered<ExecutionResult | AsyncIterable<unknown>>) =>
    isStream(result) ? { onNext } : onNext({ result, setResult });
}

/** Begins each operation, and marks its results. */
export function useOperations(engine: Engine): Plugin {
  function begin<Hooks>(
    { args, extendContext, setResultAndStopExecution }: Start,
    hooksFor: (operation: Operation) => Hooks,
  ): Hooks | Promise<Hooks | undefined> {
    const { request }: Partial<YogaInitialContext> = args.contextValue;
    const begun = beginOperation(engine, {
      args,
      noCache: asksForNoCache(request?.headers.get('cache-control')),
      wantsTrace: request?.headers.has(TRACE_HEADER),
    });
    const proceed = (operation: Operation): Hooks => {
      extendContext(operation.additions());
      return hooksFor(operation);
    };
    if (!isPromise(begun)) return proceed(begun);
    return begun.then(proceed, (error: unknown): undefined => {
      if (!isUnavailable(error)) throw error;
      setResultAndStopExecution({ errors: [error as GraphQLError] });
    });
  }

  return {
    onExecute: (payload) => begin(payload, (operation) => ({ onExecuteDone: marker(operation) })),
    onSubscribe: (payload) => begin(payload, (operation) => ({ onSubscribeResult: marker(operation) })),
  };
}
