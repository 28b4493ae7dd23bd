import { collectDefaultMetrics, type Metric, Registry } from 'prom-client';
import { type BreakwaterHandle, SetupError, type Stats } from '../../core/index.js';
import type { Admission } from '../admission/admission.js';
import type { Subscriptions } from '../subscriptions/subscriptions.js';
import { type Latency, LATENCY_BOUNDS_MS, type Traffic } from './traffic.js';

export interface MetricSources {
  breakwater: BreakwaterHandle;
  traffic: Traffic;
  admission: Admission;
  subscriptions: Subscriptions;
  unread: { bytes: number };
  featureMetrics: Record<string, FeatureMetric>;
}

interface Sample {
  labels: Record<string, string | number>;
  value: number;
  metricName?: string;
}

/** A counter if its name ends in `_total`, and otherwise a gauge. It is read at each scrape. */
export interface FeatureMetric {
  help: string;
  read(): number | { labels: Record<string, string | number>; value: number }[];
}

type State = MetricSources & { stats: Stats };
type Read = (state: State) => number | Sample[];

const by = <T>(label: string, things: Record<string, T>, read: (thing: T) => number = Number): Sample[] =>
  Object.entries(things).map(([name, thing]) => ({ labels: { [label]: name }, value: read(thing) }));

const ofLoaders =
  (key: Exclude<keyof Stats['loaders'][string], 'answers'>): Read =>
  ({ stats }) =>
    by('loader', stats.loaders, (loader) => loader[key]);

const ofLanes =
  (key: keyof Stats['gate']['read']): Read =>
  ({ stats }) =>
    by('lane', stats.gate, (lane) => lane[key]);

const ofFilters =
  (read: (filter: Stats['filters'][number]) => number | boolean): Read =>
  ({ stats }) =>
    stats.filters.map((filter) => ({ labels: { filter: filter.name }, value: Number(read(filter)) }));

function histogram(answer: string, { buckets, count, sumMs }: Latency): Sample[] {
  const sample = (suffix: string, value: number, labels?: Sample['labels']): Sample => ({
    metricName: `breakwater_request_duration_seconds_${suffix}`,
    labels: { answer, ...labels },
    value,
  });
  let below = 0;
  return [
    ...LATENCY_BOUNDS_MS.map((boundMs, index) =>
      sample('bucket', (below += buckets[index]!), { le: boundMs / 1000 }),
    ),
    sample('bucket', count, { le: '+Inf' }),
    sample('sum', sumMs / 1000),
    sample('count', count),
  ];
}

