import type { FinishedResponse } from '../cache/finished-responses.js';
import type { ClaimHandler } from '../idempotency/claim-handler.js';
import type { Query } from '../postgres/database.js';
import type { Stats } from '../stats.js';
import type { JobFunction, JobOptions } from '../support/jobs.js';
import type { EntityManager } from '../postgres/orm.js';

/** A host's handle on the engine. A `partition` that is left out is null. */
export interface BreakwaterHandle {
  /**
   * Checks the loaders against the change log, and polls once. Await it before listening to have a mistake
   * stop the start; otherwise the first request starts it.
   */
  start(): Promise<void>;
  /** Stops polling and background work. Disposing of Yoga calls it. */
  stop(): Promise<void>;
  stats(): Stats;
  /** The response kept under a `responseKey`, if it is confirmed current. It never waits. */
  finished(responseKey: string, partition?: string | null): FinishedResponse | undefined;
  /** If another request is making that response anew, and recently enough for this one: what it makes. */
  finishing(
    responseKey: string,
    partition?: string | null,
  ): Promise<FinishedResponse | undefined> | undefined;
  /** Runs `work` through the read gate. Nothing is cached. */
  read<T>(work: (em: EntityManager, query: Query) => Promise<T>, partition?: string | null): Promise<T>;
  /** Runs `work` in a transaction, through the write gate. It is run at most once. */
  write<T>(work: (em: EntityManager, query: Query) => Promise<T>, partition?: string | null): Promise<T>;
  /**
   * For background work: settles a claim that has no idempotency key, in its counter's queue. It is judged
   * again if the commit's fate is unknown, and rejects early when someone is sitting on the lock.
   */
  settle<Claim, State, Result>(
    handler: ClaimHandler<Claim, State, Result>,
    claim: Claim,
    partition?: string | null,
  ): Promise<Result>;
  /** Runs `job` at about this interval until `stop()`, but not while Postgres is down. Failures are logged. */
  every(name: string, intervalMs: number, job: JobFunction, options?: JobOptions): void;
  /** Text shared between instances through Redis. Without Redis, nothing is kept; neither call rejects. */
  shared: {
    get(key: string): Promise<string | undefined>;
    set(key: string, value: string, ttlMs: number): Promise<void>;
  };
}
