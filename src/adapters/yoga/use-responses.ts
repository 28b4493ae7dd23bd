import type { ExecutionResult } from 'graphql';
import type { Plugin } from 'graphql-yoga';
import {
  andThen,
  asksForNoCache,
  awaitFinished,
  type BreakwaterServerContext,
  callerOf,
  type EndRevalidation,
  type Engine,
  findKept,
  findOperation,
  findOwn,
  type FinishedResponse,
  isPromise,
  publish,
  responseKeyOf,
  TRACE_HEADER,
  untilChange,
} from '../../core/index.js';
import { isStream } from './use-operations.js';

type Own = FinishedResponse | undefined;
type Headers = Record<string, string>;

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
  const { responses, ownResponses, options } = engine;

  /** The host's context is not built yet. If `user` needs it, the answer is looked for again before executing. */
  function findOwnEarly(key: string, context: object, request: Request): Own | Promise<Own> {
    if (!ownResponses) return undefined;
    const find = (user: Parameters<typeof callerOf>[0]): Own => findOwn(engine, callerOf(user), key);
    try {
      const user = options.user(Object.assign(context, { request }) as never);
      return isPromise(user) ? user.then(find, () => undefined) : find(user);
    } catch {
      return undefined;
    }
  }

  return {
    onParams({ params, request, context, setResult }) {
      const key = responses && !options.partition && (context.responseKey ?? responseKeyOf(params));
      const { headers } = request;
      if (!key || asksForNoCache(headers.get('cache-control')) || headers.has(TRACE_HEADER)) return;
      const kept = andThen(
        awaitFinished(engine, key),
        (found) => found ?? findOwnEarly(key, context, request),
      );
      return andThen(kept, (found) => {
        if (!found) return void (context[REVALIDATION] = responses.beginRevalidation(key));
        setResult(
          withHeaders(
            JSON.parse(found.body) as ExecutionResult,
            untilChange(found.cacheControl, found.changesAt, engine.services.clock.now()),
            found.etag,
          ),
        );
      });
    },

    onExecute({ args: { contextValue: context }, setResultAndStopExecution }) {
      const operation = (options.partition ? responses : ownResponses) && findOperation(context);
      const { responseKey, params, request } = context as Partial<typeof context> & ServerContext;
      if (!operation || !params || asksForNoCache(request?.headers.get('cache-control'))) return;
      const kept = findKept(operation, responseKey ?? responseKeyOf(params));
      if (kept) setResultAndStopExecution(kept);
    },

    onExecutionResult({ result, context, setResult }) {
      const operation = findOperation(context);
      if (!operation || !result || isStream(result)) return context[REVALIDATION]?.();
      const key = responses && (context.responseKey ?? responseKeyOf(context.params));
      const { cacheControl, changesAt, finished } = publish(operation, result, key);
      context[REVALIDATION]?.(finished);
      setResult(
        withHeaders(
          result,
          untilChange(cacheControl, changesAt, engine.services.clock.now()),
          finished?.etag,
        ),
      );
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
