import type { Logger } from './logger.js';

/** Background work that repeats until stopped. A job never overlaps itself, or keeps the process alive. */
export class Jobs {
  readonly #timers = new Set<NodeJS.Timeout>();
  #stopped = false;

  constructor(
    private readonly logger: Logger,
    private readonly mayRun: () => boolean,
  ) {}

  every(name: string, intervalMs: number, job: () => Promise<void>): void {
    if (this.#stopped) return;
    const run = async (): Promise<void> => {
      this.#timers.delete(timer);
      try {
        if (this.mayRun()) await job();
      } catch (err) {
        if (!this.#stopped) this.logger.warn({ err }, `Background job failed: ${name}`);
      }
      this.every(name, intervalMs, job);
    };
    // Spread out, so that instances that started together do not work together.
    const timer = setTimeout(() => void run(), intervalMs * (0.8 + Math.random() * 0.2)).unref();
    this.#timers.add(timer);
  }

  stop(): void {
    this.#stopped = true;
    this.#timers.forEach(clearTimeout);
  }
}
