import { CROWD } from '../harness/workloads.js';
import { COSTS, FAULTS, verdict } from './columns.js';
import { describePace, markdownTable, percent, rough, tenths, times, whole } from './format.js';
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

const targetOf = ({ ratio, floorShare }) =>
  [ratio && `${ratio}×`, floorShare && percent(floorShare)].filter(Boolean).join(', ');

export function summary(table, pace) {
  const judged = table.map(judge).filter(({ ours }) => ours);
  if (judged.length === 0) return [];
  const peers = new Set(judged.flatMap(({ peer }) => peer?.label.split(',')[0] ?? []));
  const peerName = peers.size === 1 ? [...peers][0] : 'Fastest peer';
  const isCrowd = judged.every(({ target }) => !target.ratio);
  return [
    markdownTable(judged, {
      'Answers a second': ({ label }) => label,
      Breakwater: ({ ours }) => whole(ours.perSecond),
      ...(isCrowd
        ? {
            [peerName]: ({ peer }) => whole(peer?.perSecond),
            Floor: ({ floor }) => whole(floor?.perSecond),
            "CPU µs, ours/floor's": ({ ours, floor }) =>
              `${whole(ours.cpuMicros)}/${whole(floor?.cpuMicros)}`,
          }
        : { [`To ${peerName}`]: ({ ours }) => times(ours.ratio) }),
      'Of floor': ({ ours }) => percent(ours.floorShare),
      Target: ({ target }) => targetOf(target),
      Met: ({ checks }) => verdict(checks),
    }),
    describePace(pace),
  ];
}

/** The README's sentence. It needs all four workloads of the crowd, each with a peer and the floor. */
export function headline(table, { cores }) {
  const rows = CROWD.map((name) => table.find(({ workload }) => workload === name)).map(
    (row) => row && judge(row),
  );
  if (!rows.every((row) => row?.ours && row.peer && row.floor)) return undefined;
  const [visits, reloads, signUps, refusals] = rows.map(({ ours }) => rough(ours.perSecond));
  const range = (figure, format) =>
    [Math.min, Math.max].map((end) => format(end(...rows.map(({ ours }) => ours[figure])))).join(' to ');
  return [
    `With a provider's tokens and every limit on, one instance serves ${visits} first visits to a signed-in page a second, or ${reloads} reloads,`,
    `or ${signUps} sign-ups, or ${refusals} once the sale is full. That is ${range('ratio', tenths)} times Mercurius with its JIT and cache, and ${range('floorShare', percent)} of a`,
    `hand-written handler with no GraphQL, [measured](docs/performance.md) on ${cores} cores that also ran Postgres, Redis and the load.`,
  ].join('\n');
}

export { contendersOf as outcomes } from './judge.js';
