import { Argument, InvalidArgumentError, Option, program } from 'commander';
import { SERVERS } from './harness/servers.js';
import { RULE_WORKLOADS, WORKLOADS } from './harness/workloads.js';
import { AUDIENCES } from './scenarios/viewers.js';

/** Enough to take every path once. Its figures mean nothing. */
const SMOKE = {
  rounds: 1,
  seconds: 0.1,
  warmUpSeconds: 0.1,
  connections: 4,
  rows: 5000,
  streams: 100,
  floodConnections: 100,
};

const number = (isValid, rule) => (text) => {
  if (isValid(Number(text))) return Number(text);
  throw new InvalidArgumentError(`It must be ${rule}.`);
};
const count = number((value) => Number.isInteger(value) && value > 0, 'a whole number above 0');
const duration = number((value) => value >= 0.1 && value <= 600, 'from 0.1 to 600');
const delay = number(
  (value) => Number.isInteger(value) && value >= 0 && value <= 100,
  'whole, from 0 to 100',
);

function addSetting(text, earlier) {
  const [, name, value] = /^(\w+)=(.*)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('It must be like NAME=value.');
  return { ...earlier, [name]: value };
}

function namesOption(flags, known) {
  const names = known.map(({ name }) => name);
  return new Option(flags, `some of ${names.join(',')}`).argParser((text) => {
    const chosen = new Set(text.split(',').map((name) => name.trim().toLowerCase()));
    if ([...chosen].every((name) => names.includes(name))) return [...chosen];
    throw new InvalidArgumentError(`Choose from ${names.join(', ')}.`);
  });
}

export function readOptions(scenarios) {
  program
    .name('npm run bench --')
    .description('Measures Breakwater beside its peers, on a private Postgres and Redis.')
    .addArgument(new Argument('[scenarios...]', 'what to run').choices(scenarios).default(['table']))
    .addOption(namesOption('-w, --workloads <names>', [...WORKLOADS, ...RULE_WORKLOADS]))
    .addOption(namesOption('-s, --servers <names>', SERVERS))
    .option('-r, --rounds <count>', 'rounds, of which the median counts (default: by scenario)', count)
    .option('-d, --seconds <seconds>', 'the length of each', duration)
    .option('--warm-up-seconds <seconds>', 'unmeasured load before the first', duration)
    .option('-c, --connections <count>', "wrk's connections", count, 256)
    .option('--rows <count>', 'scale: rows added for the large data set', count, 1_000_000)
    .option('--streams <count>', 'viewers: how many', count, 15_000)
    .addOption(namesOption('--audiences <names>', AUDIENCES))
    .option('--delays <ms>', 'payments: on the link to Postgres (default: 0,1,10)', (text) =>
      text.split(',').map(delay),
    )
    // Enough for all that Breakwater lets wait and all the refusals that it holds, so that every arrival is sent.
    .option('--flood-connections <count>', 'overload: the most requests under way', count, 16_000)
    .option('--extra-tables <count>', 'more tracked tables, for the check of the catalog to look at', count)
    .option('--env <NAME=value>', 'a setting for Breakwater; may be repeated', addSetting)
    .addOption(
      new Option('--publish', "replace each scenario's figures in docs/performance.md").conflicts('smoke'),
    )
    .option('--json <file>', 'where the results go (default: .breakwater/results/<scenarios>.json)')
    .option('--profile', 'run Breakwater under --cpu-prof, into .breakwater/results/')
    .addOption(
      new Option('--smoke', 'a moment of each, which fails if any server answers wrongly').implies(SMOKE),
    )
    .parse();
  const settings = { scenarios: program.processedArgs[0], ...program.opts() };
  const ofRules = RULE_WORKLOADS.find(({ name }) => settings.workloads?.includes(name));
  if (ofRules && settings.scenarios.some((name) => name !== 'rules'))
    program.error(`The workload ${ofRules.name} runs only in the rules scenario.`);
  return settings;
}
