import { median, percentile } from '../harness/statistics.js';
import { workloadNamed } from '../harness/workloads.js';
import { isFaultless, verdict } from './columns.js';
import { markdownTable, times, whole } from './format.js';

/** The share by which a workload's CPU time may exceed the last release's. */
const MAY_LOSE = 0.05;

/** Round by round, because neighbours in time had the same machine under them. */
const ratiosTo = (baseline, { rounds }) =>
  rounds.map(({ cpuMicros }, round) => cpuMicros / baseline.rounds[round].cpuMicros);

function judge({ workload, contenders }) {
  const { label } = workloadNamed(workload);
  const [current, baseline, control] = contenders;
  const ratios = ratiosTo(baseline, current);
  const [ratio, controlRatio] = [ratios, ratiosTo(baseline, control)].map(median);
  const noise = Math.abs(controlRatio - 1);
  // When two copies of one program differ by more than the margin, only a wider gap says anything.
  const isClear = noise <= MAY_LOSE || Math.abs(ratio - 1 - MAY_LOSE) > noise;
  const checks = {
    ...(isClear ? { CPU: ratio <= 1 + MAY_LOSE } : { 'too noisy': undefined }),
    answers: isFaultless(current),
  };
  return { label, current, baseline, ratios, ratio, controlRatio, checks };
}

export const summary = (release, { rounds, seconds, connections }) => [
  `The server's CPU time for a request, as medians of ${rounds} interleaved rounds of ${seconds} s at ${connections} connections.\n` +
    `Each ratio is to the last release, and may be ${times(1 + MAY_LOSE)} at most. The control is a second copy of that release.`,
  markdownTable(release.map(judge), {
    Workload: (row) => row.label,
    'Last release, µs': (row) => whole(row.baseline.cpuMicros),
    'This version, µs': (row) => whole(row.current.cpuMicros),
    Ratio: (row) => times(row.ratio),
    'Middle half': ({ ratios }) => [0.25, 0.75].map((share) => times(percentile(ratios, share))).join('–'),
    Control: (row) => times(row.controlRatio),
    Met: (row) => verdict(row.checks),
  }),
];

export { contendersOf as outcomes } from './judge.js';
