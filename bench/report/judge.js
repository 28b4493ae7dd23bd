import { serverNamed } from '../harness/servers.js';
import { median } from '../harness/statistics.js';
import { workloadNamed } from '../harness/workloads.js';
import { isFaultless } from './columns.js';

/** One workload's results, fastest first, with their ratios, and Breakwater's checks against its targets. */
export function judge({ workload: name, contenders }) {
  const { label, target } = workloadNamed(name);
  const ranked = contenders
    .map((result) => ({
      ...result,
      label: serverNamed(result.server).label,
      role: serverNamed(result.server).role,
    }))
    .sort((a, b) => b.perSecond - a.perSecond);
  const [peer, floor] = ['peer', 'floor'].map((role) => ranked.find((row) => row.role === role));
  const rows = ranked.map((row) => ({
    ...row,
    ratio: peer && row.perSecond / peer.perSecond,
    floorShare: floor && row.perSecond / floor.perSecond,
  }));

  const ours = rows.find(({ server }) => server === 'breakwater');
  const checks = ours && {
    ratio: target.ratio ? peer && ours.ratio >= target.ratio : true,
    floor: target.floorShare ? floor && ours.floorShare >= target.floorShare : true,
    statements: ours.statementsPerRequest < (target.statements ?? Infinity),
    answers: isFaultless(ours),
  };
  return { label, target, rows, ours, peer, floor, checks };
}

/** The median of each round's ratio, because neighbours in time had the same machine under them. */
export const pairedRatio = (one, other, figure) =>
  median(one.rounds.map((run, round) => run[figure] / other.rounds[round][figure]));

export const contendersOf = (workloads) =>
  workloads.flatMap(({ workload, contenders }) =>
    contenders.map((result) => ({ ...result, name: `${workload}, ${result.name}` })),
  );
