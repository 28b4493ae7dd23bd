import DataLoader from 'dataloader';
import type { Answer } from '../cache/layer.js';
import type { Policy } from '../cache/policy.js';
import type { Key, RegisteredLoader } from '../cache/registered-loader.js';
import { SetupError } from '../errors.js';
import type { Standing } from '../freshness/follower.js';
import type { BreakwaterContext, Caller } from './context.js';
import type { Engine } from './engine.js';
import { Footprint } from './footprint.js';
import type { Trace } from './trace.js';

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
export const contextWith = (context: object, changes: object): object =>
  Object.assign(Object.create(Object.getPrototypeOf(context) as object | null) as object, context, changes);

const cacheKeyFn = (key: Key): string => key.id;

/** One query, mutation or subscription as it runs: its caller, its DataLoaders, and what it has read. */
export class Operation {
  footprint: Footprint;
  /** A mutation field has run. */
  wrote = false;
  readonly #dataLoaders = new Map<
    Policy | undefined,
    Map<RegisteredLoader, DataLoader<Key, unknown, string>>
  >();
  readonly #contexts = new Map<Policy, object>();

  constructor(
    readonly engine: Engine,
    readonly caller: Caller | null,
    public standing: Standing | 'behind',
    readonly trace: Trace | undefined,
  ) {
    this.footprint = this.#newFootprint();
  }

  /** What goes into the context that resolvers without `@cache` get. */
  additions(): Additions {
    return {
      [OPERATION]: this,
      loaders: this.#loadersUnder(undefined),
      caller: () => {
        this.footprint.lookedAtCaller = true;
        return this.caller;
      },
      now: () => this.engine.services.clock.now(),
      changesAt: (timeMs) => {
        this.footprint.changesAt = Math.min(this.footprint.changesAt, timeMs);
      },
    };
  }

  contextUnder(policy: Policy, context: object): object {
    let under = this.#contexts.get(policy);
    if (!under) {
      under = contextWith(context, { loaders: this.#loadersUnder(policy) });
      this.#contexts.set(policy, under);
      this.footprint.enter(policy);
    }
    return under;
  }

  /** After a write: what was loaded before it must not be served again. */
  forgetLoads(standing: Standing | 'behind'): void {
    this.standing = standing;
    this.#dataLoaders.clear();
    this.#contexts.clear();
  }

  /** For each event of a subscription, which is an answer of its own. */
  beginAgain(standing: Standing): void {
    this.forgetLoads(standing);
    this.footprint = this.#newFootprint();
  }

  #newFootprint(): Footprint {
    const { follower, clock } = this.engine.services;
    return new Footprint(follower.changes.snapshot, clock.now());
  }

  #loadersUnder(policy: Policy | undefined): object {
    return this.engine.newLoaders((loader, input) => {
      const key = loader.keyOf(input, policy?.scope === 'PRIVATE' ? (this.caller?.id ?? null) : undefined);
      if (key) {
        this.footprint.tags.add(key.tag);
        return this.#dataLoader(loader, policy).load(key);
      }
      if (input === null || input === undefined) return Promise.resolve(null);
      loader.stats.answers.malformed++;
      this.trace?.load({ loader: loader.declared.name, key: JSON.stringify(input), layer: 'malformed' });
      return Promise.resolve(null);
    });
  }

  #dataLoader(loader: RegisteredLoader, policy: Policy | undefined): DataLoader<Key, unknown, string> {
    let byLoader = this.#dataLoaders.get(policy);
    if (!byLoader)
      this.#dataLoaders.set(
        policy,
        (byLoader = new Map<RegisteredLoader, DataLoader<Key, unknown, string>>()),
      );
    let dataLoader = byLoader.get(loader);
    if (!dataLoader) {
      const loadBatch = async (keys: readonly Key[]): Promise<Promise<unknown>[]> => {
        // Or a payload could say SOLD_OUT beside a cached count of places left.
        if (policy && this.standing === 'behind') {
          this.standing = await this.engine.services.follower.confirm({ urgent: false });
        }
        return this.#dispatch(loader, policy, keys);
      };
      dataLoader = new DataLoader(loadBatch, { cacheKeyFn });
      byLoader.set(loader, dataLoader);
    }
    return dataLoader;
  }

  #dispatch(loader: RegisteredLoader, asked: Policy | undefined, keys: readonly Key[]): Promise<unknown>[] {
    const { footprint, standing, engine } = this;
    const policy = standing === 'unusable' ? undefined : asked;
    const unconfirmed = standing === 'stale';
    if (!policy) footprint.uncached = true;
    const answers = policy
      ? engine.readPath.cached({ loader, keys, policy, unconfirmed })
      : engine.readPath.uncached({ loader, keys });

    const use = (answer: Answer, key: Key): unknown => {
      const { entry, source, cost } = answer;
      const fromCache = source !== 'postgres' && source !== 'bloom';
      loader.stats.answers[source]++;
      if (fromCache && entry.value === null) loader.stats.negativeHits++;
      if (fromCache && unconfirmed) footprint.stale = true;
      if (policy) footprint.use(answer, policy);
      this.trace?.load({ loader: loader.declared.name, key: key.text, layer: source }, cost);
      return entry.value;
    };
    const fail = (error: unknown): never => {
      footprint.loadFailed = true;
      throw error;
    };
    return answers.map((pending, index) => pending.then((answer) => use(answer, keys[index]!), fail));
  }
}
