import { workloadNamed } from '../harness/workloads.js';
import { isFaultless, verdict } from './columns.js';
import { describePace, markdownTable, times, whole } from './format.js';
import { pairedRatio } from './judge.js';

/** Signed-out reads are to win back the 15% that 0.2.0 added. Nothing else may take longer than it did. */
const mostFor = ({ users }) => (users ? 1 : 1 / 1.15);

function judge({ workload: name, contenders: [current, baseline, control] }) {
  const workload = workloadNamed(name);
  const most = mostFor(workload);
  const [ratio, controlRatio] = [current, control].map((each) => pairedRatio(each, baseline, 'cpuMicros'));
  // Two copies of one program differ by chance, so only a wider gap says anything.
  const isClear = Math.abs(ratio - most) > Math.abs(controlRatio - 1);
  const met =
    isClear || !isFaultless(current)
      ? verdict({ CPU: ratio <= most, answers: isFaultless(current) })
      : 'within noise';
  return { label: workload.label, current, ratio, controlRatio, met };
}

export const summary = (release, pace) => [
  markdownTable(release.map(judge), {
    Workload: (row) => row.label,
    Ratio: (row) => times(row.ratio),
    Control: (row) => times(row.controlRatio),
    Met: (row) => row.met,
  }),
  describePace(pace),
];

export const details = (release) => [
  markdownTable(release, {
    'CPU µs a request': ({ workload }) => workloadNamed(workload).label,
    'This version': ({ contenders }) => whole(contenders[0].cpuMicros),
    'Last release': ({ contenders }) => whole(contenders[1].cpuMicros),
  }),
];

export { contendersOf as outcomes } from './judge.js';
