import { PAIRS, workloadNamed } from '../harness/workloads.js';
import { isFaultless, verdict } from './columns.js';
import { describePace, markdownTable, percent, whole } from './format.js';
import { pairedRatio } from './judge.js';

export function summary(results, pace) {
  const resultOf = (wanted) => results.find(({ name }) => name === wanted);
  const rows = PAIRS.filter(({ name }) => resultOf(name)).map(({ name, plain, least }) => ({
    ...resultOf(name),
    least,
    share: pairedRatio(resultOf(name), resultOf(plain), 'perSecond'),
  }));
  return [
    markdownTable(rows, {
      Workload: (row) => workloadNamed(row.name).label,
      'A second': (row) => whole(row.perSecond),
      'Of plain': (row) => percent(row.share),
      Target: (row) => percent(row.least),
      Met: (row) => verdict({ share: row.share >= row.least, answers: isFaultless(row) }),
    }),
    describePace(pace),
  ];
}

export const outcomes = (results) => results;
