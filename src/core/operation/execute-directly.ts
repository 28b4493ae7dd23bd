import { type DocumentNode, execute, type ExecutionResult, type GraphQLSchema } from 'graphql';
import type { Caller } from '../engine/options.js';
import type { Engine } from '../engine/engine.js';
import type { Operation } from './operation.js';
import { beginOperation } from './start.js';
import { andThen } from '../support/waiting.js';
import { type Publication, publish } from './publish.js';
import { withDirectives } from '../directives/apply.js';

/** A query or mutation that the host has parsed, validated and allowed. */
export interface DirectRequest {
  schema: GraphQLSchema;
  document: DocumentNode;
  operationName?: string | null;
  variables?: Record<string, unknown> | null;
  caller: Caller | null;
  /** Default: what the option `partition` makes of the context. */
  partition?: string | null;
  /** A new object for each request. Breakwater adds its own names to it. */
  context: object;
  /** Keep a finished response under this key, for `finished()`. It must determine the whole operation. */
  responseKey?: string;
  /** Replaces the result before anything is kept: the place to mask errors, which are not masked otherwise. */
  amend?: (result: ExecutionResult) => ExecutionResult;
}

export interface DirectAnswer extends Publication {
  result: ExecutionResult;
}

/** What the plugins do for a request that finds the cache confirmed, without Yoga's hooks between them. */
export function executeDirectly(
  engine: Engine,
  request: DirectRequest,
): DirectAnswer | Promise<DirectAnswer> {
  const { document, operationName, context, caller, partition } = request;
  const args = { document, operationName, contextValue: context };
  const begun = beginOperation(engine, { args, caller: caller ?? null, partition });
  return andThen(begun, (operation) => run(operation, request));
}

function run(operation: Operation, request: DirectRequest): DirectAnswer | Promise<DirectAnswer> {
  const { engine, scopes } = operation;
  const { document, operationName, responseKey, amend } = request;
  const endRevalidation =
    responseKey === undefined
      ? undefined
      : engine.responses?.beginRevalidation(scopes.loads.prefix + responseKey);
  const conclude = (executed: ExecutionResult): DirectAnswer => {
    const result = operation.marked(amend ? amend(executed) : executed);
    const { cacheControl, finished } = publish(operation, result, responseKey);
    endRevalidation?.(finished);
    return { result, cacheControl, finished };
  };

  const args = {
    schema: withDirectives(request.schema, engine),
    document,
    operationName,
    variableValues: request.variables,
    contextValue: Object.assign(request.context, operation.additions()),
  };
  const result = execute(args);
  return result instanceof Promise ? result.then(conclude) : conclude(result);
}
