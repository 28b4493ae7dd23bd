import { postgresNow, type Stats } from '../../adapters/public.js';
import type { Instance } from '../../server/public.js';
import type { Outcomes } from './outcomes.js';
import type { Counts, Sample } from './report.js';

export const HISTORY_SECONDS = 900;

function totalsOf(stats: Stats, { requests, errors }: Instance['traffic'], { failures }: Outcomes): Counts {
  const totals: Counts = {
    requests: requests.finished.count + requests.executed.count + requests.refused.count,
    statements: stats.statements.read + stats.statements.write,
    polls: stats.statements.poll,
    turnedAway: (errors.get('UNAVAILABLE') ?? 0) + (errors.get('RATE_LIMITED') ?? 0),
    failedClaims: failures,
    stale: stats.staleAnswers,
    redisErrors: stats.redisErrors,
    finished: requests.finished.count,
  };
  for (const { answers } of Object.values(stats.loaders)) {
    for (const [layer, count] of Object.entries(answers)) totals[layer] = (totals[layer] ?? 0) + count;
  }
  return totals;
}

/**
 * This instance's last 15 minutes, one sample a second. Samples are recorded whether or not anyone is watching,
 * because people open the console after an alarm and need to see what led up to it.
 */
export class History {
  readonly #samples: Sample[] = [];
  #last: { atMs: number; totals: Counts };

  constructor(
    private readonly instance: Pick<Instance, 'breakwater' | 'traffic' | 'featureMetrics'>,
    private readonly outcomes: Outcomes,
  ) {
    this.#last = { atMs: performance.now(), totals: {} };
  }

  record(): void {
    const { breakwater, traffic, featureMetrics } = this.instance;
    const stats = breakwater.stats();
    const lags = [featureMetrics.webhook_lag_seconds?.read() ?? []]
      .flat()
      .map((lag) => (typeof lag === 'number' ? lag : lag.value));
    const last = this.#last;
    const { atMs, totals } = (this.#last = {
      atMs: performance.now(),
      totals: totalsOf(stats, traffic, this.outcomes),
    });
    // A busy process runs its timer late, so rates use the measured interval.
    const rateOf = (name: string): number =>
      Math.round((10_000 * (totals[name]! - (last.totals[name] ?? 0))) / (atMs - last.atMs)) / 10;
    const rates = Object.keys(totals).map((name) => [name, rateOf(name)] as const);

    this.#samples.push({
      atMs: postgresNow(),
      rates: Object.fromEntries(rates.filter(([, rate]) => rate > 0)),
      postgresDown: stats.postgresBreaker === 'open',
      redisDown: stats.redisBreaker === 'none' ? null : stats.redisBreaker === 'open',
      pollAgeMs: Math.round(stats.pollAgeMs),
      waiting: stats.gate.read.waiting + stats.gate.write.waiting,
      audit: stats.audit,
      webhookLagSeconds: lags.length > 0 ? Math.max(...lags) : null,
    });
    if (this.#samples.length > HISTORY_SECONDS) this.#samples.shift();
  }

  after(atMs: number): Sample[] {
    return this.#samples.slice(this.#samples.findLastIndex((sample) => sample.atMs <= atMs) + 1);
  }

  latest(count: number): Sample[] {
    return this.#samples.slice(-count);
  }
}
