import { LRUCache } from 'lru-cache';
import { canonicalUuid, type MutationEvent, type MutationFailure } from '../../adapters/public.js';
import type { Counts } from './report.js';

/** Each instance reports this many every second. */
const MAX_REPORTED = 24;
const MAX_TALLIES = 500;

type Args = Record<string, unknown>;

/** The sales that each mutation claims something of. */
const SALES_OF: Record<string, (args: Args) => unknown[]> = {
  register: ({ activityId }) => [activityId],
  swapRegistration: ({ toActivityId }) => [toActivityId],
  joinWaitlist: ({ id }) => [id],
  placeOrder: ({ skuId }) => [skuId],
  placeOrders: ({ items }) => (items as Args[]).slice(0, MAX_REPORTED).map(({ skuId }) => skuId),
};

/** An instance's, by sale, the most recently claimed on first. */
export interface Tallies {
  outcomes: Record<string, Counts>;
  /** Apart, as nothing says that these ids exist: made-up ones would push the real sales out. */
  errors: Counts;
}

/** How this instance has answered claims on each sale. */
export class Outcomes {
  /** Claims that ended with an error, on any sale. */
  failures = 0;
  readonly #outcomes = new LRUCache<string, Counts>({ max: MAX_TALLIES });
  readonly #errors = new LRUCache<string, number>({ max: MAX_TALLIES });

  count({ field, args, outcome, replayed }: MutationEvent): void {
    if (outcome === 'NOT_FOUND') return;
    const name = replayed ? 'REPLAYED' : field === 'joinWaitlist' && outcome === 'OK' ? 'JOINED' : outcome;
    for (const id of salesOf(field, args)) {
      const tally = this.#outcomes.get(id) ?? {};
      tally[name] = (tally[name] ?? 0) + 1;
      this.#outcomes.set(id, tally);
    }
  }

  countError({ field, args }: MutationFailure): void {
    if (field in SALES_OF) this.failures++;
    for (const id of salesOf(field, args)) this.#errors.set(id, (this.#errors.get(id) ?? 0) + 1);
  }

  get tallies(): Tallies {
    const latest = <T extends object | number>(all: LRUCache<string, T>): Record<string, T> =>
      Object.fromEntries([...all.entries()].slice(0, MAX_REPORTED));
    return { outcomes: latest(this.#outcomes), errors: latest(this.#errors) };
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
