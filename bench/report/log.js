import { markdownTable, rough, tenths, whole } from './format.js';

export const details = ({ triggers, following }) => [
  markdownTable(triggers, {
    Write: (row) => row.name,
    'µs a row, without triggers': (row) => whole(row.withoutMicros),
    With: (row) => whole(row.withMicros),
  }),
  markdownTable(following, {
    'Changes a second': (row) => whole(row.changesPerSecond),
    'Postgres CPU, ms a second': (row) => tenths(row.postgresMsPerSecond),
    'Instance CPU, ms a second': (row) => tenths(row.instanceMsPerSecond),
  }),
];

export function summary({ triggers, following }) {
  const [idle, busy] = [following[0], following.at(-1)];
  const microsPerChange = (figure) => ((busy[figure] - idle[figure]) * 1000) / busy.changesPerSecond;
  const [counter, registration] = triggers.map((row) => whole(row.withMicros - row.withoutMicros));
  return [
    [
      `In bulk, the triggers add ${counter} µs to a counter's update, and ${registration} µs to a registration. By extrapolation, following the log`,
      `takes one core of Postgres when instances × changes a second reaches ${rough(1e6 / microsPerChange('postgresMsPerSecond'))}, or with ${rough(1000 / idle.postgresMsPerSecond)} idle instances.`,
      `It takes a tenth of an instance's core at ${rough(1e5 / microsPerChange('instanceMsPerSecond'))} changes a second.`,
    ].join('\n'),
  ];
}
