import { serverNamed } from '../harness/servers.js';
import { PER_SECOND } from '../scenarios/payments.js';
import { FAULTS, isFaultless, verdict } from './columns.js';
import { markdownTable, rough, tenths, whole } from './format.js';

const P99_MS = 1000;

const checksOf = (row) => ({
  p99: Object.keys(PER_SECOND).every((kind) => row[kind].p99Ms < P99_MS),
  answers: isFaultless(row),
});

export const details = (payments) => [
  markdownTable(payments, {
    'Delay ms': (row) => whole(row.delayMs),
    'Round trip ms': (row) => tenths(row.roundTripMs),
    Server: (row) => serverNamed(row.server).label,
    'Confirm p99 ms': (row) => whole(row.confirmations.p99Ms),
    'Order p99 ms': (row) => whole(row.orders.p99Ms),
    'Sign-up p99 ms': (row) => whole(row.signUps.p99Ms),
    'Statements a write': (row) => rough(row.statementsPerWrite),
    ...FAULTS,
    Met: (row) => (row.server === 'breakwater' ? verdict(checksOf(row)) : ''),
  }),
];

export function summary(payments) {
  const ours = payments.filter(({ server }) => server === 'breakwater');
  const listed = (figure) => new Intl.ListFormat('en-GB').format(ours.map(figure));
  const slowest = (row) => whole(Math.max(...Object.keys(PER_SECOND).map((kind) => row[kind].p99Ms)));
  return [
    [
      `A server that has just started gets ${PER_SECOND.confirmations} confirmations and ${PER_SECOND.orders} orders a second on one SKU, and ${PER_SECOND.signUps} other sign-ups.`,
      `With ${listed((row) => whole(row.delayMs))} ms added to each round trip to Postgres, the worst p99 is ${listed(slowest)} ms,`,
      `and ${ours.every(isFaultless) ? 'every write succeeds' : 'some writes fail'}.`,
    ].join('\n'),
  ];
}

export const outcomes = (payments) =>
  payments.map((row) => ({ ...row, name: `${row.delayMs} ms, ${row.server}` }));
