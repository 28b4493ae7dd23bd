import type { Counts, Sample } from './report.js';

/** Instances take samples at different moments. Each second uses an instance's latest sample, up to this age. */
const STANDS_FOR_MS = 3000;

/** One sample for each second up to `nowMs` in which any instance ran: counts summed, and states at their worst. */
export function totalsOver(instances: readonly Sample[][], seconds: number, nowMs: number): Sample[] {
  const next = instances.map(() => 0);
  const totals: Sample[] = [];
  for (let atMs = (Math.floor(nowMs / 1000) - seconds + 1) * 1000; atMs <= nowMs; atMs += 1000) {
    const standing = instances.flatMap((samples, index) => {
      while ((samples[next[index]!]?.atMs ?? Infinity) < atMs + 1000) next[index]!++;
      const latest = samples[next[index]! - 1];
      return latest && atMs - latest.atMs < STANDS_FOR_MS ? [latest] : [];
    });
    if (standing.length > 0) totals.push(totalOf(standing, atMs));
  }
  return totals;
}

function totalOf(samples: Sample[], atMs: number): Sample {
  const sum = (valueOf: (sample: Sample) => number): number =>
    samples.reduce((total, each) => total + valueOf(each), 0);
  const rates: Counts = {};
  for (const sample of samples)
    for (const name in sample.rates) rates[name] = (rates[name] ?? 0) + sample.rates[name]!;
  const withRedis = samples.filter(({ redisDown }) => redisDown !== null);
  const lags = samples.flatMap(({ webhookLagSeconds }) => webhookLagSeconds ?? []);
  return {
    atMs,
    rates,
    postgresDown: samples.some(({ postgresDown }) => postgresDown),
    redisDown: withRedis.length > 0 ? withRedis.some(({ redisDown }) => redisDown) : null,
    pollAgeMs: Math.max(...samples.map(({ pollAgeMs }) => pollAgeMs)),
    waiting: sum(({ waiting }) => waiting),
    audit: { checked: sum(({ audit }) => audit.checked), mismatches: sum(({ audit }) => audit.mismatches) },
    webhookLagSeconds: lags.length > 0 ? Math.max(...lags) : null,
  };
}
