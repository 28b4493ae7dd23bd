// graphql-js's `execute` and `subscribe`, for a document that is valid and names the operation. They are quicker, and metered.
import { mapAsyncIterator, type MaybePromise } from '@whatwg-node/promise-helpers';
import {
  type DocumentNode,
  type ExecutionArgs,
  type ExecutionResult,
  getOperationAST,
  GraphQLError,
  type OperationDefinitionNode,
} from 'graphql';
import { isAsyncIterable } from 'graphql-yoga';
import { sourceEventStream } from '../../core/index.js';
import { cutShort } from '../limits/answer.js';
import { Meter } from '../limits/meter.js';
import { Execution, type Inputs } from './execution.js';
import { type Field, Prepared } from './plan.js';

/** Keyed by document first, because a plugin's copy of a document can share its operation node and have other fragments. */
const preparedOf = new WeakMap<DocumentNode, Map<OperationDefinitionNode, Prepared>>();

function prepare({ schema, document, operationName }: ExecutionArgs): Prepared {
  const operation = getOperationAST(document, operationName)!;
  let ofDocument = preparedOf.get(document);
  if (!ofDocument) preparedOf.set(document, (ofDocument = new Map<OperationDefinitionNode, Prepared>()));
  let prepared = ofDocument.get(operation);
  if (prepared?.schema !== schema)
    ofDocument.set(operation, (prepared = new Prepared(schema, document, operation)));
  return prepared;
}

/** The operation's plan and variables, or the result that says why it cannot run. */
export function inputsOf(args: ExecutionArgs): Inputs | ExecutionResult {
  const { schema, contextValue: context, rootValue } = args;
  const prepared = prepare(args);
  const { operation } = prepared;
  const { errors, coerced: variables } = prepared.readVariables(args.variableValues ?? {});
  if (errors) return { errors };

  const plan = prepared.planFor(variables);
  try {
    const type = schema.getRootType(operation.operation);
    if (!type)
      throw new GraphQLError(`Schema is not configured to execute ${operation.operation} operation.`, {
        nodes: operation,
      });
    return { plan, fields: plan.rootFields(type), variables, context, rootValue };
  } catch (error) {
    return { errors: [error as GraphQLError], data: null };
  }
}

export function execute(args: ExecutionArgs, meter = new Meter()): MaybePromise<ExecutionResult> {
  const inputs = inputsOf(args);
  if (!('plan' in inputs)) return inputs;
  const { fields } = inputs;
  const execution = new Execution(inputs, meter);
  const isSerial = execution.mutates && fields.length > 1;
  const running = isSerial ? runSerially(execution, fields) : execution.run(fields);
  return running ? running.then(() => resultOf(execution)) : resultOf(execution);
}

async function runSerially(execution: Execution, fields: Field[]): Promise<void> {
  for (const field of fields) {
    await execution.run(fields, [field]);
    if (!execution.data) return;
  }
}

export function resultOf({ errors, data, meter, mutates }: Execution): ExecutionResult {
  meter.check();
  if (meter.stoppedBy) return cutShort({ errors, data }, meter.stoppedBy, mutates);
  return errors.length > 0 ? { errors, data } : { data };
}

export async function subscribe(
  args: ExecutionArgs,
  executeEvent: (args: ExecutionArgs) => MaybePromise<ExecutionResult>,
): Promise<ExecutionResult | AsyncIterable<ExecutionResult>> {
  const source = await sourceEventStream(args);
  return isAsyncIterable(source)
    ? mapAsyncIterator(source, (rootValue) => executeEvent({ ...args, rootValue }))
    : source;
}
