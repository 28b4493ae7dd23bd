import type { ExecutionResult } from 'graphql';
import { ON_WAIT, REQUEST_SPAN, type Span } from '../../core/index.js';
import type { GraphQLRequest } from '../http/request.js';
import type { Meter } from '../limits/meter.js';

export const REQUEST = Symbol('breakwater.request');
export const METER = Symbol('breakwater.meter');

export type Results = ExecutionResult | AsyncIterable<ExecutionResult>;

/** One operation's. The library adds to it, and so may Yoga and a host's plugins. */
export interface Context {
  [REQUEST]: GraphQLRequest;
  /** Of its execution, or of a subscription's latest run. */
  [METER]: Meter | undefined;
  [ON_WAIT]: (() => void) | undefined;
  [REQUEST_SPAN]: Span | undefined;
}

export const contextOf = (request: GraphQLRequest): Context => ({
  [REQUEST]: request,
  [METER]: undefined,
  // The rest of a batch may still be at work.
  [ON_WAIT]: request.isBatch ? undefined : request.permit?.release,
  [REQUEST_SPAN]: request.span,
});
