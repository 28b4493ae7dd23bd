// A request in the Fetch API's form, in which Yoga, its plugins and a host's resolvers know it.
import type { IncomingMessage } from 'node:http';
import type { GraphQLRequest } from './request.js';

const HOST = /^([\w.-]+|\[[\da-f:.]+\])(:\d+)?$/i;

/** A `Host` header with a slash in it would give the URL another path than the one that was routed. */
export const urlOf = ({ headers: { host = '' }, url }: IncomingMessage): string =>
  `http://${HOST.test(host) && URL.canParse(`http://${host}`) ? host : 'localhost'}${url}`;

export const initOf = ({ method, headers }: IncomingMessage): RequestInit => ({
  method,
  headers: headers as Record<string, string>,
});

const made = (request: GraphQLRequest): Request =>
  (request.asFetchRequest ??= new Request(urlOf(request.incoming), initOf(request.incoming)));

const LAZY: ProxyHandler<GraphQLRequest> = {
  get(request, name) {
    const value: unknown = Reflect.get(made(request), name);
    return typeof value === 'function' ? (value.bind(made(request)) as unknown) : value;
  },
  has: (request, name) => name in made(request),
  ownKeys: () => [],
  getPrototypeOf: () => Request.prototype,
};

/**
 * Without its body, and made when it is first looked at: few resolvers do, and it takes as long as a small
 * operation. A getter would not do, because each copy of the context for a resolver would call it.
 */
export const lazyFetchRequest = (request: GraphQLRequest): Request =>
  new Proxy(request, LAZY) as unknown as Request;
