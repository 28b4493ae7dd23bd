import { workloadNamed } from '../harness/workloads.js';
import { describePace, markdownTable, percent, whole } from './format.js';
import { contendersOf, pairedRatio } from './judge.js';

export const summary = ({ rows, workloads }, pace) => [
  markdownTable(workloads, {
    [`With ${whole(rows)} more rows`]: ({ workload }) => workloadNamed(workload).label,
    'Speed kept': ({ contenders: [small, large] }) => percent(pairedRatio(large, small, 'perSecond')),
    'RSS MB': ({ contenders: [, large] }) => whole(large.rssMb),
  }),
  describePace(pace),
];

export const outcomes = ({ workloads }) => contendersOf(workloads);
