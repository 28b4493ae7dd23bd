// graphql-js's `execute` and `subscribe`, for a document that is valid and names the operation. Only quicker.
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
import { Execution } from './execution.js';
import { type Field, Prepared } from './plan.js';

/** By document too: a plugin's copy of one can have the same operation node, and other fragments. */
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

export function execute(args: ExecutionArgs, meter = new Meter()): MaybePromise<ExecutionResult> {
  const { schema, contextValue, rootValue } = args;
  const prepared = prepare(args);
  const { operation } = prepared;
  const { errors, coerced } = prepared.readVariables(args.variableValues ?? {});
  if (errors) return { errors };

  const plan = prepared.planFor(coerced);
  let fields: Field[];
  try {
    const type = schema.getRootType(operation.operation);
    if (!type)
      throw new GraphQLError(`Schema is not configured to execute ${operation.operation} operation.`, {
        nodes: operation,
      });
    fields = plan.rootFields(type);
  } catch (error) {
    return { errors: [error as GraphQLError], data: null };
  }
  const execution = new Execution(plan, coerced, contextValue, rootValue, meter);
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

function resultOf({ errors, data, meter, mutates }: Execution): ExecutionResult {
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
