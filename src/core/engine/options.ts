import type { Tracer } from '@opentelemetry/api';
import type { Cluster, Redis } from 'ioredis';
import type { AnyLoader } from '../cache/loader.js';
import type { Command } from '../idempotency/command.js';
import type { Clock } from '../support/clock.js';
import type { Logger } from '../support/logger.js';
import type { EntityManager } from '../postgres/orm.js';

/** The signed-in user. */
export interface Caller {
  id: string;
  roles?: readonly string[];
  name?: string;
  email?: string;
}

/** A mutation that ended with a result, whether success, refusal or replay. */
export interface MutationEvent {
  field: string;
  args: Record<string, unknown>;
  outcome: string;
  replayed: boolean;
}

/** A mutation that ended with an error. */
export interface MutationFailure {
  field: string;
  args: Record<string, unknown>;
  error: unknown;
}

export type CallerWithRoles = Caller & { roles: readonly string[] };

/**
 * An `authorize` either gives a verdict, or throws to refuse and returns nothing. These are two types so that the
 * compiler rejects `caller?.isAdmin`, whose undefined would be taken for consent.
 */
type Authorize<Verdict> = (
  caller: CallerWithRoles | null,
  directive: Record<string, unknown>,
) => Verdict | Error | Promise<Verdict | Error>;

type MaybeUser = Caller | string | null | undefined;

/** The options that do not name a service. */
export interface Behaviour<Context> {
  /** Names the request's user, or gives null when signed out. */
  user: (context: Context) => MaybeUser | Promise<MaybeUser>;
  /** Becomes `context.loaders`. */
  loaders?: Record<string, AnyLoader>;
  /** Becomes `context.commands`. */
  commands?: Record<string, Command>;
  /**
   * The tenant, or whatever else every value depends on. Nothing that is cached, batched, grouped or counted
   * crosses partitions. Null is the one partition of a host without tenants.
   */
  partition?: (context: Context, caller: Caller | null) => string | null | Promise<string | null>;
  /**
   * Runs before every load and write, on its entity manager and inside its transaction: the place for filter
   * parameters, or `set_config(…, true)`. It may be async.
   */
  prepare?: (em: EntityManager, partition: string | null) => unknown;
  /**
   * Enforces `@auth`, given its arguments, before rate limits and replays. `'host'` says that you enforce it
   * yourself. A schema with `@auth` does not start without one of the two.
   */
  authorize?: Authorize<boolean | null> | Authorize<void> | 'host';
  /**
   * Whether a mutation's result is a refusal, which is rolled back and leaves its key unused. Without it, any
   * `outcome` but `OK` is one, and a refusal that has written becomes an error.
   */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- the results of all the host's mutations
  isRefusal?: (result: any) => boolean;
  /** Whether `orm.em` means the transaction inside an `@idempotent` resolver. It takes async hooks. Default true. */
  transactionContext?: boolean;
  /** The share of hits that is loaded again in the background and compared, from 0 to 1. Default 0.001. */
  auditRate?: number;
  /** Whom `@rateLimit` counts when signed out. Without it, all who are signed out share one allowance. */
  address?: (context: Context) => string;
  /** `false` ignores `@rateLimit`. */
  rateLimit?: boolean;
  /** Whether a request with the header `Breakwater-Trace` may be told which layer answered each load. */
  mayTrace?: (caller: Caller | null) => boolean;
  /** How long cached values are served, marked stale, without Postgres. Default 300. */
  staleIfErrorSeconds?: number;
  /** Bounds on values kept in the process. Default 10,000 entries and 32 MB. */
  memory?: { maxEntries?: number; maxBytes?: number };
  /**
   * Keeps whole answers to public queries, and serves them before parsing. Off by default, because a hit
   * skips the host's context and execution plugins, and Breakwater cannot see a `@cache` resolver read
   * the host's own context: turn it on only if such resolvers learn the user from `caller()` alone.
   * `perUser` also keeps an answer that read the caller, for that caller, in as many bytes again.
   */
  finishedResponses?: boolean | { maxBytes?: number; perUser?: boolean };
  /** Lets shared caches keep public answers this long, which adds as much to the freshness bound. Default 0. */
  cdnMaxAgeSeconds?: number;
  onMutation?: (event: MutationEvent) => void;
  onMutationError?: (failure: MutationFailure) => void;
  /** Told of outages, recoveries and failed background work. Default `console`. */
  logger?: Logger;
}

export interface EngineOptions<Context> extends Behaviour<Context> {
  /** A client, best made by `connectRedis`, or a URL. Breakwater closes only a client that it made. */
  redis?: Redis | Cluster | string;
  /** Starts every Redis key. Default `breakwater:`. */
  redisPrefix?: string;
  /** OpenTelemetry's. With it there are spans for each operation, load, write and transaction. */
  tracer?: Tracer;
  /** For tests that move time. */
  clock?: Clock;
}
