import { mapAsyncIterator, type MaybePromise } from '@whatwg-node/promise-helpers';
import { type ExecutionArgs, getOperationAST, type GraphQLSchema, OperationTypeNode } from 'graphql';
import { isAsyncIterable, type YogaInitialContext } from 'graphql-yoga';
import { andThen, findOperation, SetupError, withDirectives } from '../../core/index.js';
import { METER, REQUEST, type Results } from '../graphql/context.js';
import { begin, type Parts } from '../graphql/front-end.js';
import { keepToCaller } from '../graphql/metered.js';
import { outOfTime, withinDeadline } from '../limits/deadline.js';
import { Meter } from '../limits/meter.js';
import type { Settings } from '../settings.js';
import { type Around, EXCHANGE, type OperationContext, PENDING } from './exchange.js';
import { metered, METERING, unmetered, type WithMetering } from './metered-schema.js';
import { Metering, type Part } from './metering.js';
import { inOrder } from './order.js';
import { needsOurExecutor } from './selections.js';

type Args = ExecutionArgs & { contextValue: OperationContext & YogaInitialContext & WithMetering };
type Execute = (args: ExecutionArgs) => MaybePromise<Results>;

/** A shorter wait is not worth a timer. */
const MIN_WAIT_MS = 50;

/** Begins each operation before the plugins see it, and holds it to the limits whichever executor they choose. */
export function useExecution(parts: Parts): Around {
  const { engine, settings, documents, executor, keptAnswers } = parts;

  function beginWith(args: Args): MaybePromise<void> {
    const { schema, document, operationName, contextValue: context } = args;
    // It would have passed no token check, rate limit or admission.
    if (!context[PENDING])
      throw new SetupError(
        'A plugin ran an operation by itself. Under startServer, only /graphql runs operations.',
      );
    const { params } = context;
    return begin(parts, documents.operation(schema, document, operationName ?? undefined), args, params);
  }

  const withOurs = (args: ExecutionArgs): ExecutionArgs => ({ ...args, schema: unmetered(args.schema) });
  /** A plugin may have added fields, and their directives. */
  const withMeter = (args: ExecutionArgs): ExecutionArgs => ({
    ...args,
    schema: metered(withDirectives(args.schema, engine)),
  });

  function executeWith(yoga: Execute, args: ExecutionArgs): MaybePromise<Results> {
    if (needsOurExecutor(args.document)) return executor.execute(withOurs(args));
    const context = args.contextValue as Args['contextValue'];
    const operation = findOperation(context)!;
    context[METERING].meter.operations.push(operation);
    if (!documents.isParsedHere(args.document)) keepToCaller(operation);
    return andThen(yoga(args), (results) =>
      isAsyncIterable(results) || !results.data ? results : { ...results, data: inOrder(results.data, args) },
    );
  }

  function executeWithinLimits(execute: Execute, args: Args): MaybePromise<Results> {
    const context: Args['contextValue'] = args.contextValue;
    const metering = (context[METERING] = new Metering(context[METER]!));
    const mutates =
      getOperationAST(args.document, args.operationName)?.operation === OperationTypeNode.MUTATION;
    const endsAtMs = performance.now() + settings.OPERATION_TIMEOUT_SECONDS * 1000;
    return andThen(execute(withMeter(args)), (results) =>
      isAsyncIterable(results)
        ? partsWithinLimits(results, metering, mutates, settings, endsAtMs)
        : metering.limited(results, mutates),
    );
  }

  /** Our own `subscribe` admits and meters each event. The metering here is for a plugin's, in place of ours. */
  function subscribeWithinLimits(subscribe: Execute, args: Args): MaybePromise<Results> {
    const context: Args['contextValue'] = args.contextValue;
    context[METERING] = new Metering(new Meter());
    return andThen(subscribe(withMeter(args)), (results) => {
      if (!isAsyncIterable(results)) return results;
      const events = mapAsyncIterator(results, (event) => {
        const limited = context[METERING].limited(event, false);
        context[METERING] = new Metering(new Meter());
        return limited;
      });
      // After the deadline, or a failure in a later hook, no subscriber has the source to close it.
      const closeUnused = (): void => {
        if (!context[EXCHANGE].response?.stream) (async () => events.return?.())().catch(() => undefined);
      };
      const { outgoing } = context[REQUEST];
      if (outgoing.closed) closeUnused();
      else outgoing.once('close', closeUnused);
      return events;
    });
  }

  return {
    before: {
      onExecute({ args, executeFn, setExecuteFn, setResultAndStopExecution }) {
        const { contextValue: context } = args;
        setExecuteFn((given: ExecutionArgs) => executeWith(executeFn as Execute, given));
        return andThen(beginWith(args as Args), () => {
          const kept = keptAnswers.findInPartition(context[REQUEST], context);
          if (kept) setResultAndStopExecution(kept);
        });
      },
      onSubscribe({ args, setSubscribeFn }) {
        setSubscribeFn((given: ExecutionArgs) => executor.subscribe(withOurs(given)));
        return beginWith(args as Args);
      },
    },
    after: {
      // So that a senseless directive on a plugin's field stops the start.
      onSchemaChange: ({ schema }) => void withDirectives(schema as GraphQLSchema, engine),
      onExecute: ({ executeFn, setExecuteFn }) =>
        setExecuteFn((args: ExecutionArgs) => executeWithinLimits(executeFn as Execute, args as Args)),
      onSubscribe: ({ subscribeFn, setSubscribeFn }) =>
        setSubscribeFn((args: ExecutionArgs) => subscribeWithinLimits(subscribeFn as Execute, args as Args)),
    },
  };
}

/** With `@defer` or `@stream`, all the parts together have the limits and the deadline of one answer. */
async function* partsWithinLimits(
  results: AsyncIterable<Part>,
  metering: Metering,
  mutates: boolean,
  settings: Settings,
  endsAtMs: number,
): AsyncIterable<Part> {
  const source = results[Symbol.asyncIterator]();
  try {
    for (;;) {
      const leftMs = endsAtMs - performance.now();
      if (leftMs < MIN_WAIT_MS) throw outOfTime();
      const step = await withinDeadline(
        source.next(),
        settings,
        leftMs - settings.OPERATION_TIMEOUT_SECONDS * 1000,
      );
      if (step.done) return;
      const part = metering.limited(step.value, mutates && 'data' in step.value);
      if (metering.meter.stoppedBy) return void (yield { ...part, hasNext: false });
      yield part;
    }
  } catch (error) {
    yield { errors: [error as never], hasNext: false };
  } finally {
    // A source that is stuck would hold up the end.
    (async () => source.return?.())().catch(() => undefined);
  }
}
