import { type ExecutionResult, GraphQLError, Kind } from 'graphql';
import { maskError } from 'graphql-yoga';
import type { Logger, Span } from '../../core/index.js';
import type { Traffic } from '../observe/traffic.js';

const MAX_MESSAGE_LENGTH = 1000;

/** What each masked error hides, until it has been logged. */
const hidden = new WeakMap<object, unknown>();

/** Leaves of each error what a client may see, whatever NODE_ENV says. */
export const mask = (result: ExecutionResult): ExecutionResult =>
  result.errors ? { ...result, errors: result.errors.map(masked) } : result;

export function masked(error: unknown): GraphQLError {
  if (error instanceof GraphQLError && error.extensions.code === 'GRAPHQL_VALIDATION_FAILED') return error;
  if (isAboutVariable(error)) {
    // The message quotes the value, which may be a megabyte long, and ends with the rule.
    const half = MAX_MESSAGE_LENGTH / 2;
    const { message, nodes } = error;
    const short =
      message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, half)}…${message.slice(-half)}` : message;
    return new GraphQLError(short, {
      nodes,
      extensions: { code: 'BAD_USER_INPUT', http: { status: 400, spec: true } },
    });
  }
  const shown = maskError(error, 'Unexpected error.', false) as GraphQLError;
  if (shown !== error) hidden.set(shown, error);
  return shown;
}

const isAboutVariable = (error: unknown): error is GraphQLError =>
  error instanceof GraphQLError && !error.path && error.nodes?.[0]?.kind === Kind.VARIABLE_DEFINITION;

/** Counts a result's errors, and logs those that were masked. */
export type Report = (
  result: ExecutionResult,
  request: { id: string | undefined; span?: Span },
) => ExecutionResult;

/** Under the names that OpenTelemetry gives them in logs. */
function traceOf(span: Span | undefined): object | undefined {
  const ids = span?.spanContext();
  return ids && { trace_id: ids.traceId, span_id: ids.spanId };
}

export function createReport(traffic: Traffic, logger: Logger): Report {
  return (result, { id: requestId, span }) => {
    const { errors } = result;
    if (!errors) return result;
    new Set(errors.map((error) => error.extensions.code)).forEach((code) => traffic.countError(code));

    // One failed load fails every field that waited for it.
    const causes = new Set<unknown>();
    for (const error of errors.filter((shown) => hidden.has(shown))) {
      const original = hidden.get(error);
      const cause = original instanceof GraphQLError ? original.originalError : original;
      hidden.delete(error);
      error.extensions.requestId = requestId;
      if (!causes.has(cause))
        logger.error({ err: cause, requestId, ...traceOf(span), path: error.path }, 'unexpected error');
      causes.add(cause);
    }
    return result;
  };
}
