import { type ExecutionArgs, GraphQLError } from 'graphql';
import type { Engine } from '../engine/engine.js';
import { isUnavailable, SetupError } from '../errors.js';
import type { Freshness } from '../freshness/follower.js';
import type { Caller } from '../engine/options.js';
import type { Span } from '../support/telemetry.js';
import { andThen } from '../support/waiting.js';
import { REQUEST_SPAN } from './context.js';
import { callerOf, findOperation, Operation } from './operation.js';
import { OperationSpans } from './spans.js';
import { Trace } from './trace.js';

const ADDED_NAMES = ['caller', 'now', 'changesAt'];

interface Beginning {
  /**
   * With a `document`, whoever begins the operation also passes its results through `marked`, and gives
   * it a context of its own. Without one, the context may be shared between operations, or be undefined.
   */
  args: Partial<Pick<ExecutionArgs, 'document' | 'operationName' | 'contextValue'>>;
  /** Default: what the option `user` gives. */
  caller?: Caller | null;
  /** Default: what the option `partition` gives. */
  partition?: string | null;
  noCache?: boolean;
  wantsTrace?: boolean;
}

/** Begins an operation, once it is known how far the cache can be relied on. It gives a promise only if it must wait. */
export function beginOperation(engine: Engine, beginning: Beginning): Operation | Promise<Operation> {
  const { args, caller, noCache = false } = beginning;
  return andThen(freshnessFor(engine, noCache), (freshness) =>
    caller === undefined
      ? andThen(engine.options.user(args.contextValue as never), (user) =>
          newOperation(engine, beginning, callerOf(user), freshness),
        )
      : newOperation(engine, beginning, caller, freshness),
  );
}

/** It waits only for `no-cache`, or a late poll. */
function freshnessFor(engine: Engine, noCache: boolean): Freshness | Promise<Freshness> {
  const { services } = engine;
  const starting = services.starting();
  if (starting) return starting.then(() => freshnessFor(engine, noCache), refuse);
  return noCache
    ? services.follower.catchUp().then(() => 'confirmed', refuse)
    : services.follower.freshness();
}

function newOperation(
  engine: Engine,
  { args, wantsTrace, partition }: Beginning,
  caller: Caller | null,
  freshness: Freshness,
): Operation | Promise<Operation> {
  const { options, tenants, services } = engine;
  const { document, operationName } = args;
  const context = Object(args.contextValue) as { [REQUEST_SPAN]?: Span; loaders?: object };
  checkContext(context);
  const begin = (known: unknown): Operation => {
    const trace = wantsTrace && options.mayTrace?.(caller) ? new Trace() : undefined;
    const isMarked = document !== undefined;
    const operation = new Operation(engine, caller, tenants.of(context, known), freshness, trace, isMarked);
    operation.hostLoaders = hostLoadersOf(engine, context, isMarked);
    const { telemetry } = services;
    if (telemetry) {
      operation.spans = document
        ? OperationSpans.begin(telemetry, context[REQUEST_SPAN], { document, operationName })
        : OperationSpans.underActiveSpan(telemetry);
    }
    return operation;
  };
  if (partition !== undefined || !options.partition) return begin(partition ?? null);
  return andThen(options.partition(args.contextValue as never, caller), begin);
}

function refuse(error: unknown): never {
  if (!isUnavailable(error)) throw error;
  const { message, extensions } = error as GraphQLError;
  throw new GraphQLError(message, { extensions: { ...extensions, http: { status: 503 } } });
}

function checkContext(context: object): void {
  const taken = !findOperation(context) && ADDED_NAMES.find((name) => name in context);
  if (taken) throw new SetupError(`Breakwater adds ${taken} to the context, which already has one.`);
}

/** `isReplaced`: ours will be written over the host's in this context, so the host's must be taken now. */
function hostLoadersOf(
  engine: Engine,
  context: { loaders?: object | null },
  isReplaced: boolean,
): (() => object) | undefined {
  const earlier = findOperation(context);
  if (earlier) return earlier.hostLoaders;
  const { loaders } = context;
  if (loaders !== undefined && loaders !== null) checkLoaders(engine, loaders);
  if (isReplaced) return loaders ? () => loaders : undefined;
  // A resolver may replace them, or add the first.
  let added: object | undefined;
  return () => context.loaders ?? (added ??= {});
}

function checkLoaders(engine: Engine, loaders: unknown): void {
  if (typeof loaders !== 'object')
    throw new SetupError(
      `Breakwater adds to context.loaders, which must be an object, got ${typeof loaders}.`,
    );
  for (const name of engine.loaders.keys()) {
    if (name in loaders! && !(name in Object.prototype))
      throw new SetupError(`context.loaders.${name} is also in the option loaders. Remove or rename one.`);
  }
}
