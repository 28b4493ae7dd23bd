import { type Sql, sql } from '../../adapters/public.js';
import type { Instance, Job } from '../../server/public.js';
import { autocommit } from '../shared/autocommit.js';

/** A run looks for this many sales, besides those that are failing. */
const SALES_PER_RUN = 2000;
const MAX_FAILING = 10_000;
/** A sale that always has a little more to do waits for the next run after this many steps. */
const STEPS_PER_RUN = 50;
const FIRST_BACK_OFF_MS = 250;
const MAX_BACK_OFF_MS = 10_000;
/** From this many failures in a row, a sale fails every run of its job, which is what raises the alert. */
const KEEPS_FAILING = 3;
const MAX_NAMED = 10;

export type Store = Pick<Instance['breakwater'], 'read' | 'write' | 'settle'>;

export interface SaleWork<Sale> {
  everyMs: number;
  /** How many sales may have a step under way. Default: all that were found. */
  atOnce?: number;
  /** What follows `select` in a statement for the sales that have work due, the most urgent first. */
  sales: Sql;
  /** Does a bounded part of a sale's work, and tells whether it made progress. */
  step(store: Store, sale: Sale): Promise<boolean>;
}

/** A job whose sales each go at their own pace: a run starts steps and does not wait for them. */
export function saleJob<Sale extends { id: string }>(work: SaleWork<Sale>): Job {
  const steppers = new WeakMap<Store, Stepper<Sale>>();
  return {
    everyMs: work.everyMs,
    run({ breakwater }) {
      if (!steppers.has(breakwater)) steppers.set(breakwater, new Stepper(work, breakwater));
      return steppers.get(breakwater)!.run();
    },
  };
}

interface Failure {
  error: unknown;
  count: number;
  retryAtMs: number;
  isReported: boolean;
}

/** One instance's share of a job. */
class Stepper<Sale extends { id: string }> {
  #due = new Map<string, { sale: Sale; stepsLeft: number }>();
  readonly #running = new Set<string>();
  readonly #failing = new Map<string, Failure>();
  #isStartDue = false;

  constructor(
    private readonly work: SaleWork<Sale>,
    private readonly store: Store,
  ) {}

  async run(): Promise<void> {
    const limit = SALES_PER_RUN + Math.min(this.#failing.size, MAX_FAILING);
    const found = await autocommit<Sale>(
      this.store,
      sql`select /* background */ ${this.work.sales} limit ${limit}`,
    );
    this.#due = new Map(found.map((sale) => [sale.id, { sale, stepsLeft: STEPS_PER_RUN }]));
    // A failing sale that was not found again is gone, or another instance has done its work.
    for (const id of this.#failing.keys()) if (!this.#due.has(id)) this.#failing.delete(id);
    this.#startSteps();
    this.#throwFailures();
  }

  #startSteps(): void {
    const { atOnce = SALES_PER_RUN } = this.work;
    const nowMs = performance.now();
    // A failing step may be a slow one, so retries make up at most half of the steps under way.
    let retries = [...this.#running].filter((id) => this.#failing.has(id)).length;
    for (const [id, due] of this.#due) {
      if (this.#running.size >= atOnce) return;
      if (this.#running.has(id) || due.stepsLeft === 0) continue;
      const failure = this.#failing.get(id);
      if (failure && (failure.retryAtMs > nowMs || retries++ >= atOnce / 2)) continue;
      due.stepsLeft--;
      void this.#step(due.sale);
    }
  }

  async #step(sale: Sale): Promise<void> {
    this.#running.add(sale.id);
    try {
      if (await this.work.step(this.store, sale)) this.#failing.delete(sale.id);
      else this.#due.delete(sale.id);
      // Only a step that succeeds starts the next. Stopping the instance fails the steps, and so ends the work.
      this.#startSoon();
    } catch (error) {
      const count = (this.#failing.get(sale.id)?.count ?? 0) + 1;
      // The wait is random, so that sales whose claims failed in one group do not meet in the next.
      const waitMs = Math.min(FIRST_BACK_OFF_MS * 2 ** (count - 1), MAX_BACK_OFF_MS) * Math.random();
      this.#failing.set(sale.id, { error, count, retryAtMs: performance.now() + waitMs, isReported: false });
    } finally {
      this.#running.delete(sale.id);
    }
  }

  /** One transaction ends many steps, and their successors start together. */
  #startSoon(): void {
    if (this.#isStartDue) return;
    this.#isStartDue = true;
    setImmediate(() => {
      this.#isStartDue = false;
      this.#startSteps();
    });
  }

  #throwFailures(): void {
    const failures = [...this.#failing].filter(([, each]) => !each.isReported || each.count >= KEEPS_FAILING);
    if (failures.length === 0) return;
    for (const [, failure] of failures) failure.isReported = true;
    const named = failures
      .slice(0, MAX_NAMED)
      .map(([id, { error, count }]) => `Sale ${id}, failure ${count} in a row: ${causeOf(error)}`);
    if (failures.length > MAX_NAMED) named.push(`${failures.length - MAX_NAMED} more sales are failing.`);
    throw new Error(named.join('\n'));
  }
}

/** The error that clients get in an outage hides what Postgres said, which is its innermost cause. */
function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause === undefined ? error.message : causeOf(error.cause);
}
