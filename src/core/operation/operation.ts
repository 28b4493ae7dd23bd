import type { ExecutionResult, ResponsePath } from 'graphql';
import type { Policy } from '../cache/policy.js';
import type { Key, RegisteredLoader } from '../cache/registered-loader.js';
import type { Remembered } from '../cache/request-loaders.js';
import { SetupError } from '../errors.js';
import type { Freshness } from '../freshness/follower.js';
import type { Caller } from '../engine/options.js';
import type { BreakwaterContext } from './context.js';
import type { Engine } from '../engine/engine.js';
import type { OperationTenants } from '../engine/tenants.js';
import type { FinishedResponse } from '../cache/finished-responses.js';
import { Dependencies } from './dependencies.js';
import { overlay, overlayWith } from './overlay.js';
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
    throw new SetupError('This schema must come from wrapSchema, or be run by the Yoga that has the plugin.');
  return operation;
}

/** The payload of a `live` event, in which `findOperation` finds its subscription. */
export const eventOf = (operation: Operation): object => ({ [OPERATION]: operation });

/** A context for one resolver. A copy, as its siblings run at the same time under other policies. */
export function contextWith(context: object, changes: object): object {
  const overlaid = overlayWith(context, changes);
  if (overlaid) return overlaid;
  const prototype = Object.getPrototypeOf(context) as object | null;
  // Not a spread: adding a name to a spread's copy takes V8 three times as long.
  const copy = prototype === Object.prototype ? {} : (Object.create(prototype) as object);
  return Object.assign(copy, context, changes);
}

export const callerOf = (user: Caller | string | null | undefined): Caller | null =>
  typeof user === 'string' ? { id: user } : (user ?? null);

/** One query, mutation or subscription as it runs: its caller, its loads, and what it has read. */
export class Operation implements Remembered {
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
  /** Gives the host's own `context.loaders`, which ours join. */
  hostLoaders: (() => object) | undefined;
  #freshness: Freshness | 'behind' = 'unusable';
  /** By each key's text. */
  #primed: Map<RegisteredLoader, Map<string, unknown>> | undefined;
  /** Few, since the schema bounds them: a search is quicker than making maps. */
  #readers: Reader[] = [];
  #contexts: { policy: Policy; base: object; context: object }[] = [];

  constructor(
    readonly engine: Engine,
    readonly caller: Caller | null,
    readonly tenants: OperationTenants,
    freshness: Freshness,
    readonly trace: Trace | undefined,
    /** Whether its results pass through `marked`. Under `wrapSchema` they do not. */
    readonly isMarked: boolean,
  ) {
    this.freshness = freshness;
    this.dependencies = this.#newDependencies();
  }

  get freshness(): Freshness | 'behind' {
    return this.#freshness;
  }

  /** A value that cannot be confirmed may be served only in an answer that will say so. */
  set freshness(freshness: Freshness | 'behind') {
    this.#freshness = freshness === 'stale' && !this.isMarked ? 'unusable' : freshness;
  }

  /** Whether a resolver under `@cache` has added a name to its context, which others under that policy would find. */
  get hasAddedToContext(): boolean {
    return this.#contexts.some(
      ({ base, context }) => Reflect.ownKeys(context).length !== Reflect.ownKeys(base).length,
    );
  }

  /** An operation of the same tenant that shares no load and no context with this one. */
  another(caller: Caller | null, freshness: Freshness): Operation {
    const operation = new Operation(this.engine, caller, this.tenants, freshness, undefined, this.isMarked);
    operation.spans = this.spans;
    return operation;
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
    let isKnown = false;
    for (const known of this.#contexts) {
      // Middleware may give one field a context of its own.
      if (known.policy === policy && known.base === base) return known.context;
      isKnown ||= known.policy === policy;
    }
    const context = contextWith(base, { loaders: this.#loadersUnder(policy) });
    if (!isKnown) this.#contexts.push({ policy, base, context });
    this.dependencies.enter(policy);
    return context;
  }

  /** Our loaders, together with the host's own. */
  joined(loaders: object): object {
    const { hostLoaders } = this;
    return hostLoaders ? overlay(loaders, () => this.using(hostLoaders())) : loaders;
  }

  /** Nothing is known of what an object of the host's gives, so no answer that it had a part in may be kept. */
  using(host: object): object {
    this.dependencies.uncached = true;
    return host;
  }

  clear(loader: RegisteredLoader, input: unknown): void {
    const key = loader.keyOf(input);
    if (!key) return;
    this.#primed?.get(loader)?.delete(key.text);
    for (const reader of this.#readers)
      if (reader.loader === loader) reader.forget(this.#keyOf(loader, reader.policy, input)!);
    // Resolvers clear a key after writing its row, and expect the next load to show that.
    this.freshness = 'behind';
  }

  clearAll(loader: RegisteredLoader): void {
    this.#primed?.delete(loader);
    this.#readers = this.#readers.filter((reader) => reader.loader !== loader);
    this.freshness = 'behind';
  }

  /** As in DataLoader, a key that has been loaded or primed keeps its value. */
  prime(loader: RegisteredLoader, input: unknown, value: unknown): void {
    const key = loader.keyOf(input);
    const hasLoaded = (reader: Reader): boolean =>
      reader.loader === loader && reader.has(this.#keyOf(loader, reader.policy, input)!);
    if (!key || this.#readers.some(hasLoaded)) return;
    this.#primed ??= new Map();
    const primed = this.#primed.get(loader) ?? new Map<string, unknown>();
    if (!primed.has(key.text)) this.#primed.set(loader, primed.set(key.text, value));
  }

  /** After a write: what was loaded before it must not be served again. */
  forgetLoads(freshness: Freshness | 'behind'): void {
    this.freshness = freshness;
    this.#readers = [];
    this.#contexts = [];
    this.#primed = undefined;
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
    if (this.tenants.isIsolated) dependencies.lookedAtCaller = dependencies.uncached = true;
    return dependencies;
  }

  #loadersUnder(policy: Policy | undefined): object {
    const loaders = this.engine.newLoaders((loader, input) => {
      const key = this.#keyOf(loader, policy, input);
      if (key) {
        for (const tag of key.tags) this.dependencies.tags.add(tag);
        return this.#load(loader, policy, key);
      }
      if (input === null || input === undefined) return Promise.resolve(null);
      loader.stats.answers.malformed++;
      this.trace?.load({ loader: loader.declared.name, key: JSON.stringify(input), layer: 'malformed' });
      return Promise.resolve(null);
    }, this);
    return this.joined(loaders);
  }

  #keyOf(loader: RegisteredLoader, policy: Policy | undefined, input: unknown): Key | null {
    const owner = policy?.scope === 'PRIVATE' ? (this.caller?.id ?? null) : undefined;
    return loader.keyOf(input, owner, this.tenants.shared.prefix);
  }

  #load(loader: RegisteredLoader, policy: Policy | undefined, key: Key): Promise<unknown> {
    const primed = this.#primed?.get(loader);
    if (primed?.has(key.text)) {
      // It is this request's word alone, so the answer is not kept.
      this.dependencies.uncached = true;
      const value = primed.get(key.text);
      return value instanceof Error ? Promise.reject(value) : Promise.resolve(value ?? null);
    }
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
