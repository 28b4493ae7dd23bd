import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ExecutionResult } from 'graphql';
import { type GraphQLParams, isAsyncIterable, processRegularResult } from 'graphql-yoga';
import type { ServerContext, Visit } from '../graphql/context.js';
import { mask, type Report } from '../graphql/errors.js';
import type { Yoga } from '../graphql/yoga.js';
import type { Accepted } from './accept.js';
import { writeEvents } from './events.js';
import { writeAnswer, writeResponse } from './write.js';

/** A request to /graphql whose body has been read. */
export interface Exchange extends Visit {
  request: IncomingMessage;
  response: ServerResponse;
  accept: Accepted;
  startedAtMs: number;
}

type Result = ExecutionResult<unknown, { http?: { headers?: Record<string, string> } }>;

export type Execute = (exchange: Exchange, responseKey?: string) => Promise<void>;

/**
 * Runs a request and writes its answer. A single operation goes round Yoga's HTTP layer, which costs more
 * than a cached operation does; batches, other media types and anything malformed go through it.
 */
export function createExecute(yoga: Yoga, report: Report, vary: string): Execute {
  // `yoga` is a proxy, which binds a method each time it is read.
  const { fetchAPI, getResultForParams, handleRequest } = yoga;

  const fetchRequest = ({ method, url, headers }: IncomingMessage, body?: string): Request =>
    new fetchAPI.Request(`http://breakwater${url}`, {
      method,
      headers: headers as Record<string, string>,
      body,
    });

  async function resultOf(
    exchange: Exchange,
    params: GraphQLParams,
    key?: string,
  ): Promise<Result | AsyncIterable<Result>> {
    // A request that teaches a persisted query must always get this far, so the front gets no answer to keep.
    const teaches = params.query != null && params.extensions?.persistedQuery != null;
    const context: ServerContext = { visit: exchange, responseKey: teaches ? undefined : key };
    try {
      return (await getResultForParams(
        { params, request: fetchRequest(exchange.request) },
        context,
      )) as Result;
    } catch (error) {
      return { errors: [mask(error)] };
    }
  }

  /** Yoga's own processing, so that errors have the same statuses and shape on every path. */
  function withErrors(result: Result, exchange: Exchange): Response {
    report(result.errors, exchange);
    return processRegularResult(
      result as never,
      fetchAPI,
      exchange.accept.json?.mediaType ?? 'application/json',
    );
  }

  function stream(exchange: Exchange, results: AsyncIterable<Result> | Result[]): void {
    const serialize = async (result: Result): Promise<string> =>
      result.errors ? withErrors(result, exchange).text() : textOf(result);
    // Not awaited: an open subscription must not hold a place among the running operations.
    writeEvents(exchange.response, results, serialize).catch((error: unknown) => {
      report([mask(error)], exchange);
      exchange.response.destroy();
    });
  }

  return async (exchange, responseKey) => {
    const { request, response, accept, body } = exchange;
    const params = (accept.json || accept.stream) && singleOperation(exchange);
    if (!params) {
      const context = { visit: exchange } as Parameters<typeof handleRequest>[1];
      return writeResponse(response, await handleRequest(fetchRequest(request, body), context), vary);
    }

    // A pipelined request has no socket yet, and if that closes first, Node never tells its response.
    exchange.canStream = accept.stream && response.socket !== null;
    const result = await resultOf(exchange, params, responseKey);
    if (isAsyncIterable(result)) return stream(exchange, result);
    if (!accept.json) return stream(exchange, [result]);
    if (result.errors) return writeResponse(response, withErrors(result, exchange), vary);

    const text = textOf(result);
    const { etag, 'cache-control': cacheControl = 'no-store' } = result.extensions?.http?.headers ?? {};
    const answer = { body: text, byteLength: Buffer.byteLength(text), etag, cacheControl };
    const varies = cacheControl.includes('private') ? `${vary}, Authorization` : vary;
    writeAnswer(request, response, answer, accept.json.contentType, varies);
  };
}

function textOf({ data, extensions: { http: _, ...rest } = {} }: Result): string {
  return JSON.stringify({ data, extensions: Object.keys(rest).length > 0 ? rest : undefined });
}

function singleOperation({ request, body, isJsonPost }: Exchange): GraphQLParams | undefined {
  try {
    if (request.method === 'GET') return paramsInUrl(request.url!);
    return isJsonPost && body && /^\s*\{/.test(body) ? (JSON.parse(body) as GraphQLParams) : undefined;
  } catch {
    return undefined;
  }
}

function paramsInUrl(url: string): GraphQLParams {
  const search = new URLSearchParams(url.slice(url.indexOf('?') + 1));
  const json = (name: string): Record<string, unknown> | undefined => {
    const text = search.get(name);
    return text ? (JSON.parse(text) as Record<string, unknown>) : undefined;
  };
  return {
    query: search.get('query') || undefined,
    operationName: search.get('operationName') || undefined,
    variables: json('variables'),
    extensions: json('extensions'),
  };
}
