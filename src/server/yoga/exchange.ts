import type { ExecutionResult } from 'graphql';
import type { GraphQLParams, Plugin } from 'graphql-yoga';
import type { Publication } from '../../core/index.js';
import type { Context } from '../graphql/context.js';
import type { GraphQLRequest } from '../http/request.js';
import type { GraphQLResponse } from '../http/response.js';

export const EXCHANGE = Symbol('breakwater.exchange');
export const PENDING = Symbol('breakwater.pending');

/** One request on its way through Yoga. */
export interface Exchange {
  readonly request: GraphQLRequest;
  /** Those that have no response yet, in the order of the batch. */
  readonly operations: PendingOperation[];
  /** What we made of the results, before the plugins' `onResponse`. */
  response?: GraphQLResponse;
  /** Our result processor, which cannot write a result that comes in parts. */
  write?: () => Response;
}

export interface PendingOperation {
  readonly context: Context;
  /** As the client sent them. */
  given?: GraphQLParams;
  /** With the query that their hash names. */
  found?: GraphQLParams;
  /** The client has sent a query with its hash. */
  teaches?: boolean;
  /** Must be called once, because other requests may be waiting for this answer. */
  keep?: (result: ExecutionResult) => Publication;
}

/** A request for a plugin's page has none. */
export type ServerContext = { [EXCHANGE]?: Exchange };

export type OperationContext = Context & { [EXCHANGE]: Exchange; [PENDING]: PendingOperation };

/** Hooks that go before a host's plugins, and hooks that go after them. */
export type Around = Record<'before' | 'after', Plugin<OperationContext, ServerContext>>;

/** Says that the operation has no answer that could be kept. */
export const keepNone = ({ keep }: PendingOperation): Publication | undefined =>
  keep?.({ errors: [undefined as never] });
