import { serverNamed } from '../harness/servers.js';
import { workloadNamed } from '../harness/workloads.js';

/** One workload's results, fastest first, with their ratios, and the targets that Breakwater misses. */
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
    ratio: peer && ours.ratio >= target.ratio,
    floor: target.floorShare ? floor && ours.floorShare >= target.floorShare : true,
    statements: ours.statementsPerRequest < target.statements,
    answers: ours.wrong + ours.failed + ours.missed === 0,
  };
  const named = (verdict) => Object.keys(checks ?? {}).filter((check) => checks[check] === verdict);
  return { label, target, rows, ours, peer, unmet: named(false), unmeasured: named(undefined) };
}

/** Every result with a wrong or failed answer, but for the misses that a server is known for. */
export function faults({ table = [], scale, rush = [] }) {
  const within = (scenario) => (entry) =>
    entry.contenders.map((result) => ({ ...result, where: `${scenario}, ${entry.workload}` }));
  return [
    ...table.flatMap(within('table')),
    ...(scale?.workloads ?? []).flatMap(within('scale')),
    ...(scale?.scan ?? []).map((result) => ({
      ...result,
      server: 'breakwater',
      where: 'scale, the hot read',
    })),
    ...rush.map((result) => ({ ...result, where: 'rush' })),
  ].filter(
    ({ server, wrong, failed, missed }) => wrong || failed || (missed && !serverNamed(server).missesWrites),
  );
}
