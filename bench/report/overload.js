import { ROUTES, TIMES_CAPACITY } from '../scenarios/overload.js';
import { isFaultless, verdict } from './columns.js';
import { describePace, markdownTable, percent, times, whole } from './format.js';

const LEAST_SHARE = 0.85;
/** The driver's timers may leave it a little short. */
const LEAST_SENT = 0.98 * TIMES_CAPACITY;

export const summary = (overload, pace) => [
  markdownTable(overload, {
    ...(overload.some(({ workload }) => workload !== 'signup') && { Workload: (row) => row.workload }),
    'Sent to': (row) => ROUTES[row.route].label,
    Capacity: (row) => whole(row.capacity),
    Sent: (row) => times(row.timesSent),
    Served: (row) => percent(row.share),
    'p99 ms': (row) => whole(row.p99Ms),
    'RSS MB': (row) => whole(row.rssMb),
    Met: (row) =>
      verdict({
        sent: row.timesSent >= LEAST_SENT,
        served: row.share >= LEAST_SHARE,
        answers: isFaultless(row),
      }),
  }),
  describePace(pace),
];

export const outcomes = (overload) =>
  overload.map((row) => ({ ...row, name: `${row.workload}, ${row.route}` }));