/** Each is named `breakwater_` and its key. One that ends in `_total` is a counter. */
const METRICS: Record<string, [help: string, read: Read, type?: 'histogram']> = {
  requests_total: [
    'Requests to /graphql, by what answered.',
    ({ traffic }) => by('answer', traffic.requests, ({ count }) => count),
  ],
  request_duration_seconds: [
    'Time from the headers to the answer.',
    ({ traffic }) => Object.entries(traffic.requests).flatMap((entry) => histogram(...entry)),
    'histogram',
  ],
  errors_total: [
    'Results with an error, by code.',
    ({ traffic }) => by('code', Object.fromEntries(traffic.errors)),
  ],
  mutations_total: [
    'Mutations that ended with an outcome.',
    ({ traffic }) =>
      [...traffic.mutations.values()].map(({ field, outcome, replayed, count }) => ({
        labels: { field, outcome, replayed: String(replayed) },
        value: count,
      })),
  ],
  mutation_failures_total: [
    "Mutations that failed through no fault of the caller's.",
    ({ traffic }) => by('code', traffic.mutationFailures),
  ],
  operations_running: ['Operations being executed.', ({ admission }) => admission.running],
  requests_waiting: ['Requests waiting for their turn to execute.', ({ admission }) => admission.waiting],
  requests_shed_total: ['Requests refused because of overload.', ({ admission }) => admission.shed],
  subscriptions_open: ['Open subscriptions.', ({ subscriptions }) => subscriptions.size],
  large_operations: [
    'Operations with large answers, which run in steps.',
    ({ admission }) => admission.heavy.size,
  ],
  large_operations_bytes: ['Memory that those hold.', ({ admission }) => admission.heavy.bytes],
  subscriptions_held_bytes: [
    'Memory that large subscriptions hold.',
    ({ subscriptions }) => subscriptions.holdings.bytes,
  ],
  unread_bytes: ['Answers and events that clients have not read.', ({ unread }) => unread.bytes],
  watchers: ['Subscriptions that are waiting for a change.', ({ stats }) => stats.watchers],

  loads_total: [
    'Loads, by the layer that answered.',
    ({ stats }) =>
      Object.entries(stats.loaders).flatMap(([loader, { answers }]) =>
        Object.entries(answers).map(([layer, value]) => ({ labels: { loader, layer }, value })),
      ),
  ],
  negative_hits_total: ['"Not found" answered from a cache.', ofLoaders('negativeHits')],
  mutex_waits_total: ["Waits for another instance's load.", ofLoaders('mutexWaits')],
  refreshes_total: ['Background refreshes of expired values.', ofLoaders('refreshes')],
  refresh_failures_total: ['Background refreshes that failed.', ofLoaders('failedRefreshes')],
  audit_checks_total: [
    'Cached values that were loaded again and compared.',
    ({ stats }) => stats.audit.checked,
  ],
  audit_mismatches_total: ['Cached values that differed from Postgres.', ofLoaders('mismatches')],
  stale_answers_total: ['Answers marked stale.', ({ stats }) => stats.staleAnswers],
  cache_entries: [
    'Entries kept in the process.',
    ({ stats }) => by('cache', { values: stats.memory.entries, responses: stats.responses.entries }),
  ],
  cache_bytes: [
    'Size of the entries kept in the process.',
    ({ stats }) => by('cache', { values: stats.memory.bytes, responses: stats.responses.bytes }),
  ],

  bloom_ready: ['1 while the filter is in use, 0 while it is bypassed.', ofFilters(({ ready }) => ready)],
  bloom_ids: ['Ids in the filter.', ofFilters(({ ids }) => ids)],
  bloom_bytes: ['Size of the filter.', ofFilters(({ bytes }) => bytes)],
  bloom_refusals_total: ['Ids that the filter turned away.', ofFilters(({ refusals }) => refusals)],
  bloom_false_positives_total: [
    'Absent ids that the filter let through.',
    ofFilters(({ falsePositives }) => falsePositives),
  ],
  bloom_estimated_false_positive_ratio: [
    'Expected from how full the filter is.',
    ofFilters((filter) => filter.estimatedFalsePositiveRate),
  ],
  bloom_observed_false_positive_ratio: [
    'Share of absent ids let through since the start.',
    ofFilters(({ falsePositives, refusals }) => falsePositives / (falsePositives + refusals || 1)),
  ],

  postgres_statements_total: ['Statements sent to Postgres.', ({ stats }) => by('kind', stats.statements)],
  gate_running: ['Work that holds a Postgres connection.', ofLanes('running')],
  gate_waiting: ['Work queued for a Postgres connection.', ofLanes('waiting')],
  gate_refusals_total: ['Work that the gate refused.', ofLanes('refused')],
  queued_writes: [
    "Writes in a counter's queue, or in its transaction.",
    ({ stats }) => stats.groups.unanswered,
  ],
  groups_total: ['Groups of claims settled together.', ({ stats }) => stats.groups.settled],
  group_claims_total: ['Claims settled in groups.', ({ stats }) => stats.groups.claims],
  breaker_open: [
    '1 while calls to the service are not attempted.',
    ({ stats }) =>
      by(
        'service',
        {
          postgres: stats.postgresBreaker,
          ...(stats.redisBreaker !== 'none' && { redis: stats.redisBreaker }),
        },
        (state) => Number(state === 'open'),
      ),
  ],
  redis_errors_total: ['Redis commands that failed or timed out.', ({ stats }) => stats.redisErrors],
  poll_age_seconds: [
    'Time since the last good poll of the change log began.',
    ({ stats }) => stats.pollAgeMs / 1000,
  ],
  log_changes_total: ['Rows read from the change log.', ({ stats }) => stats.log.changes],
  log_gaps_total: [
    'Times that changes may have been missed, so the caches were voided.',
    ({ stats }) => stats.log.gaps,
  ],
  untracked_tables: [
    'Tables whose trigger is missing or off, so that nothing that reads them is cached.',
    ({ stats }) => stats.untrackedTables.length,
  ],
  clock_offset_seconds: ["This machine's clock, less Postgres's.", ({ stats }) => stats.clockOffsetSeconds],

  // Prometheus keeps the label `job` for itself.
  job_failures_total: [
    'Runs of background work that failed.',
    ({ stats }) => by('name', stats.jobs, (job) => job.failures),
  ],
  job_failures_in_a_row: [
    'Runs of background work that have failed since its last good one.',
    ({ stats }) => by('name', stats.jobs, (job) => job.failuresInARow),
  ],
};

function withFeatures(metrics: Record<string, FeatureMetric>): typeof METRICS {
  const all = { ...METRICS };
  for (const [name, metric] of Object.entries(metrics)) {
    if (!/^\w+$/.test(name) || Object.hasOwn(all, name))
      throw new SetupError(
        `The metric "${name}" needs a name of letters, digits and _ that the server lacks.`,
      );
    all[name] = [metric.help, () => metric.read()];
  }
  return all;
}

/** Gives Prometheus text. Everything is read at the scrape, so a request pays only for plain counters. */
export function createMetrics(sources: MetricSources): () => Promise<string> {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });

  let state: State;
  for (const [key, [help, read, type = key.endsWith('_total') ? 'counter' : 'gauge']] of Object.entries(
    withFeatures(sources.featureMetrics),
  )) {
    const name = `breakwater_${key}`;
    const get = (): object => {
      const value = read(state);
      return { name, help, type, values: typeof value === 'number' ? [{ labels: {}, value }] : value };
    };
    // A registry needs only `get`. prom-client's own classes cannot be set to totals that were counted elsewhere.
    registry.registerMetric({ name, get } as unknown as Metric);
  }
  return () => {
    state = { ...sources, stats: sources.breakwater.stats() };
    return registry.metrics();
  };
}
