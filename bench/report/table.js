import { COSTS, FAULTS, verdict } from './columns.js';
import { markdownTable, percent, rough, times, whole } from './format.js';
import { judge } from './judge.js';

function workloadSection({ label, rows }) {
  const speeds = (row) => row.rounds.map(({ perSecond }) => perSecond);
  const driven = rows.some(({ signUps }) => signUps > 0);
  return [
    `### ${label}`,
    markdownTable(rows, {
      Server: (row) => row.label,
      'Right a second': (row) => whole(row.perSecond),
      Range: (row) => `${whole(Math.min(...speeds(row)))}–${whole(Math.max(...speeds(row)))}`,
      'To fastest peer': (row) => times(row.ratio),
      ...(rows[0].floorShare !== undefined && { 'Of floor': (row) => percent(row.floorShare) }),
      'CPU µs': (row) => whole(row.cpuMicros),
      ...COSTS,
      ...FAULTS,
      ...(driven && { 'Sign-ups not seen': (row) => `${whole(row.missed)}/${whole(row.signUps)}` }),
      "wrk's CPU": (row) => percent(row.wrkCpuShare),
    }),
  ];
}

export const details = (table) => table.map(judge).flatMap(workloadSection);

const targetOf = ({ ratio, floorShare, statements }) =>
  [ratio && `${ratio}×`, floorShare && `${percent(floorShare)} of floor`, statements && `under ${statements}`]
    .filter(Boolean)
    .join(', ');

export function summary(table, { rounds, seconds, connections }) {
  const judged = table.map(judge).filter(({ ours }) => ours);
  if (judged.length === 0) return [];
  return [
    `Right answers a second, as medians of ${rounds} rounds of ${seconds} s at ${connections} connections.`,
    markdownTable(judged, {
      Workload: ({ label }) => label,
      Breakwater: ({ ours }) => whole(ours.perSecond),
      'Fastest peer': ({ peer }) => (peer ? `${whole(peer.perSecond)} (${peer.label})` : ''),
      Ratio: ({ ours }) => times(ours.ratio),
      'Of floor': ({ ours }) => percent(ours.floorShare),
      'Statements a request': ({ ours }) => rough(ours.statementsPerRequest),
      Target: ({ target }) => targetOf(target),
      Met: ({ checks }) => verdict(checks),
    }),
  ];
}

export { contendersOf as outcomes } from './judge.js';
