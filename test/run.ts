/** Runs each test file in a process of its own, a few at a time, on one shared Postgres and Redis. */
import { availableParallelism } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { openScope } from './support/cleanup.js';
import { type Stack, STACKS } from './support/environment.js';
import { bundleCommand, bundleTests } from './support/runner/bundle.js';
import { LONG_FILES, planFiles, rememberDurations } from './support/runner/plan.js';
import { runFile, type Counts } from './support/runner/run-file.js';
import { scratchFolder } from './support/runner/scratch.js';
import { startSharedServices } from './support/runner/shared-services.js';

function positive(text: string): number {
  if (Number(text) >= 1) return Number(text);
  throw new InvalidArgumentError('Expected a number, 1 or more.');
}

const command = new Command('npm test --')
  .argument('[filters...]', 'run only the files whose path contains one of these')
  .option('--unit', 'only test/unit/, which needs no services and no build')
  .option('--drills', 'only test/drills/, one file at a time')
  .option('--long', 'only the slowest files of the other folders, which are otherwise left to --install')
  .option(
    '--install',
    'only what needs further programs, the examples or the npm registry, and is otherwise left out',
  )
  .addOption(
    new Option('--stack <name>', 'the promises and the chaos drill, on other services').choices(STACKS),
  )
  .option('--jobs <count>', 'how many files run at once', positive)
  .option('--timeout <seconds>', 'the limit for each file', positive)
  .parse();
const options = command.opts<{
  unit?: true;
  drills?: true;
  long?: true;
  install?: true;
  stack?: Stack;
  jobs?: number;
  timeout?: number;
}>();

// With every core busy, a Redis behind TLS misses its deadline, and the loads that the promises count go round it.
const jobs =
  options.jobs ?? (options.drills ? 1 : options.stack ? 2 : Math.min(availableParallelism() + 2, 6));
const timeoutMs = (options.timeout ?? (options.drills || options.install ? 3600 : 300)) * 1000;
const usual = options.stack
  ? ['test/promises/', 'test/drills/chaos.test.ts']
  : options.long
    ? LONG_FILES
    : [];
const filters = command.args.length > 0 ? command.args : usual;

/** The drills start proxies and servers of their own, so they are in the second command unless they are asked for. */
function belongs(file: string): boolean {
  if (file.startsWith('test/drills/'))
    return Boolean(options.drills ?? options.install) || filters.length > 0;
  if (LONG_FILES.includes(file)) return Boolean(options.install) || filters.length > 0;
  return /^test\/(install|browser|package|deploy)\//.test(file) === Boolean(options.install);
}

const files = planFiles(
  options.unit ? 'test/unit/' : options.drills ? 'test/drills/' : 'test/',
  filters,
).filter(belongs);

const total: Counts = { passed: 0, failed: 0, skipped: 0 };
const failedFiles: string[] = [];
const durations: Record<string, number> = {};
const interruption = new AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interruption.abort());

const summary = ({ passed, failed, skipped }: Counts) =>
  `${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`;

async function runAll(): Promise<void> {
  if (files.length === 0) throw new Error('No test file matches.');
  const folder = scratchFolder();
  const needsServices = (file: string) => !file.startsWith('test/unit/');
  // One file alone runs from source, so that its stacks have the true lines. Full drills report figures, and
  // installs test what is shipped, so neither runs bundled.
  const bundled =
    files.length > 1 && !options.drills && !files.some((file) => file.startsWith('test/install/'));
  const services = files.some(needsServices)
    ? JSON.stringify(await startSharedServices(folder, options.stack))
    : undefined;
  if (services) process.env.BREAKWATER_TEST_SERVICES = services;
  const [bundles, bin] = bundled ? [await bundleTests(files), services && (await bundleCommand())] : [];

  const work = async () => {
    for (let file = files.shift(); file && !interruption.signal.aborted; file = files.shift()) {
      const env = {
        BREAKWATER_TEST_SERVICES: needsServices(file) ? services : undefined,
        BREAKWATER_TEST_BIN: bin,
      };
      const result = await runFile(file, { folder, env, timeoutMs, abort: interruption.signal, bundles });
      const seconds = (result.durationMs / 1000).toFixed(1);
      console.log(`${result.failed ? 'FAIL' : 'ok  '} ${file} (${seconds} s)\n${result.output}\n`);
      for (const kind of ['passed', 'failed', 'skipped'] as const) total[kind] += result[kind];
      if (result.failed) failedFiles.push(file);
      else if (!options.drills) durations[file] = result.durationMs;
    }
  };
  await Promise.all(Array.from({ length: jobs }, work));
  if (interruption.signal.aborted) throw new Error('Interrupted.');
  rememberDurations(durations);
}

const cleanUp = openScope();
try {
  await runAll();
} catch (error) {
  console.log((error as Error).message);
  total.failed ||= 1;
} finally {
  await cleanUp(false);
}
for (const file of failedFiles) console.log(`FAIL ${file}`);
console.log(summary(total));
process.exitCode = total.failed ? 1 : 0;
