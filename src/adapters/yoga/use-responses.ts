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
  type Publication,
  publish,
  responseKeyOf,
  TRACE_HEADER,
  untilChange,
} from '../../core/index.js';
import { isStream } from './use-operations.js';

type Own = FinishedResponse | undefined;
type Headers = Record<string, string>;

const REVALIDATION = Symbol('breakwater.revalidation');

type ServerContext = BreakwaterServerContext & { [REVALIDATION]?: EndRevalidation };

/** Gives each answer its cache headers, and with `finishedResponses` serves the kept ones before parsing. */
export function useResponses(engine: Engine): Plugin<object, ServerContext> {
  const { responses, ownResponses, options, services } = engine;

  function headersOf({ cacheControl, changesAt }: Publication, etag: string | undefined): Headers {
    const headers: Headers = { 'cache-control': untilChange(cacheControl, changesAt, services.clock.now()) };
    if (etag) headers.etag = etag;
    return headers;
  }

  /** The host's context is not built yet. If `user` needs it, the answer is looked for again before executing. */
  function findOwnEarly(key: string, context: object, request: Request): Own | Promise<Own> {
    if (!ownResponses || responses!.serialOf(key) === undefined) return undefined;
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
        const { data, extensions } = JSON.parse(found.body) as ExecutionResult;
        setResult({ data, extensions: { ...extensions, http: { headers: headersOf(found, found.etag) } } });
      });
    },

    onExecute({ args: { contextValue: context }, setResultAndStopExecution }) {
      const operation = (options.partition || ownResponses) && findOperation(context);
      const { responseKey, params, request } = context as Partial<typeof context> & ServerContext;
      if (!operation || !params || asksForNoCache(request?.headers.get('cache-control'))) return;
      const key = responseKey ?? responseKeyOf(params);
      const kept = findKept(operation, key, options.partition ? undefined : 'own');
      if (kept) setResultAndStopExecution(kept);
    },

    onExecutionResult({ result, context, setResult }) {
      const operation = findOperation(context);
      if (!operation || !result || isStream(result)) return context[REVALIDATION]?.();
      const key = responses && (context.responseKey ?? responseKeyOf(context.params));
      const publication = publish(operation, result, key);
      const { finished } = publication;
      context[REVALIDATION]?.(finished);
      const { http } = (result.extensions ?? {}) as { http?: { headers?: Headers } };
      // The host's own headers win.
      const headers = { ...headersOf(publication, finished?.etag), ...http?.headers };
      setResult({ ...result, extensions: { ...result.extensions, http: { ...http, headers } } });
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
