import { serverNamed } from '../harness/servers.js';
import { AUDIENCES } from '../scenarios/viewers.js';
import { COSTS, FAULTS, isFaultless, verdict } from './columns.js';
import { markdownTable, tenths, times, whole } from './format.js';

const MOST_TIMES_FLOOR = 2;
const SIGN_UP_P99_MS = 250;

function rowsOf({ audience, contenders: [ours, floor] }, streams) {
  const { label } = AUDIENCES.find(({ name }) => name === audience);
  const [cpuRatio, toldRatio] = ['cpuMicros', 'toldMs'].map((figure) => ours[figure] / floor[figure]);
  // With fewer streams than the floor, the other figures would flatter it.
  const met = verdict(
    ours.held < streams
      ? { streams: false }
      : {
          CPU: cpuRatio <= MOST_TIMES_FLOOR,
          time: toldRatio <= MOST_TIMES_FLOOR,
          'sign-ups': ours.busy.p99Ms < SIGN_UP_P99_MS,
          answers: isFaultless(ours),
        },
  );
  return [{ ...ours, label, cpuRatio, toldRatio, met }, floor];
}

const withRatio = (figure, ratio) => (ratio ? `${figure} (${times(ratio)})` : figure);

export const details = (viewers, { streams }) => [
  markdownTable(
    viewers.flatMap((run) => rowsOf(run, streams)),
    {
      Viewers: (row) => row.label ?? '',
      Server: (row) => serverNamed(row.server).label,
      Held: (row) => whole(row.held),
      'µs an event': (row) => withRatio(tenths(row.cpuMicros), row.cpuRatio),
      'All told, ms': (row) => withRatio(whole(row.toldMs), row.toldRatio),
      'Sign-up p99 ms': (row) => whole(row.busy?.p99Ms),
      'Events a second': (row) => whole(row.busy?.eventsPerSecond),
      'Lag ms': (row) => whole(row.busy?.lagMs),
      'RSS MB': COSTS['RSS MB'],
      ...FAULTS,
      Met: (row) => row.met ?? '',
    },
  ),
];

export const summary = (viewers, { streams, rounds }) => [
  markdownTable(
    viewers.map((run) => rowsOf(run, streams)[0]),
    {
      [`${whole(streams)} viewers`]: (row) => row.label,
      'All told, ms': (row) => withRatio(whole(row.toldMs), row.toldRatio),
      'CPU µs each': (row) => withRatio(whole(row.cpuMicros), row.cpuRatio),
      'Sign-up p99 ms': (row) => whole(row.busy.p99Ms),
      'RSS MB': COSTS['RSS MB'],
      Met: (row) => row.met,
    },
  ),
  `Medians of ${rounds} sign-ups.`,
];

export const outcomes = (viewers) =>
  viewers.flatMap(({ audience, contenders }) =>
    contenders.map((result) => ({ ...result, name: `${audience}, ${result.server}` })),
  );
