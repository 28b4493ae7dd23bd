import type { ExecutionResult, ResponsePath } from 'graphql';
import type { Policy } from '../cache/policy.js';
import type { Key, RegisteredLoader } from '../cache/registered-loader.js';
import { SetupError } from '../errors.js';
import type { Freshness } from '../freshness/follower.js';
import type { Caller } from '../engine/options.js';
import type { BreakwaterContext } from './context.js';
import type { Engine } from '../engine/engine.js';
import type { OperationScopes } from '../engine/scopes.js';
import type { FinishedResponse } from '../cache/finished-responses.js';
import { Dependencies } from './dependencies.js';
import { Reader } from './reader.js';
import type { OperationSpans } from './spans.js';
import type { Trace } from './trace.js';

/** A field under `@cache`, in one answer. */
export interface Suspect {
  readonly path: ResponsePath;
  clear(): void;
  /** The answer is whole. */
  judge(): void;
}

const OPERATION = Symbol('breakwater.operation');

type Additions = Pick<BreakwaterContext, 'caller' | 'now' | 'changesAt'> & {
  loaders: object;
  [OPERATION]: Operation;
};

export const findOperation = (context: object): Operation | undefined =>
  (context as Partial<Additions>)[OPERATION];

export function operationOf(context: object): Operation {
  const operation = findOperation(context);
  if (!operation)
    throw new SetupError('This schema must be run by the server that useBreakwater was given to.');
  return operation;
}

/** A context for one resolver. A copy, as its siblings run at the same time under other policies. */
export function contextWith(context: object, changes: object): object {
  const prototype = Object.getPrototypeOf(context) as object | null;
  // A spread copies a plain object several times faster.
  return Object.assign(
    prototype === Object.prototype
      ? { ...context }
      : Object.assign(Object.create(prototype) as object, context),
    changes,
  );
}

export const callerOf = (user: Caller | string | null | undefined): Caller | null =>
  typeof user === 'string' ? { id: user } : (user ?? null);

/** One query, mutation or subscription as it runs: its caller, its loads, and what it has read. */
export class Operation {
  dependencies: Dependencies;
  /** A mutation field has run. */
  wrote = false;
  /** It is a `live` subscription, whose events are states: any but the last may be skipped. */
  isLive = false;
  /** It was answered with this, and not executed. */
  kept: FinishedResponse | undefined;
  /** Outside production: fields under `@cache` that have yet to show that they load anything. */
  suspects: Suspect[] | undefined;
  /** While it is being traced with OpenTelemetry, which for a subscription is until its first event. */
  spans: OperationSpans | undefined;
  /** Few, since the schema bounds them: a search is quicker than making maps. */
  #readers: Reader[] = [];
  #contexts: { policy: Policy; context: object }[] = [];

  constructor(
    readonly engine: Engine,
    readonly caller: Caller | null,
    readonly scopes: OperationScopes,
    public freshness: Freshness | 'behind',
    readonly trace: Trace | undefined,
  ) {
    this.dependencies = this.#newDependencies();
  }

  /** What goes into the context that resolvers without `@cache` get. */
  additions(): Additions {
    return {
      [OPERATION]: this,
      loaders: this.#loadersUnder(undefined),
      caller: () => {
        this.dependencies.lookedAtCaller = true;
        return this.caller;
      },
      now: () => this.engine.services.clock.now(),
      changesAt: (timeMs) => {
        this.dependencies.changesAt = Math.min(this.dependencies.changesAt, timeMs);
      },
    };
  }

  contextUnder(policy: Policy, base: object): object {
    for (const known of this.#contexts) if (known.policy === policy) return known.context;
    const context = contextWith(base, { loaders: this.#loadersUnder(policy) });
    this.#contexts.push({ policy, context });
    this.dependencies.enter(policy);
    return context;
  }

  /** After a write: what was loaded before it must not be served again. */
  forgetLoads(freshness: Freshness | 'behind'): void {
    this.freshness = freshness;
    this.#readers = [];
    this.#contexts = [];
  }

  /** The result, saying so if it is stale, and with the trace if one was asked for. */
  marked(result: ExecutionResult): ExecutionResult {
    const { stale } = this.dependencies;
    for (const suspect of this.suspects?.splice(0) ?? []) if (!result.errors) suspect.judge();
    this.spans?.end(result);
    this.spans = undefined;
    if (stale) this.engine.staleAnswers++;
    // It may wait for hours for its next event.
    if (this.isLive) this.forgetLoads(this.freshness);
    if (!stale && !this.trace) return result;
    return { ...result, extensions: { ...result.extensions, cache: { stale, ...this.trace?.report() } } };
  }

  /** For each event of a subscription, which is an answer of its own. */
  beginAgain(freshness: Freshness): void {
    this.forgetLoads(freshness);
    this.dependencies = this.#newDependencies();
  }

  #newDependencies(): Dependencies {
    const { follower, clock } = this.engine.services;
    const dependencies = new Dependencies(follower.changes.snapshot, clock.now());
    // What it is made from is this request's alone, whether or not it reads the caller.
    if (this.scopes.isIsolated) dependencies.lookedAtCaller = dependencies.uncached = true;
    return dependencies;
  }

  #loadersUnder(policy: Policy | undefined): object {
    return this.engine.newLoaders((loader, input) => {
      const owner = policy?.scope === 'PRIVATE' ? (this.caller?.id ?? null) : undefined;
      const key = loader.keyOf(input, owner, this.scopes.loads.prefix);
      if (key) {
        for (const tag of key.tags) this.dependencies.tags.add(tag);
        return this.#load(loader, policy, key);
      }
      if (input === null || input === undefined) return Promise.resolve(null);
      loader.stats.answers.malformed++;
      this.trace?.load({ loader: loader.declared.name, key: JSON.stringify(input), layer: 'malformed' });
      return Promise.resolve(null);
    });
  }

  #load(loader: RegisteredLoader, policy: Policy | undefined, key: Key): Promise<unknown> {
    // Or a payload could say SOLD_OUT beside a cached count of places left.
    if (policy && this.freshness === 'behind') {
      return this.engine.services.follower.confirm({ urgent: false }).then((freshness) => {
        this.freshness = freshness;
        return this.#load(loader, policy, key);
      });
    }
    for (const known of this.#readers) {
      if (known.loader === loader && known.policy === policy) return known.load(key);
    }
    const reader = new Reader(loader, policy, this);
    this.#readers.push(reader);
    return reader.load(key);
  }
}
