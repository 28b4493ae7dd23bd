import { serverNamed } from '../harness/servers.js';
import { sum } from '../harness/statistics.js';
import { COSTS, FAULTS, isFaultless, verdict } from './columns.js';
import { describePace, markdownTable, percent, times, whole } from './format.js';
import { pairedRatio } from './judge.js';

function rowsOf({ label, peersAreStale, contenders }) {
  return contenders.map((contender, index) => {
    const server = serverNamed(contender.server);
    const rival = contenders.find(({ name }) => name === server.rival);
    const row = { ...contender, workload: index === 0 ? label : '', label: server.label };
    if (!rival) return row;
    const ratio = pairedRatio(row, rival, 'perSecond');
    const met = verdict({ speed: peersAreStale || ratio >= 1, answers: isFaultless(row) });
    return { ...row, ratio, met };
  });
}

export const details = (results) => [
  markdownTable(results.flatMap(rowsOf), {
    Workload: (row) => row.workload,
    Server: (row) => row.label,
    'A second': (row) => whole(row.perSecond),
    'To its peer': (row) => times(row.ratio),
    Stale: (row) => (row.signUps > 0 ? `${whole(row.missed)}/${whole(row.signUps)}` : ''),
    ...COSTS,
    ...FAULTS,
    Met: (row) => row.met ?? '',
  }),
];

/** `AsyncLocalStorage` slows every promise of the host before Node 24, so the page has a table for each side of that. */
export const blockOn = ({ node }) => (parseInt(node) < 24 ? 'library-before-24' : 'library');

export function summary(results, pace, { node }) {
  const cell = (name) => (result) => {
    const { perSecond, ratio, ...row } = rowsOf(result).find(({ server }) => server === name);
    return `${whole(perSecond)} (${times(ratio)})${isFaultless(row) ? '' : ', with faults'}`;
  };
  const stale = ({ contenders }, role) => {
    const own = contenders.filter(({ server }) => serverNamed(server).role === role);
    return percent(sum(own.map(({ missed }) => missed)) / sum(own.map(({ signUps }) => signUps)));
  };
  return [
    markdownTable(results, {
      'Answers a second': ({ label }) => label,
      Yoga: cell('library-yoga'),
      Apollo: cell('library-apollo'),
      'Stale, ours/theirs': (result) =>
        ['breakwater', 'peer']
          .map((role) => stale(result, role))
          .filter(Boolean)
          .join('/'),
    }),
    `On Node ${node}. ${describePace(pace)}`,
  ];
}

export const outcomes = (results) =>
  results.flatMap(({ peersAreStale, contenders }) =>
    contenders.map((each) =>
      peersAreStale && serverNamed(each.server).role === 'peer' ? { ...each, missed: 0 } : each,
    ),
  );
