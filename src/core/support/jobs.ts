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
  readonly #timers = new Set<NodeJS.Timeout>();
  readonly #runs = new Set<AbortController>();
  readonly #stats = new Map<string, JobStats>();
  #stopped = false;

  constructor(
    private readonly logger: Logger,
    private readonly mayRun: () => boolean,
    private readonly runStatement: RunStatement,
  ) {}

  every(name: string, intervalMs: number, job: JobFunction, options: JobOptions = {}): void {
    this.#stats.set(name, { failures: 0, failuresInARow: 0 });
    const lease = options.lease ? new Lease(name, intervalMs, this.runStatement) : undefined;
    this.#repeat(name, intervalMs, (run) =>
      lease ? lease.during(run, () => job(run.signal)) : job(run.signal),
    );
  }

  stats(): Record<string, JobStats> {
    return Object.fromEntries([...this.#stats].map(([name, stats]) => [name, { ...stats }]));
  }

  stop(): void {
    this.#stopped = true;
    this.#timers.forEach(clearTimeout);
    this.#runs.forEach((run) => run.abort());
  }

  #repeat(name: string, intervalMs: number, job: (run: AbortController) => Promise<void>): void {
    if (this.#stopped) return;
    const once = async (): Promise<void> => {
      const run = new AbortController();
      this.#timers.delete(timer);
      this.#runs.add(run);
      try {
        if (this.mayRun()) {
          await job(run);
          this.#succeeded(name);
        }
      } catch (err) {
        if (!this.#stopped) this.#failed(name, err);
      }
      this.#runs.delete(run);
      this.#repeat(name, intervalMs, job);
    };
    // Spread out, so that instances that started together do not work together.
    const timer = setTimeout(() => void once(), intervalMs * (0.8 + Math.random() * 0.2)).unref();
    this.#timers.add(timer);
  }

  #succeeded(name: string): void {
    const stats = this.#stats.get(name)!;
    if (stats.failuresInARow >= KEEPS_FAILING) this.logger.info({}, `Background job works again: ${name}`);
    stats.failuresInARow = 0;
  }

  #failed(name: string, err: unknown): void {
    const stats = this.#stats.get(name)!;
    stats.failures++;
    const details = { err, failuresInARow: ++stats.failuresInARow };
    // The error is logged once. Later failures are warnings, of which the logger lets only one through in ten
    // seconds.
    if (stats.failuresInARow === KEEPS_FAILING)
      this.logger.error(details, `Background job keeps failing: ${name}`);
    else this.logger.warn(details, `Background job failed: ${name}`);
  }
}
