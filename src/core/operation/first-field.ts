// Under `wrapSchema` no server says when an operation begins, so it begins at its first field.
import type { GraphQLResolveInfo } from 'graphql';
import type { Engine } from '../engine/engine.js';
import { findOperation, type Operation } from './operation.js';
import { overlay } from './overlay.js';
import { asksForNoCache } from './publish.js';
import { beginOperation } from './start.js';

interface Running {
  operation: Operation;
  /** The server's, as the first field got it. */
  given: unknown;
  /** What resolvers get in its place. */
  context: object;
}

type Outcome = { operation: Operation } | { error: unknown };

/** Finds the operation that a field belongs to, and the context to give its resolver. */
export class FirstFields {
  /**
   * By `info.variableValues`, which an executor makes anew for each execution. The context cannot be the key,
   * because one object may serve the operations of many users at once.
   */
  readonly #running = new WeakMap<object, Running | Promise<Running>>();
  /** Operations that a server's plugin has begun, by a context that it knows to be theirs alone. */
  readonly #begun = new WeakMap<object, Outcome>();

  constructor(readonly engine: Engine) {}

  adopt(context: object, outcome: Outcome): void {
    this.#begun.set(context, outcome);
  }

  /** Calls `run` with the context for this field: at once, unless its operation must wait to begin. */
  enter<T>(given: unknown, info: GraphQLResolveInfo, run: (context: object) => T): T | Promise<T> {
    const running = this.#running.get(info.variableValues);
    if (running && !(running instanceof Promise) && running.given === given) return run(running.context);
    // The Yoga plugin has begun it, or a resolver has passed its own context on.
    if (given && findOperation(given)?.engine === this.engine) return run(given);
    const begun = running ?? this.#begin(given, info);
    // Middleware around the schema may give each field a context of its own.
    const proceed = (found: Running): T =>
      run(found.given === given ? found.context : contextFor(found.operation, given));
    return begun instanceof Promise ? begun.then(proceed) : proceed(begun);
  }

  #begin(
    given: unknown,
    { variableValues, rootValue, operation: node }: GraphQLResolveInfo,
  ): Running | Promise<Running> {
    const remember = (operation: Operation): Running => {
      const running = { operation, given, context: contextFor(operation, given) };
      this.#running.set(variableValues, running);
      return running;
    };
    // graphql 16 executes each event by itself. One from `live` says which operation is waiting for its changes.
    const isEvent = (node.operation as string) === 'subscription' && Boolean(rootValue);
    const waiting = isEvent ? findOperation(rootValue as object) : undefined;
    if (waiting?.engine === this.engine) return remember(waiting);
    const begun = this.#begun.get(given as object);
    if (begun && 'error' in begun) throw begun.error;
    if (begun) return remember(begun.operation);

    const noCache = asksForNoCache(cacheControlOf(given));
    const operation = beginOperation(this.engine, { args: { contextValue: given }, noCache });
    if (!('then' in operation)) return remember(operation);
    const running = Promise.resolve(operation).then(remember);
    this.#running.set(variableValues, running);
    return running;
  }
}

function contextFor(operation: Operation, given: unknown): object {
  const host = Object(given) as object;
  return overlay(operation.additions(), () => operation.using(host));
}

interface Request {
  headers?: { get?: (name: string) => string | null | undefined; 'cache-control'?: string };
}

/** Where servers put the request: Yoga, Koa and Hono; Express and NestJS; Mercurius. */
function cacheControlOf(context: unknown): string | null | undefined {
  const { request, req, reply } = (context ?? {}) as {
    request?: Request;
    req?: Request;
    reply?: { request?: Request };
  };
  const headers = request?.headers ?? req?.headers ?? reply?.request?.headers;
  return typeof headers?.get === 'function' ? headers.get('cache-control') : headers?.['cache-control'];
}
