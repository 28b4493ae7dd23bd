import DataLoader from 'dataloader';
import type { Audit } from '../cache/audit.js';
import type { LoadResult, LoadOptions } from '../cache/layer.js';
import type { Policy } from '../cache/policy.js';
import type { ReadPath } from '../cache/read-path.js';
import type { Key, RegisteredLoader } from '../cache/registered-loader.js';
import type { Caller } from '../engine/options.js';
import type { OperationTenants } from '../engine/tenants.js';
import type { Freshness } from '../freshness/follower.js';
import type { Tenant } from '../postgres/tenant.js';
import type { Dependencies } from './dependencies.js';
import type { OperationSpans } from './spans.js';
import type { Trace } from './trace.js';

/** The operation that reads, as it is when its reader is made. */
interface Reading {
  engine: { readPath: ReadPath; audit: Audit };
  caller: Caller | null;
  tenants: OperationTenants;
  freshness: Freshness | 'behind';
  dependencies: Dependencies;
  trace: Trace | undefined;
  spans: OperationSpans | undefined;
}

/** One operation's loads from one loader under one policy, or under none. Each key is loaded once. */
export class Reader {
  readonly #loads = new Map<string, Promise<unknown>>();
  readonly #isShared: boolean;
  /** Undefined when nothing cached may be used. */
  readonly #options: LoadOptions | undefined;
  #dataLoader: DataLoader<Key, Promise<LoadResult>> | undefined;
  private readonly tenant: Tenant;
  private readonly parts: Reading['engine'];
  private readonly dependencies: Dependencies;
  private readonly trace: Trace | undefined;
  private readonly spans: OperationSpans | undefined;

  constructor(
    readonly loader: RegisteredLoader,
    readonly policy: Policy | undefined,
    { engine, caller, tenants, freshness, dependencies, trace, spans }: Reading,
  ) {
    // A batch function may read its user from AsyncLocalStorage, so only the host's word lets a batch be shared.
    const isShared = !tenants.isIsolated && (loader.declared.shared === true || policy?.scope === 'PUBLIC');
    const tenant = isShared ? tenants.shared : tenants.own;
    // Visitors who are signed out cannot be told apart, so what is loaded for one of them alone is not kept.
    const hasOwner = isShared || (caller !== null && !tenants.isIsolated);
    const cached = policy && hasOwner && freshness !== 'unusable' && loader.undeclared.isCacheable;
    this.#options = cached
      ? { loader, tenant, isShared, policy, unconfirmed: freshness === 'stale', mustBeFresh: !isShared }
      : undefined;
    if (!this.#options) dependencies.uncached = true;
    this.#isShared = isShared;
    this.tenant = tenant;
    this.parts = engine;
    this.dependencies = dependencies;
    this.trace = trace;
    this.spans = spans;
  }

  load(key: Key): Promise<unknown> {
    let load = this.#loads.get(key.id);
    if (!load) this.#loads.set(key.id, (load = this.#begin(key)));
    return load;
  }

  has(key: Key): boolean {
    return this.#loads.has(key.id);
  }

  forget(key: Key): void {
    this.#loads.delete(key.id);
  }

  #begin(key: Key): Promise<unknown> {
    const found = this.spans
      ? this.spans.load(this.loader.declared.name, () => this.#find(key))
      : this.#find(key);
    if (!(found instanceof Promise)) return Promise.resolve(this.#use(found, key));
    return found.then(
      (answer) => this.#use(answer, key),
      (error: unknown) => {
        this.dependencies.loadFailed = true;
        throw error;
      },
    );
  }

  #find(key: Key): LoadResult | Promise<LoadResult> {
    const batched = (missed: Key): Promise<LoadResult> => this.#batched(missed);
    return this.#options ? this.parts.readPath.find(key, this.#options, batched) : batched(key);
  }

  #batched(key: Key): Promise<LoadResult> {
    // A user's own value goes straight to a batch that gathers all requests, and most requests have just one.
    if (key.isOwned && this.#isShared && this.#loads.size === 0) return this.#ask([key])[0]!;
    this.#dataLoader ??= new DataLoader((keys) => Promise.resolve(this.#ask(keys)), { cache: false });
    // DataLoader resolves each key's promise with the promise that the path gave for it.
    return this.#dataLoader.load(key) as Promise<unknown> as Promise<LoadResult>;
  }

  #ask(keys: readonly Key[]): Promise<LoadResult>[] {
    const { loader, tenant } = this;
    const isShared = this.#isShared;
    if (!this.#options) return this.parts.readPath.uncached({ loader, tenant, isShared, keys });
    const { policy, unconfirmed, mustBeFresh } = this.#options;
    return this.parts.readPath.cached({ loader, tenant, isShared, policy, unconfirmed, mustBeFresh, keys });
  }

  #use(answer: LoadResult, key: Key): unknown {
    const { loader, tenant, dependencies } = this;
    const { audit } = this.parts;
    const { entry, source, counted } = answer;
    const fromCache = source !== 'postgres' && source !== 'bloom';
    loader.stats.answers[source]++;
    if (source !== 'memory') dependencies.loadedLength += entry.jsonLength;
    if (fromCache && entry.value === null) loader.stats.negativeHits++;
    if (fromCache && this.#options?.unconfirmed) dependencies.stale = true;
    for (const tag of entry.undeclared.tags) dependencies.tags.add(tag);
    if (!entry.undeclared.isCacheable) dependencies.uncached = true;
    dependencies.changesAt = Math.min(dependencies.changesAt, loader.endOf(entry.value));
    if (this.#options) dependencies.use(answer, this.#options.policy);
    // The audit loads outside any request.
    if (this.#options && this.#isShared) {
      const served = { loader, tenant, key, entry };
      dependencies.served.push(served);
      // Memory renews its stamps and the filter has none, but both have judged by a poll since the answer began.
      const isJudged = source === 'memory' || source === 'bloom';
      if (source !== 'postgres' && !this.#options.unconfirmed && audit.isDue())
        audit.check([served], isJudged ? dependencies.stamp : entry.stamp);
    }
    this.trace?.load({ loader: loader.declared.name, key: key.text, layer: source }, counted);
    return entry.value;
  }
}
