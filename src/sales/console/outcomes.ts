import { LRUCache } from 'lru-cache';
import {
  canonicalUuid,
  type MutationEvent,
  type MutationFailure,
  postgresNow,
} from '../../adapters/public.js';
import type { Counts } from './report.js';

/** A heartbeat carries the tallies of this many sales: those with the latest claims. */
const MAX_REPORTED = 24;
const MAX_TALLIES = 500;

type Args = Record<string, unknown>;

/** For each mutation that claims places or units, the ids of the sales that its arguments name. */
const SALES_OF: Record<string, (args: Args) => unknown[]> = {
  register: ({ activityId }) => [activityId],
  swapRegistration: ({ toActivityId }) => [toActivityId],
  joinWaitlist: ({ id }) => [id],
  placeOrder: ({ skuId }) => [skuId],
  placeOrders: ({ items }) => (items as Args[]).slice(0, MAX_REPORTED).map(({ skuId }) => skuId),
};

/** How one instance has answered claims, by the sale's id. */
export interface Tallies {
  outcomes: Record<string, Counts>;
  /** When each sale in `outcomes` last had a claim. */
  claimedAtMs: Record<string, number>;
  /** Kept separately because a failed claim may name a made-up id, and those must not push real sales out. */
  errors: Counts;
}

/** How this instance has answered claims on each sale. */
export class Outcomes {
  /** Claims that ended with an error, on any sale. */
  failures = 0;
  readonly #outcomes = new LRUCache<string, { counts: Counts; atMs: number }>({ max: MAX_TALLIES });
  readonly #errors = new LRUCache<string, number>({ max: MAX_TALLIES });

  count({ field, args, outcome, replayed }: MutationEvent): void {
    if (outcome === 'NOT_FOUND') return;
    const name = replayed ? 'REPLAYED' : field === 'joinWaitlist' && outcome === 'OK' ? 'JOINED' : outcome;
    for (const id of salesOf(field, args)) {
      const tally = this.#outcomes.get(id) ?? { counts: {}, atMs: 0 };
      tally.counts[name] = (tally.counts[name] ?? 0) + 1;
      tally.atMs = postgresNow();
      this.#outcomes.set(id, tally);
    }
  }

  countError({ field, args }: MutationFailure): void {
    if (field in SALES_OF) this.failures++;
    for (const id of salesOf(field, args)) this.#errors.set(id, (this.#errors.get(id) ?? 0) + 1);
  }

  get tallies(): Tallies {
    const latest = [...this.#outcomes.entries()].slice(0, MAX_REPORTED);
    return {
      outcomes: Object.fromEntries(latest.map(([id, { counts }]) => [id, counts])),
      claimedAtMs: Object.fromEntries(latest.map(([id, { atMs }]) => [id, atMs])),
      errors: Object.fromEntries([...this.#errors.entries()].slice(0, MAX_REPORTED)),
    };
  }
}

const salesOf = (field: string, args: Args): string[] =>
  SALES_OF[field]?.(args).flatMap((id) => canonicalUuid(String(id)) ?? []) ?? [];

/** One sale's outcomes over several instances. Its errors count as the outcome `ERROR`. */
export function outcomesOf(id: string, all: readonly Tallies[]): Counts {
  const total: Counts = {};
  for (const { outcomes, errors } of all) {
    for (const [name, count] of Object.entries({ ...outcomes[id], ERROR: errors[id] ?? 0 }))
      if (count > 0) total[name] = (total[name] ?? 0) + count;
  }
  return total;
}
