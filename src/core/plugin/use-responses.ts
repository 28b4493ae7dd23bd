import type { ExecutionResult } from 'graphql';
import { type GraphQLParams, isAsyncIterable, type Plugin, type YogaInitialContext } from 'graphql-yoga';
import type { FinishedResponse, Remade } from '../cache/finished-responses.js';
import type { Standing } from '../freshness/follower.js';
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

const REMADE = Symbol('breakwater.remade');

type ServerContext = BreakwaterServerContext & { [REMADE]?: Remade };

/** Says who may keep each answer, and with `finishedResponses` keeps and serves the public ones. */
export function useResponses(engine: Engine): Plugin<object, ServerContext> {
  const { responses, options, services } = engine;
  const { follower, clock } = services;
  const cdnMs = (options.cdnMaxAgeSeconds ?? 0) * 1000;

  function publish(
    result: ExecutionResult,
    footprint: Footprint,
    context: ServerContext & YogaInitialContext,
  ): Headers {
    const { stamp, tags, freshUntil, changesAt, unkeepable } = footprint;
    const now = clock.now();
    // A CDN is told nothing at opensAt, so it may not be given a copy that would last beyond that.
    const forCdn = cdnMs > 0 && now + cdnMs <= changesAt && freshUntil < Infinity;
    const cacheControl = forCdn ? `public, max-age=0, s-maxage=${cdnMs / 1000}, must-revalidate` : 'no-cache';
    const expiresAt = Math.min(freshUntil, forCdn ? changesAt - cdnMs : changesAt);
    const keepable =
      responses && !unkeepable && !result.extensions && freshUntil < Infinity && now < expiresAt;
    const key = keepable && (context.responseKey ?? keyOf(context.params));
    if (!key) return { 'cache-control': cacheControl };
    const body = JSON.stringify({ data: result.data });
    const kept = responses.keep(key, body, cacheControl, { stamp, tags: [...tags], expiresAt, changesAt });
    context[REMADE]?.(kept);
    return headersOf(kept);
  }

  return {
    onParams({ params, request, context, setResult }) {
      const key = responses && (context.responseKey ?? keyOf(params));
      if (
        !key ||
        asksForNoCache(request) ||
        request.headers.has(TRACE_HEADER) ||
        follower.pollAgeMs === Infinity
      )
        return;
      const serve = (standing: Standing): void => {
        const stale = standing === 'stale';
        const finished = standing !== 'unusable' && responses.find(key, stale);
        if (!finished) return void (context[REMADE] = responses.beginRemake(key));
        const result = JSON.parse(finished.body) as ExecutionResult;
        if (!stale) return setResult(withHeaders(result, headersOf(finished)));
        // Its values may have left memory by now, as it is the response that has been asked for.
        engine.staleAnswers++;
        setResult(
          withHeaders({ ...result, extensions: { cache: { stale } } }, { 'cache-control': 'no-store' }),
        );
      };
      // It is when the process is busiest that polls are late, so waiting for one beats executing.
      const standing = follower.standing();
      return typeof standing === 'string' ? serve(standing) : standing.then(serve);
    },

    onExecutionResult({ result, context, setResult }) {
      const operation = findOperation(context);
      if (operation && result && !isAsyncIterable(result)) {
        const { footprint, trace, wrote } = operation;
        const scope = footprint.lookedAtCaller ? 'private, ' : '';
        let headers: Headers;
        if (result.errors?.length || footprint.stale || footprint.loadFailed || trace || wrote) {
          headers = { 'cache-control': `${scope}no-store` };
        } else if (footprint.lookedAtCaller || footprint.uncached) {
          headers = { 'cache-control': `${scope}no-cache` };
        } else {
          headers = publish(result, footprint, context);
        }
        setResult(withHeaders(result, headers));
      }
      context[REMADE]?.();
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
