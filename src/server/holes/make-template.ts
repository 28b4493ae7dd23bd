import type { ExecutionArgs, ExecutionResult } from 'graphql';
import type { YogaInitialContext } from 'graphql-yoga';
import { findOperation, type Operation } from '../../core/index.js';
import type { Inputs } from '../executor/execution.js';
import { inputsOf, resultOf } from '../executor/index.js';
import type { Field } from '../executor/plan.js';
import type { Meter } from '../limits/meter.js';
import { PublicExecution } from './public-execution.js';
import type { Template } from './template.js';

/** Each execution but the last finds more fields that must be holes. */
const MAX_EXECUTIONS = 4;

/** `operation` is the one without a caller, which knows what the public fields read. */
export type Made =
  | { kind: 'template'; template: Template; operation: Operation }
  /** There was no hole. */
  | { kind: 'whole'; result: ExecutionResult; operation: Operation }
  /** A public field failed, or a limit was reached. A later try may succeed. */
  | { kind: 'failed' }
  /** This document cannot be split. */
  | { kind: 'unfit' };

/**
 * Executes the public part of a query or of a subscription's event, while the cache is confirmed. The context in `args`
 * is some caller's, and lends only its tenant. The meter's counts are put back, because the request goes on to fill the
 * template or to execute in full, and either counts the same values.
 */
export async function makeTemplate(args: ExecutionArgs, meter: Meter): Promise<Made> {
  const inputs = inputsOf(args);
  if (!('plan' in inputs)) return { kind: 'failed' };
  const { fields } = inputs;
  const asker = findOperation(args.contextValue as object)!;
  if (asker.tenants.isIsolated) return { kind: 'unfit' };
  const holeFields = new Set<Field>();
  const { values, length } = meter;

  for (let count = 0; count < MAX_EXECUTIONS; count++) {
    if (fields.every((field) => field.isHole || holeFields.has(field))) break;
    const operation = asker.another(null, 'confirmed');
    const context = publicContext(operation, args.contextValue as YogaInitialContext);
    // A resolver of the last execution may have changed a list or an object that it got from the variables.
    const { variables } = count === 0 ? inputs : (inputsOf(args) as Inputs);
    const execution = new PublicExecution({ ...inputs, variables, context }, meter, operation, holeFields);
    const known = holeFields.size;
    meter.operations.push(operation);
    await execution.run(fields);
    execution.finish();
    const result = resultOf(execution);
    const made = { values: meter.values - values, length: meter.length - length };
    Object.assign(meter, { values, length });
    if (!execution.isSpoilt && execution.holes === 0) return { kind: 'whole', result, operation };

    const { stale, loadFailed } = operation.dependencies;
    if (meter.stoppedBy || stale || loadFailed) return { kind: 'failed' };
    if (execution.isSpoilt) {
      if (holeFields.size === known) break;
    } else {
      if (result.errors) return { kind: 'failed' };
      // A hole would miss what a public field has left for it in the context.
      if (operation.hasAddedToContext) break;
      return { kind: 'template', template: execution.template(made.values, made.length), operation };
    }
  }
  return { kind: 'unfit' };
}

/**
 * The asker's request has its token, and subscribers share a feed whatever their `extensions` are. So resolvers get an
 * empty request and no extensions, and any use of either counts as reading the caller.
 */
function publicContext(operation: Operation, { params, waitUntil }: YogaInitialContext): object {
  let empty: Request | undefined;
  const used = (): Request => {
    operation.dependencies.lookedAtCaller = true;
    return (empty ??= new Request('http://localhost/graphql'));
  };
  const request = new Proxy(
    {},
    {
      get(_target, name) {
        const value: unknown = Reflect.get(used(), name);
        return typeof value === 'function' ? (value.bind(empty) as unknown) : value;
      },
      has: (_target, name) => name in used(),
      getPrototypeOf: () => Request.prototype,
    },
  );
  const { query, operationName, variables } = params;
  const publicParams = {
    query,
    operationName,
    variables,
    get extensions(): undefined {
      operation.dependencies.lookedAtCaller = true;
      return undefined;
    },
  };
  return { request, params: publicParams, waitUntil, ...operation.additions() };
}
