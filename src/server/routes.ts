import type { IncomingMessage, ServerResponse } from 'node:http';
import { prometheusContentType } from 'prom-client';
import { type DivertibleRequest, SetupError } from '../core/index.js';
import { guarded } from './pages/guard.js';
import { gather } from './features/combine.js';
import type { Feature } from './features/feature.js';
import { accepted } from './http/accept.js';
import { allowOrigin } from './http/cors.js';
import type { WholeInstance } from './instance.js';
import { createMetrics } from './observe/metrics.js';
import { folderRoutes, PUBLIC } from './pages/assets.js';
import { graphiqlPage, graphiqlRoutes } from './pages/graphiql.js';
import { type Route, writeText } from './pages/page.js';
import { signInSetup } from './pages/sign-in.js';

export type Handler = (request: DivertibleRequest, response: ServerResponse) => void;

function ownRoutes(instance: WholeInstance, features: readonly Feature[]): Record<string, Route> {
  const metrics = createMetrics(instance);
  const tabs = gather(features, 'GraphiQL tab', ({ graphiqlTabs = {} }) => Object.entries(graphiqlTabs));
  return {
    ...folderRoutes('/assets/', PUBLIC),
    ...graphiqlRoutes(tabs, instance.development),
    '/graphql': graphiqlPage(instance),
    '/sign-in/setup': signInSetup(instance),
    '/healthz': (_request, response) => writeText(response, 200, 'ok\n'),
    // The server listens only once it has migrated and polled. An outage of Postgres or Redis does not fail
    // this: it would take every instance, and all that they have cached, out at once.
    '/readyz': (_request, response) =>
      instance.draining ? writeText(response, 503, 'draining\n') : writeText(response, 200, 'ready\n'),
    '/metrics': guarded(instance.settings, async (request, response) => {
      // A plugin's metrics follow ours, so that one scrape and one token serve for both.
      const page = await instance.frontEnd.page?.(request);
      const more = page?.status === 200 ? page.body.toString() : '';
      writeText(response, 200, (await metrics()) + more, { 'content-type': prometheusContentType });
    }),
  };
}

export function createRouter(instance: WholeInstance, features: readonly Feature[]): Handler {
  const { settings, requestPath, logger } = instance;
  const server: Feature = { name: 'server', routes: () => ownRoutes(instance, features) };
  const routes = gather([server, ...features], 'route', (feature) =>
    Object.entries(feature.routes?.(instance) ?? {}).map(([name, route]) => [
      name[0] === '/' ? `GET ${name}` : name,
      route,
    ]),
  );
  const unreachable = Object.keys(routes).find(
    (name) => !/^(?!HEAD)[A-Z]+ \/([^\s?]*[^\s?/])?$/.test(name) || /^(?!GET)\w+ \/graphql$/.test(name),
  );
  if (unreachable)
    throw new SetupError(
      `The route "${unreachable}" would never be reached. Name it as in "/path" or "POST /path".`,
    );

  async function page(path: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = routes[`${request.method === 'HEAD' ? 'GET' : request.method} ${path}`];
    if (route) return route(request, response);
    const methods = Object.keys(routes).flatMap((name) =>
      name.endsWith(` ${path}`) ? name.split(' ')[0]! : [],
    );
    const ofPlugin =
      methods.length === 0 && request.method === 'GET' && (await instance.frontEnd.page?.(request));
    if (ofPlugin) return void response.writeHead(ofPlugin.status, ofPlugin.headers).end(ofPlugin.body);
    if (methods.length === 0) return writeText(response, 404, 'Not found. The API is at /graphql.\n');
    writeText(response, 405, `Use ${methods.join(' or ')}.\n`, {
      allow: methods.join(', ').replace('GET', 'GET, HEAD'),
    });
  }

  return (request, response) => {
    if (instance.draining) response.setHeader('connection', 'close');
    // Some proxies send the whole URL. Its host then stands in for the header's.
    const absolute = request.url![0] !== '/' && /^https?:\/\/([^/?#]*)\/?(.*)/i.exec(request.url!);
    if (absolute) [request.headers.host, request.url] = [absolute[1], `/${absolute[2]}`];
    const path = pathOf(request.url!);

    if (path === '/graphql' && !(request.method === 'GET' && accepted(request.headers.accept).html)) {
      allowOrigin(request, response, settings.CORS_ORIGINS);
      if (request.method === 'OPTIONS') response.writeHead(204, { allow: 'GET, POST', vary: 'Origin' }).end();
      else requestPath.receive(request, response);
      return;
    }
    page(path, request, response).catch((error: unknown) => {
      logger.error({ err: error }, 'a page failed');
      if (response.headersSent) response.destroy();
      else writeText(response, 500, 'Unexpected error.\n');
    });
  };
}

function pathOf(url: string): string {
  const queryAt = url.indexOf('?');
  const path = queryAt < 0 ? url : url.slice(0, queryAt);
  return path.length > 1 && path.endsWith('/') ? path.slice(0, -1) : path;
}
