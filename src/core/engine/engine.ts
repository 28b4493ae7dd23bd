import type { GraphQLSchema } from 'graphql';
import { Audit } from '../cache/audit.js';
import type { DeclaredLoader } from '../cache/loader.js';
import type { Filters } from '../cache/bloom.js';
import { type FinishedResponse, FinishedResponses } from '../cache/finished-responses.js';
import { Memory } from '../cache/memory.js';
import { OwnAnswers } from '../cache/own-answers.js';
import { readPath, type ReadPath } from '../cache/read-path.js';
import { type RegisteredLoader, registerLoaders } from '../cache/registered-loader.js';
import type { Read } from '../cache/shared-batches.js';
import { SetupError } from '../errors.js';
import type { Follower } from '../freshness/follower.js';
import { Watchers } from '../freshness/watchers.js';
import type { RecordStore } from '../idempotency/record-store.js';
import { Idempotency } from '../idempotency/idempotency.js';
import type { Orm } from '../postgres/orm.js';
import { RateLimiter } from '../protection/rate-limiter.js';
import type { SharedStore } from '../redis/store.js';
import type { Clock } from '../support/clock.js';
import { type Logger, warningOnce, type WarnOnce } from '../support/logger.js';
import { Pacer } from '../support/pacer.js';
import type { Telemetry } from '../support/telemetry.js';
import type { Behaviour } from './options.js';
import { Tenants } from './tenants.js';
import { loadersFactory, type LoadersFactory } from '../cache/request-loaders.js';

/** The outside world: Postgres and Redis, or the test kit's stand-ins. */
export interface Services {
  /** Gives undefined once the services have started, so that requests need not await anything. */
  starting(): Promise<void> | undefined;
  orm?: Orm;
  follower: Follower;
  read: Read;
  /** Writes a tag to the change log. */
  outdate: (tag: string) => Promise<void>;
  records: RecordStore;
  store: SharedStore;
  filters?: Filters;
  telemetry?: Telemetry;
  clock: Clock;
  logger: Logger;
}

/** What all the requests of one Breakwater share. */
export class Engine {
  staleAnswers = 0;
  readonly loaders: ReadonlyMap<string, RegisteredLoader>;
  readonly newLoaders: LoadersFactory;
  readonly memory: Memory;
  readonly readPath: ReadPath;
  readonly audit: Audit;
  readonly tenants: Tenants;
  readonly warnOnce: WarnOnce;
  readonly responses: FinishedResponses | undefined;
  /** Under `perUser`: whole answers that read the caller. A host's executor cannot fill a template's holes. */
  readonly ownResponses: OwnAnswers<FinishedResponse> | undefined;
  /** Each schema that it was given, with its directives applied. */
  readonly schemas = new WeakMap<GraphQLSchema, GraphQLSchema>();
  readonly idempotency: Idempotency;
  readonly limiter: RateLimiter;
  readonly watchers: Watchers;
  /** For the events of subscriptions. */
  readonly pacer = new Pacer();

  constructor(
    readonly options: Behaviour<never> & { loaders: Record<string, DeclaredLoader> },
    readonly services: Services,
  ) {
    if (typeof options.user !== 'function') {
      throw new SetupError(`The option user must be a function of the context, got ${typeof options.user}.`);
    }
    // An option that is no function would be ignored or fail each request, and `partition` keeps tenants apart.
    for (const name of ['partition', 'prepare', 'isRefusal'] as const) {
      if (options[name] !== undefined && typeof options[name] !== 'function')
        throw new SetupError(`The option ${name} must be a function, got ${typeof options[name]}.`);
    }
    const { authorize } = options;
    if (authorize !== undefined && authorize !== 'host' && typeof authorize !== 'function')
      throw new SetupError(`The option authorize must be a function or 'host', got ${typeof authorize}.`);
    const { follower, store, clock } = services;
    const { changes } = follower;
    const { finishedResponses: finished, auditRate = 0.001 } = options;
    const warnOnce = (this.warnOnce = warningOnce(services.logger));
    this.tenants = new Tenants(options, services.orm, warnOnce);
    this.loaders = registerLoaders(options.loaders);
    this.newLoaders = loadersFactory(this.loaders);
    this.memory = new Memory(changes, clock, options.memory);
    this.readPath = readPath({ ...services, changes, memory: this.memory, warnOnce });
    this.audit = new Audit(auditRate, { ...services, load: this.readPath.uncached });
    const { maxBytes = 32 * 1024 * 1024, perUser = false } =
      typeof finished === 'object' ? (finished ?? {}) : {};
    this.responses = finished ? new FinishedResponses(changes, clock, this.audit, maxBytes) : undefined;
    this.ownResponses = perUser ? new OwnAnswers(changes, clock, maxBytes) : undefined;
    follower.hold = this.responses?.holdPoll.bind(this.responses);
    this.idempotency = new Idempotency(store, follower, clock);
    this.limiter = new RateLimiter(store, clock);
    this.watchers = new Watchers(follower);
  }
}
