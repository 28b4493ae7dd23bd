import { GraphQLError } from 'graphql';
import type { MutationEvent, MutationFailure } from '../../core/index.js';

export const LATENCY_BOUNDS_MS = [1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000];

/** A histogram in plain numbers. prom-client's own hashes its labels on each call, which a cached read would feel. */
export class Latency {
  count = 0;
  sumMs = 0;
  /** Not cumulative. A request slower than the last bound is only in `count`. */
  readonly buckets: number[] = LATENCY_BOUNDS_MS.map(() => 0);

  record(durationMs: number): void {
    this.count++;
    this.sumMs += durationMs;
    const index = LATENCY_BOUNDS_MS.findIndex((boundMs) => durationMs <= boundMs);
    if (index >= 0) this.buckets[index]!++;
  }
}

const ERROR_CODES = [
  'UNAUTHENTICATED',
  'FORBIDDEN',
  'BAD_USER_INPUT',
  'IDEMPOTENCY_KEY_REUSED',
  'RATE_LIMITED',
  'UNAVAILABLE',
  'INTERNAL_SERVER_ERROR',
  'GRAPHQL_PARSE_FAILED',
  'GRAPHQL_VALIDATION_FAILED',
  'PERSISTED_QUERY_NOT_FOUND',
  'OTHER',
];

export interface MutationCount {
  field: string;
  outcome: string;
  replayed: boolean;
  count: number;
}

/** What this instance has been asked on /graphql since it started. */
export class Traffic {
  /** By what answered: a finished response, execution, or a refusal before either. */
  readonly requests = { finished: new Latency(), executed: new Latency(), refused: new Latency() };
  /** Results that had an error with this code. */
  readonly errors = new Map(ERROR_CODES.map((code) => [code, 0]));
  /** Bounded by the schema's mutations and outcomes. */
  readonly mutations = new Map<string, MutationCount>();
  /** Both codes are counted from the start, because Prometheus sees no increase in a series that begins above zero. */
  readonly mutationFailures = { UNAVAILABLE: 0, INTERNAL_SERVER_ERROR: 0 };

  countMutationFailure({ error }: MutationFailure): void {
    if (!(error instanceof GraphQLError)) this.mutationFailures.INTERNAL_SERVER_ERROR++;
    else if (error.extensions.code === 'UNAVAILABLE') this.mutationFailures.UNAVAILABLE++;
  }

  countError(code: unknown): void {
    const label = typeof code === 'string' && this.errors.has(code) ? code : 'OTHER';
    this.errors.set(label, this.errors.get(label)! + 1);
  }

  countMutation({ field, outcome, replayed }: MutationEvent): void {
    const key = `${field} ${outcome} ${replayed}`;
    const known = this.mutations.get(key);
    if (known) known.count++;
    else this.mutations.set(key, { field, outcome, replayed, count: 1 });
  }
}
