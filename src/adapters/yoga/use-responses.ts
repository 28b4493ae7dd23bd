import { handleMaybePromise } from '@whatwg-node/promise-helpers';
import type { ExecutionResult } from 'graphql';
import { type GraphQLParams, isAsyncIterable, type Plugin } from 'graphql-yoga';
import {
  asksForNoCache,
  awaitFinished,
  type BreakwaterServerContext,
  type EndRevalidation,
  type Engine,
  findKept,
  findOperation,
  publish,
  TRACE_HEADER,
} from '../../core/index.js';

type Headers = Record<string, string>;

/** None until the document is known: a later plugin may find it by an id that Breakwater knows nothing of. */
const keyOf = ({ query, operationName, variables }: GraphQLParams): string | undefined =>
  typeof query === 'string' ? JSON.stringify([query, operationName, variables]) : undefined;

/** The host's own headers win. */
function withHeaders(result: ExecutionResult, cacheControl: string, etag?: string): ExecutionResult {
  const headers = { 'cache-control': cacheControl, ...(etag && { etag }) };
  const http = result.extensions?.http as { headers?: Headers } | undefined;
  const extensions = { ...result.extensions, http: { ...http, headers: { ...headers, ...http?.headers } } };
  return { ...result, extensions };
}

const REVALIDATION = Symbol('breakwater.revalidation');

type ServerContext = BreakwaterServerContext & { [REVALIDATION]?: EndRevalidation };

/** Gives each answer its cache headers, and with `finishedResponses` serves the kept ones before parsing. */
export function useResponses(engine: Engine): Plugin<object, ServerContext> {
  const { responses, options } = engine;

  return {
    onParams({ params, request, context, setResult }) {
      const key = responses && !options.partition && (context.responseKey ?? keyOf(params));
      const { headers } = request;
      if (!key || asksForNoCache(headers.get('cache-control')) || headers.has(TRACE_HEADER)) return;
      return handleMaybePromise(
        () => awaitFinished(engine, key),
        (found) => {
          if (!found) return void (context[REVALIDATION] = responses.beginRevalidation(key));
          setResult(withHeaders(JSON.parse(found.body) as ExecutionResult, found.cacheControl, found.etag));
        },
      );
    },

    onExecute({ args: { contextValue: context }, setResultAndStopExecution }) {
      const operation = options.partition && responses && findOperation(context);
      const { responseKey, params, request } = context as Partial<typeof context> & ServerContext;
      if (!operation || !params || asksForNoCache(request?.headers.get('cache-control'))) return;
      const kept = findKept(operation, responseKey ?? keyOf(params));
      if (kept) setResultAndStopExecution(kept);
    },

    onExecutionResult({ result, context, setResult }) {
      const operation = findOperation(context);
      if (!operation || !result || isAsyncIterable(result)) return context[REVALIDATION]?.();
      const key = responses && (context.responseKey ?? keyOf(context.params));
      const { cacheControl, finished } = publish(operation, result, key);
      context[REVALIDATION]?.(finished);
      setResult(withHeaders(result, cacheControl, finished?.etag));
    },

    onResponse({ request, response, setResponse, fetchAPI }) {
      const etag = request.method === 'GET' && response.status === 200 && response.headers.get('etag');
      if (!etag || !request.headers.get('if-none-match')?.includes(etag)) return;
      const headers = new fetchAPI.Headers([...response.headers]);
      headers.delete('content-length');
      setResponse(new fetchAPI.Response(null, { status: 304, headers }));
    },
  };
}
