import { randomUUID } from 'node:crypto';
import { defaultFieldResolver, type GraphQLFieldResolver } from 'graphql';
import { loadsThrough } from '../cache/transaction-loads.js';
import { unauthenticated } from '../errors.js';
import { outcomeOf } from '../idempotency/command.js';
import { fingerprint } from '../idempotency/fingerprint.js';
import { type Entry, JOIN, queueingOf } from '../idempotency/queueing.js';
import {
  recordKey,
  type Settlement,
  TRANSACTION_CONTEXT_EXTENSION,
  type Write,
} from '../idempotency/record-store.js';
import type { Session } from '../postgres/database.js';
import type { Directives, FieldConfig } from './arguments.js';
import { keyReader } from './idempotency-key.js';
import type { Engine } from '../engine/engine.js';
import { ON_WAIT } from '../operation/context.js';
import { contextWith, type Operation, operationOf } from '../operation/operation.js';
import { refusalsOf } from './refusals.js';
import { withoutSecrets } from './secret-arguments.js';

export type Resolver = GraphQLFieldResolver<unknown, object, Record<string, unknown>>;

interface Written {
  result: unknown;
  outcome: string;
  replayed: boolean;
}

/**
 * Gives a mutation at most one effect for each user and key. A plain resolver is run in the transaction. One from
 * `inGroups` or `inTurn` is called at once, with whatever wraps it, and comes back here to join its queue.
 */
export function idempotentResolver(
  engine: Engine,
  field: FieldConfig,
  coordinate: string,
  { key: keyPath, retainHours }: NonNullable<Directives['idempotent']>,
): Resolver {
  const keyOf = keyReader(field, coordinate, keyPath);
  const {
    options,
    services: { records, orm },
  } = engine;
  const resolve: Resolver = field.resolve ?? defaultFieldResolver;
  const isQueued = queueingOf(field) !== undefined;
  const hasTransactionContext =
    (field.extensions?.[TRANSACTION_CONTEXT_EXTENSION] ?? options.transactionContext) !== false;
  const named = {
    name: coordinate.slice(coordinate.indexOf('.') + 1),
    ...refusalsOf(engine, field, coordinate),
  };
  const commands = Object.entries(options.commands ?? {});

  /** A host's own `em` and `commands` stay, unless Breakwater has some to give. */
  function inTransaction(context: object, session: Session): object {
    const { em, query } = session;
    const changes: Record<string | symbol, unknown> = {
      [JOIN]: undefined,
      loaders: operationOf(context).joined(engine.newLoaders(loadsThrough(session))),
    };
    if (em) changes.em = em;
    if (commands.length > 0) {
      changes.commands = Object.fromEntries(
        commands.map(([name, run]) => [name, (input: never) => run(input, em, query)]),
      );
    }
    return contextWith(context, changes);
  }

  async function settleOnce(operation: Operation, write: Write, entry: Entry): Promise<Written> {
    operation.trace?.charge(write.counted);
    let settle: () => Promise<Settlement>;
    let likelyRefused: boolean | undefined;
    if (entry.handler) {
      settle = () => records.settleInGroup(write, entry.handler, entry.claim);
      likelyRefused = records.willLikelyRefuse?.(write, entry.handler, entry.claim);
    } else {
      const effect = (session: Session): Promise<unknown> => {
        const run = async (): Promise<unknown> =>
          await entry.run((context) => inTransaction(context, session));
        return orm && hasTransactionContext ? orm.within(session.em, run) : run();
      };
      settle = () => records.settle(write, effect, entry.turn);
    }

    const { result, replayed, freshness } = await engine.idempotency.run(
      write.attempt,
      settle,
      likelyRefused,
    );
    operation.forgetLoads(freshness);
    if (result instanceof Error) throw result;
    return { result, outcome: outcomeOf(result), replayed };
  }

  return (parent, args, context, info) => {
    const { fieldName } = info;
    const operation = operationOf(context);
    const { caller, tenants, spans } = operation;
    if (!caller) throw unauthenticated(`Sign in to call ${fieldName}.`);
    // From the client's own arguments: middleware may add some that differ for each retry.
    const given = keyOf(args);
    const { userId, key } = recordKey(tenants.own, caller.id, given ?? randomUUID());
    const publicArgs = withoutSecrets(args, info);
    const attempt = {
      userId,
      key,
      fingerprint: fingerprint(fieldName, info.parentType.getFields()[fieldName]!.args, args, keyPath),
      retainHours,
      isKeyless: given === undefined,
      hasSecret: publicArgs !== args,
    };
    const onWait = (context as { [ON_WAIT]?: () => void })[ON_WAIT];

    const join = async (entry: Entry): Promise<unknown> => {
      const counted = { statements: 0 };
      const write: Write = { attempt, field: named, tenant: tenants.own, counted, span: undefined, onWait };
      const { result, outcome, replayed } = await (spans
        ? spans.write(fieldName, (span) => settleOnce(operation, { ...write, span }, entry))
        : settleOnce(operation, write, entry));
      options.onMutation?.({ field: fieldName, args: publicArgs, outcome, replayed });
      return typeof result === 'object' && result !== null && !Array.isArray(result)
        ? { ...result, replayed }
        : result;
    };
    return isQueued
      ? resolve(parent, args, contextWith(context, { [JOIN]: join }), info)
      : join({ run: (bound) => resolve(parent, args, bound(context), info) });
  };
}
