// For a server with plugins: a real Yoga, with the host's plugins between hooks of ours.
import type { IncomingMessage } from 'node:http';
import { createYoga, type Plugin } from 'graphql-yoga';
import { masked } from '../graphql/errors.js';
import type { FrontEnd, Page, Parts } from '../graphql/front-end.js';
import { initOf, urlOf } from '../http/fetch-request.js';
import type { GraphQLRequest } from '../http/request.js';
import type { GraphQLResponse } from '../http/response.js';
import { withinDeadline } from '../limits/deadline.js';
import { maxOf } from '../limits/limits.js';
import { EXCHANGE, type Exchange, keepNone } from './exchange.js';
import { loggerFor } from './logger.js';
import { useDocuments } from './use-documents.js';
import { useExecution } from './use-execution.js';
import { useParams } from './use-params.js';
import { useResponses } from './use-responses.js';
import { bodyOf, GRACE_MS, headOf, writable } from './write.js';

export function createYogaFrontEnd(parts: Parts, plugins: readonly Plugin[]): FrontEnd {
  const { schema, settings, logger, documents } = parts;
  const ours = [
    useParams(parts),
    useDocuments(documents),
    useExecution(parts),
    useResponses(parts, (body, init): Response => new fetchAPI.Response(body, init)),
  ];
  const yoga = createYoga<{ req: IncomingMessage }>({
    schema,
    plugins: [
      ...ours.map(({ before }) => before as Plugin),
      ...plugins,
      ...ours.map(({ after }) => after as Plugin),
    ],
    batching: { limit: maxOf('batch') },
    maskedErrors: { maskError: masked },
    logging: loggerFor(logger),
    // Its cache is bounded by count and not by bytes, and would give one caller's verdict to the next.
    parserAndValidationCache: false,
    // The server does these itself. No URL ends in a line break, which turns the health check off.
    cors: false,
    graphiql: false,
    landingPage: false,
    healthCheckEndpoint: '\n',
    // Yoga 6 would send another id than the one in our log.
    ...({ requestId: false } as object),
  });
  // `yoga` is a proxy, which binds a method each time it is read.
  const { fetchAPI, handleRequest } = yoga;

  async function handle(exchange: Exchange): Promise<GraphQLResponse> {
    const { incoming, outgoing, body } = exchange.request;
    const leaving = new AbortController();
    outgoing.once('close', () => outgoing.writableEnded || leaving.abort());
    const init = { ...initOf(incoming), body: body || undefined, signal: leaving.signal };
    const context = { req: incoming, [EXCHANGE]: exchange };
    return writable(
      parts,
      exchange,
      await handleRequest(new fetchAPI.Request(urlOf(incoming), init), context),
    );
  }

  async function answer(request: GraphQLRequest): Promise<GraphQLResponse> {
    const exchange: Exchange = { request, operations: [] };
    try {
      return await withinDeadline(handle(exchange), settings, GRACE_MS);
    } finally {
      exchange.operations.splice(0).forEach(keepNone);
    }
  }

  async function page(incoming: IncomingMessage): Promise<Page | undefined> {
    const url = urlOf(incoming);
    // As /x/../metrics, a plugin's metrics would be served without the token that guards /metrics.
    if (!URL.canParse(url) || new URL(url).pathname !== incoming.url!.split('?')[0]) return undefined;
    const response = await handleRequest(new fetchAPI.Request(url, initOf(incoming)), { req: incoming });
    const { status } = response;
    return status === 404 ? undefined : { status, headers: headOf(response), body: await bodyOf(response) };
  }

  return {
    answer,
    page: async (incoming) => withinDeadline(page(incoming), settings),
    dispose: async () => yoga.dispose(),
  };
}
