import { randomUUID } from 'node:crypto';
import sql, { type Sql } from 'sql-template-tag';

/** How long a lease outlasts the interval of its job. */
const GRACE_MS = 5000;
/** A holder renews, and the others ask, no more often than this. */
const ASK_EVERY_MS = 1000;

/** Runs one statement by itself. In no transaction, a paused instance holds no lock and a pooler needs no session. */
export type RunStatement = (statement: Sql) => Promise<object[]>;

/**
 * Lets one instance at a time run a job. The holder keeps it from run to run, so all the instances together run
 * the job at its interval. A paused holder learns late that it has lost it, so nothing may depend on one.
 */
export class Lease {
  readonly #holder = randomUUID();
  readonly #termMs: number;
  #last = { askedAt: -Infinity, held: false };

  constructor(
    private readonly name: string,
    intervalMs: number,
    private readonly runStatement: RunStatement,
  ) {
    this.#termMs = intervalMs + GRACE_MS;
  }

  /** Runs `job` if this instance has the lease, and aborts `run` if it loses it meanwhile. */
  async during(run: AbortController, job: () => Promise<void>): Promise<void> {
    if (performance.now() - this.#last.askedAt >= ASK_EVERY_MS) await this.#ask();
    if (!this.#last.held) return;
    let asking: Promise<void> | undefined;
    const renewing = setInterval(() => {
      const { askedAt, held } = this.#last;
      // The job is aborted one interval early, so that it has been told before another instance can begin.
      if (!held || performance.now() > askedAt + this.#termMs - ASK_EVERY_MS) return run.abort();
      // If a renewal fails, the next one makes up for it, or else the lease runs out.
      asking ??= this.#ask()
        .catch(() => undefined)
        .finally(() => (asking = undefined));
    }, ASK_EVERY_MS).unref();
    try {
      await job();
    } finally {
      clearInterval(renewing);
    }
  }

  async #ask(): Promise<void> {
    const askedAt = performance.now();
    // The first condition only saves work: a conflict locks the row, and so writes, even when it changes nothing.
    const rows = await this
      .runStatement(sql`insert /* background */ into job_lease as lease (name, holder, expires_at)
      select ${this.name}, ${this.#holder}::uuid, clock_timestamp() + ${this.#termMs}::float8 * interval '1 ms'
      where not exists(
        select from job_lease where name = ${this.name} and holder <> ${this.#holder} and expires_at > clock_timestamp()
      )
      on conflict (name) do update set holder = excluded.holder, expires_at = excluded.expires_at
        where lease.holder = excluded.holder or lease.expires_at <= clock_timestamp()
      returning 1`);
    this.#last = { askedAt, held: rows.length > 0 };
  }
}
