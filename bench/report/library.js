import { serverNamed } from '../harness/servers.js';
import { median } from '../harness/statistics.js';
import { COSTS, FAULTS, isFaultless, verdict } from './columns.js';
import { markdownTable, times, whole } from './format.js';

function rowsOf({ label, peersAreStale, contenders }) {
  return contenders.map((contender, index) => {
    const server = serverNamed(contender.server);
    const rival = contenders.find(({ name }) => name === server.rival);
    const row = { ...contender, workload: index === 0 ? label : '', label: server.label };
    if (!rival) return row;
    // Round by round, because neighbours in time had the same machine under them.
    const ratio = median(row.rounds.map(({ perSecond }, at) => perSecond / rival.rounds[at].perSecond));
    const met = verdict({ speed: peersAreStale || ratio >= 1, answers: isFaultless(row) });
    return { ...row, ratio, met };
  });
}

export const summary = (results, { rounds, seconds, connections }) => [
  `Answers a second from one process, as medians of ${rounds} interleaved rounds of ${seconds} s at ${connections} connections. ` +
    '"Stale" counts the reads that missed an earlier write, of one read for each write: sent at once after a sign-up, and 250 ms after plain SQL. ' +
    'The target is to be no slower than the peer, except where the peer is stale.',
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

export const outcomes = (results) =>
  results.flatMap(({ peersAreStale, contenders }) =>
    contenders.map((each) =>
      peersAreStale && serverNamed(each.server).role === 'peer' ? { ...each, missed: 0 } : each,
    ),
  );
