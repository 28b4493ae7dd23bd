import { setTimeout as sleep } from 'node:timers/promises';
import { Lease, type RunStatement } from './lease.js';
import type { Logger } from './logger.js';

export interface JobOptions {
  /** Runs it on one instance at a time, as a rule: a paused instance may still overlap with its successor. */
  lease?: boolean;
}

/** `signal` is aborted when the instance stops, or has lost the job's lease. */
export type JobFunction = (signal: AbortSignal) => Promise<void>;

export interface JobStats {
  /** Runs that have failed. */
  failures: number;
  /** The failures since the job's last good run. */
  failuresInARow: number;
}

/** One or two failures are a lost connection or a deadlock. The alert BreakwaterJobFailing has the same number. */
const KEEPS_FAILING = 3;

/** Background work that repeats until stopped. A job never overlaps itself, or keeps the process alive. */
export class Jobs {
  readonly #stats = new Map<string, JobStats>();
  /** One for each job, which ends its wait or its run. */
  readonly #runs = new Set<AbortController>();
  #stopped = false;

  constructor(
    private readonly logger: Logger,
    private readonly mayRun: () => boolean,
    private readonly runStatement: RunStatement,
  ) {}

  every(name: string, intervalMs: number, job: JobFunction, options: JobOptions = {}): void {
    void this.#repeat(name, intervalMs, job, options);
  }

  stats(): Record<string, JobStats> {
    return structuredClone(Object.fromEntries(this.#stats));
  }

  stop(): void {
    this.#stopped = true;
    this.#runs.forEach((run) => run.abort());
  }

  async #repeat(name: string, intervalMs: number, job: JobFunction, options: JobOptions): Promise<void> {
    const lease = options.lease && new Lease(name, intervalMs, this.runStatement);
    const stats = { failures: 0, failuresInARow: 0 };
    this.#stats.set(name, stats);
    while (!this.#stopped) {
      const run = new AbortController();
      this.#runs.add(run);
      try {
        // The waits are spread out, so that instances that started together do not work together.
        await sleep(intervalMs * (0.8 + Math.random() * 0.2), null, { signal: run.signal, ref: false });
        if (!this.mayRun()) continue;
        await (lease ? lease.during(run, () => job(run.signal)) : job(run.signal));
        if (stats.failuresInARow >= KEEPS_FAILING)
          this.logger.info({}, `Background job works again: ${name}`);
        stats.failuresInARow = 0;
      } catch (err) {
        if (this.#stopped) return;
        stats.failures++;
        const details = { err, failuresInARow: ++stats.failuresInARow };
        // The error is logged once. Later failures are warnings, of which the logger lets few through.
        if (stats.failuresInARow === KEEPS_FAILING)
          this.logger.error(details, `Background job keeps failing: ${name}`);
        else this.logger.warn(details, `Background job failed: ${name}`);
      } finally {
        this.#runs.delete(run);
      }
    }
  }
}
