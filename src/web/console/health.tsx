import type { VNode } from 'preact';
import type { Sample } from '../../sales/console/report.js';
import type { Tone } from '../shared/format.js';
import { span, whole } from './parts.js';
import { Plot, type Series } from './plot.js';
import { columnOf, presentOf, type Timeline } from './timeline.js';

/** An instance whose last poll is older than this cannot confirm that its cached values are fresh. */
const WINDOW_MS = 250;
const WEBHOOKS_LATE_SECONDS = 60;

/** A tile plots `value`, with a red background over the seconds in which `state` was bad. */
interface Tile {
  title: string;
  atLeast?: number;
  value(sample: Sample): number;
  state(sample: Sample): [Tone, string];
  detail(sample: Sample): string;
}

const TILES = {
  postgres: {
    title: 'Postgres',
    value: ({ waiting }) => waiting,
    state: ({ postgresDown }) => (postgresDown ? ['bad', 'Out of reach'] : ['good', 'Up']),
    detail: ({ waiting }) => `${whole(waiting)} waiting for a connection`,
  },
  redis: {
    title: 'Redis',
    value: ({ rates }) => rates.redisErrors ?? 0,
    state({ redisDown, rates }) {
      if (redisDown === null) return ['plain', 'Not in use'];
      if (redisDown) return ['bad', 'Out of reach'];
      return rates.redisErrors ? ['warn', 'Failing'] : ['good', 'Up'];
    },
    detail: ({ rates, redisDown }) =>
      redisDown ? 'Going on without it' : `${whole(rates.redisErrors ?? 0)} failed commands a second`,
  },
  poll: {
    title: 'Change log poll',
    atLeast: WINDOW_MS,
    value: ({ pollAgeMs }) => pollAgeMs,
    state: ({ pollAgeMs }) => (pollAgeMs < WINDOW_MS ? ['good', 'Fresh'] : ['bad', 'Behind']),
    detail: ({ pollAgeMs, rates }) =>
      `${span(pollAgeMs)} old, ${whole(rates.stale ?? 0)} stale answers a second`,
  },
  claims: {
    title: 'Sign-ups and orders',
    value: ({ rates }) => rates.failedClaims ?? 0,
    state: ({ rates }) => (rates.failedClaims ? ['bad', 'Errors'] : ['good', 'No errors']),
    detail: ({ rates }) => `${whole(rates.failedClaims ?? 0)} a second end in an error`,
  },
  audit: {
    title: 'Cache audit',
    value: ({ audit }) => audit.mismatches,
    state: ({ audit }) => (audit.mismatches > 0 ? ['bad', 'Mismatches'] : ['good', 'No mismatch']),
    detail: ({ audit }) =>
      `${whole(audit.mismatches)} wrong of ${whole(audit.checked)} checked since the start`,
  },
  webhooks: {
    title: 'Webhooks',
    atLeast: WEBHOOKS_LATE_SECONDS,
    value: ({ webhookLagSeconds }) => webhookLagSeconds ?? 0,
    state({ webhookLagSeconds: lag }) {
      if (lag === null) return ['plain', 'Not in use'];
      return lag < WEBHOOKS_LATE_SECONDS ? ['good', 'Keeping up'] : ['bad', 'Behind'];
    },
    detail: ({ webhookLagSeconds: lag }) =>
      lag === null ? 'No receiver is set' : `${span(lag * 1000)} of lag`,
  },
} satisfies Record<string, Tile>;

const SERIES: Series[] = [
  { color: 'bad', fill: '40', flag: true },
  { color: 'teal', fill: '26', width: 1.5 },
];

/** What is wrong with one instance, in words. */
export const troublesOf = (sample: Sample): string[] =>
  [TILES.postgres, TILES.redis, TILES.poll].flatMap(({ title, state }: Tile) => {
    const [tone, word] = state(sample);
    return tone === 'bad' ? [`${title}: ${word.toLowerCase()}`] : [];
  });

export function Health({ timeline }: { timeline: Timeline }): VNode {
  const latest = presentOf(timeline);
  return (
    <>
      {Object.entries<Tile>(TILES).map(([id, { title, atLeast, value, state, detail }]) => {
        const [tone, word] = latest ? state(latest) : ['plain', 'Not heard'];
        const columns = [
          columnOf(timeline, (sample) => Number(state(sample)[0] === 'bad')),
          columnOf(timeline, value),
        ];
        return (
          <section key={id} id={id} class="card health">
            <h2>{title}</h2>
            <p class="state dot" role="status" data-tone={tone}>
              {word}
            </p>
            <Plot
              title={title}
              timeline={timeline}
              series={SERIES}
              columns={columns}
              atLeast={atLeast}
              bare
            />
            <p class="muted detail">{latest ? detail(latest) : 'No current figure'}</p>
          </section>
        );
      })}
    </>
  );
}
