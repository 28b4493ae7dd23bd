import { handleMaybePromise } from '@whatwg-node/promise-helpers';
import type { ExecutionResult } from 'graphql';
import { type GraphQLParams, isAsyncIterable, type Plugin } from 'graphql-yoga';
import type { FinishedResponse } from '../cache/finished-responses.js';
import type { BreakwaterServerContext } from './context.js';
import type { Engine } from './engine.js';
import type { Footprint } from './footprint.js';
import { findOperation } from './operation.js';
import { TRACE_HEADER } from './trace.js';
import { asksForNoCache } from './use-operations.js';

type Headers = Record<string, string>;

const headersOf = ({ cacheControl, etag }: FinishedResponse): Headers => ({
  'cache-control': cacheControl,
  etag,
});

/** None until the document is known: a later plugin may find it by an id that Breakwater knows nothing of. */
const keyOf = ({ query, operationName, variables }: GraphQLParams): string | undefined =>
  typeof query === 'string' ? JSON.stringify([query, operationName, variables]) : undefined;

/** The host's own headers win. */
function withHeaders(result: ExecutionResult, headers: Headers): ExecutionResult {
  const http = result.extensions?.http as { headers?: Headers } | undefined;
  const extensions = { ...result.extensions, http: { ...http, headers: { ...headers, ...http?.headers } } };
  return { ...result, extensions };
}

/** Says who may keep each answer, and with `finishedResponses` keeps and serves the public ones. */
export function useResponses({
  responses,
  options,
  services: { follower, clock },
}: Engine): Plugin<object, BreakwaterServerContext> {
  const cdnMs = (options.cdnMaxAgeSeconds ?? 0) * 1000;

  function publish(result: ExecutionResult, footprint: Footprint, key: string | undefined): Headers {
    const { stamp, tags, freshUntil, localUntil, changesAt, beganAt, refusedId } = footprint;
    const now = clock.now();
    // A CDN is told nothing at opensAt, so it may not be given a copy that would last beyond that.
    const forCdn = cdnMs > 0 && now + cdnMs <= changesAt && freshUntil < Infinity;
    const cacheControl = forCdn ? `public, max-age=0, s-maxage=${cdnMs / 1000}, must-revalidate` : 'no-cache';
    const expiresAt = Math.min(freshUntil, localUntil, forCdn ? changesAt - cdnMs : changesAt);
    const keepable = responses && key && !refusedId && !result.extensions && freshUntil < Infinity;
    if (!keepable || expiresAt <= Math.max(now, beganAt)) return { 'cache-control': cacheControl };
    const body = JSON.stringify({ data: result.data });
    return headersOf(responses.keep(key, body, cacheControl, { stamp, tags: [...tags], expiresAt }));
  }

  return {
    onParams({ params, request, context, setResult }) {
      const key = responses && (context.responseKey ?? keyOf(params));
      if (!key) return;
      if (asksForNoCache(request) || request.headers.has(TRACE_HEADER) || follower.pollAgeMs === Infinity)
        return;
      // It is when the process is busiest that polls are late, so waiting for one beats executing.
      return handleMaybePromise(
        () => follower.standing(),
        (standing) => {
          const finished = standing === 'confirmed' && responses.find(key);
          if (finished)
            setResult(withHeaders(JSON.parse(finished.body) as ExecutionResult, headersOf(finished)));
        },
      );
    },

    onExecutionResult({ result, context, setResult }) {
      const operation = findOperation(context);
      if (!operation || !result || isAsyncIterable(result)) return;
      const { footprint, trace } = operation;
      const scope = footprint.lookedAtCaller ? 'private, ' : '';
      let headers: Headers;
      if (result.errors?.length || footprint.stale || footprint.loadFailed || trace || operation.wrote) {
        headers = { 'cache-control': `${scope}no-store` };
      } else if (footprint.lookedAtCaller || footprint.uncached) {
        headers = { 'cache-control': `${scope}no-cache` };
      } else {
        headers = publish(result, footprint, responses && (context.responseKey ?? keyOf(context.params)));
      }
      setResult(withHeaders(result, headers));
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
