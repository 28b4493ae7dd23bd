import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ExecutionResult } from 'graphql';
import { getSSEProcessor, type GraphQLParams, isAsyncIterable, processRegularResult } from 'graphql-yoga';
import type { ServerContext, Visit } from '../graphql/context.js';
import { mask, type Report } from '../graphql/errors.js';
import { reporting, type Yoga } from '../graphql/yoga.js';
import type { Accepted } from './accept.js';
import { writeAnswer, writeResponse } from './write.js';

/** A request to /graphql whose body has been read. */
export interface Exchange extends Visit {
  request: IncomingMessage;
  response: ServerResponse;
  accept: Accepted;
  startedAtMs: number;
  body?: string;
}

type Result = ExecutionResult<unknown, { http?: { headers?: Record<string, string> } }> & {
  stringify?: (result: Result) => string;
};

export type Execute = (exchange: Exchange, responseKey?: string) => Promise<void>;

/**
 * Runs a request and writes its answer. One operation that accepts JSON goes round Yoga's HTTP layer, which
 * costs more than a cached operation does; anything else, and anything malformed, goes through it.
 */
export function createExecute(yoga: Yoga, report: Report, vary: string): Execute {
  // `yoga` is a proxy, which binds a method each time it is read.
  const { fetchAPI, getResultForParams, handleRequest } = yoga;
  const processStream = getSSEProcessor();

  return async (exchange, responseKey) => {
    const { request, response, accept, body } = exchange;
    const url = `http://breakwater${request.url}`;
    const init = { method: request.method, headers: request.headers as Record<string, string> };
    const params = accept.json && singleOperation(exchange);
    if (!params || !accept.json) {
      const made = await handleRequest(new fetchAPI.Request(url, { ...init, body }), {
        visit: exchange,
      } as Parameters<typeof handleRequest>[1]);
      return writeResponse(response, made, vary);
    }

    // A request that teaches a persisted query must always get this far, so the front gets no answer to keep.
    const teaches = params.query != null && params.extensions?.persistedQuery != null;
    const context: ServerContext = { visit: exchange, responseKey: teaches ? undefined : responseKey };
    let result: Result | AsyncIterable<Result>;
    try {
      result = (await getResultForParams(
        { params, request: new fetchAPI.Request(url, init) },
        context,
      )) as typeof result;
    } catch (error) {
      result = { errors: [mask(error)] };
    }

    const { mediaType, contentType } = accept.json;
    if (isAsyncIterable(result)) {
      const process = accept.stream ? processStream : processRegularResult;
      return writeResponse(
        response,
        await process(reporting(result, report, exchange) as never, fetchAPI, mediaType),
        vary,
      );
    }
    if (result.errors) {
      report(result.errors, exchange);
      return writeResponse(response, await processRegularResult(result as never, fetchAPI, mediaType), vary);
    }

    const { http, ...rest } = result.extensions ?? {};
    const extensions = Object.keys(rest).length > 0 ? rest : undefined;
    const text = (result.stringify ?? JSON.stringify)({ data: result.data, extensions });
    const { etag, 'cache-control': cacheControl = 'no-store' } = http?.headers ?? {};
    const answer = { body: text, byteLength: Buffer.byteLength(text), etag, cacheControl };
    writeAnswer(
      request,
      response,
      answer,
      contentType,
      cacheControl.includes('private') ? `${vary}, Authorization` : vary,
    );
  };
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
