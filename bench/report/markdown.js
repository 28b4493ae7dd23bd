import { serverNamed } from '../harness/servers.js';
import { workloadNamed } from '../harness/workloads.js';
import { markdownTable, percent, rough, tenths, times, whole } from './format.js';
import { judge } from './judge.js';

const SCALE_KEEPS = 0.8;

const COSTS = {
  'p99 ms': (row) => tenths(row.p99Ms),
  'Statements a request': (row) => rough(row.statementsPerRequest),
  'RSS MB': (row) => whole(row.rssMb),
};
const FAULTS = { Wrong: (row) => whole(row.wrong), Failed: (row) => whole(row.failed) };

function verdict({ unmet, unmeasured }) {
  if (unmet.length > 0) return `no: ${unmet.join(', ')}`;
  return unmeasured.length > 0 ? `not measured: ${unmeasured.join(', ')}` : 'yes';
}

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
      ...COSTS,
      ...FAULTS,
      ...(driven && { 'Sign-ups not seen': (row) => `${whole(row.missed)}/${whole(row.signUps)}` }),
      "wrk's CPU": (row) => percent(row.wrkCpuShare),
    }),
  ];
}

function tableSections(table) {
  const judged = table.map(judge);
  const targetOf = ({ ratio, floorShare, statements }) =>
    `${ratio}×${floorShare ? `, ${percent(floorShare)} of floor` : ''}, under ${statements}`;
  const summary = markdownTable(
    judged.filter(({ ours }) => ours),
    {
      Workload: ({ label }) => label,
      Breakwater: ({ ours }) => whole(ours.perSecond),
      'Fastest peer': ({ peer }) => (peer ? `${whole(peer.perSecond)} (${peer.label})` : ''),
      Ratio: ({ ours }) => times(ours.ratio),
      'Of floor': ({ ours }) => percent(ours.floorShare),
      'Statements a request': ({ ours }) => rough(ours.statementsPerRequest),
      Target: ({ target }) => targetOf(target),
      Met: verdict,
    },
  );
  const hasOurs = judged.some(({ ours }) => ours);
  return [...judged.flatMap(workloadSection), ...(hasOurs ? ['### Against the targets', summary] : [])];
}

function scaleSections({ rows, workloads, scan }) {
  const results = workloads.flatMap(({ workload, contenders: [small, large] }) => [
    { ...small, label: workloadNamed(workload).label },
    { ...large, label: '', kept: large.perSecond / small.perSecond },
  ]);
  return [
    `### With ${whole(rows)} more rows and ten times the connections`,
    markdownTable(results, {
      Workload: (row) => row.label,
      Data: (row) => row.name,
      Connections: (row) => whole(row.connections),
      'Right a second': (row) => whole(row.perSecond),
      Kept: (row) => percent(row.kept),
      ...COSTS,
      ...FAULTS,
      'Within 20%': ({ kept }) => (kept === undefined ? '' : kept >= SCALE_KEEPS ? 'yes' : 'no'),
    }),
    '### The hot read beside a scan of absent ids',
    markdownTable(scan, {
      'Hot read': (row) => row.name,
      'Right a second': (row) => whole(row.perSecond),
      'Hit rate': (row) => percent(row.hitRate),
      'p99 ms': COSTS['p99 ms'],
      'Absent ids a second': (row) => whole(row.scanPerSecond),
      'RSS MB': COSTS['RSS MB'],
      ...FAULTS,
    }),
  ];
}

const rushSections = (rush) => [
  `### The rush: ${whole(rush[0].users)} users, ${whole(rush[0].atOnce)} at a time, on two instances`,
  markdownTable(rush, {
    Server: (row) => serverNamed(row.server).label,
    Seconds: (row) => tenths(row.seconds),
    'Page p99 ms': (row) => whole(row.pageP99Ms),
    'Click p99 ms': (row) => whole(row.clickP99Ms),
    Statements: (row) => whole(row.statements),
    'Signed up': (row) => whole(row.registrations),
    'RSS MB': COSTS['RSS MB'],
    ...FAULTS,
    "Driver's CPU seconds": (row) => tenths(row.driverCpuSeconds),
  }),
];

function logSections({ triggers, following }) {
  const [idle, busy] = [following[0], following.at(-1)];
  const microsPerChange = (figure) => ((busy[figure] - idle[figure]) * 1000) / busy.changesPerSecond;
  const [postgres, instance] = ['postgresMsPerSecond', 'instanceMsPerSecond'].map(microsPerChange);
  return [
    "### The triggers' cost to a writer",
    markdownTable(triggers, {
      Write: (row) => row.name,
      'µs a row, without': (row) => whole(row.withoutMicros),
      With: (row) => whole(row.withMicros),
      Added: (row) => whole(row.withMicros - row.withoutMicros),
    }),
    '### The cost of following the log, for each instance',
    markdownTable(following, {
      'Changes a second': (row) => whole(row.changesPerSecond),
      'Postgres CPU, ms a second': (row) => tenths(row.postgresMsPerSecond),
      'Instance CPU, ms a second': (row) => tenths(row.instanceMsPerSecond),
    }),
    [
      `A change, which is one row of the log, costs Postgres ${rough(postgres)} µs for each instance, and each`,
      `instance ${rough(instance)} µs. By extrapolation, following takes one core of Postgres when instances ×`,
      `changes a second reaches ${rough(1e6 / postgres)}, or with ${rough(1000 / idle.postgresMsPerSecond)} idle instances.`,
      `It takes a tenth of an instance's core at ${rough(1e5 / instance)} changes a second.`,
    ].join('\n'),
  ];
}

export function toMarkdown({ machine, settings, table, scale, rush, log }) {
  const { cores, cpu, memoryGb, node, postgres } = machine;
  const sections = [
    `${cores} cores (${cpu}), ${memoryGb} GB, Node ${node}, Postgres ${postgres}.\n` +
      `Medians of ${settings.rounds} × ${settings.seconds} s, at ${settings.connections} connections.`,
    ...(table ? tableSections(table) : []),
    ...(scale ? scaleSections(scale) : []),
    ...(rush?.length ? rushSections(rush) : []),
    ...(log ? logSections(log) : []),
  ];
  return sections.join('\n\n');
}
