import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { dirname, join } from 'node:path';
import { stateFolder } from '../dist/cli/services/index.js';
import { ROOT, serverNamed } from './harness/servers.js';
import { withStack } from './harness/stack.js';
import { readOptions } from './options.js';
import { publish } from './report/docs.js';
import { faults } from './report/index.js';
import { toMarkdown } from './report/markdown.js';
import { SCENARIOS } from './scenarios/index.js';

const settings = readOptions(Object.keys(SCENARIOS));
const say = (line) => console.error(line);

if (spawnSync('wrk', ['--version']).error) {
  say('The benchmark needs wrk on PATH. Install it with `apt-get install wrk` or `brew install wrk`.');
  process.exit(1);
}

const needsLinux = settings.scenarios.find((name) => SCENARIOS[name].readsCpu);
if (needsLinux && process.platform !== 'linux') {
  say(`The ${needsLinux} scenario reads CPU times from /proc, so it needs Linux.`);
  process.exit(1);
}

const folder = join(stateFolder(ROOT), 'results');
const file = settings.json ?? join(folder, `${settings.smoke ? 'smoke' : settings.scenarios.join('-')}.json`);
for (const needed of [folder, dirname(file)]) mkdirSync(needed, { recursive: true });

function profileOf(server, subject) {
  if (!settings.profile || server.role !== 'breakwater') return undefined;
  const name = `${server.name}-${subject}.cpuprofile`;
  say(`Profiling into ${join(folder, name)}`);
  return { folder, name };
}

/** The docs print each table's command, which must not name a file on the machine that ran it. */
const shapesTheRun = (arg, index, args) =>
  !/^--(publish$|json(=|$))/.test(arg) && args[index - 1] !== '--json' && !settings.scenarios.includes(arg);

const results = await withStack(
  { say, ourEnv: settings.env, extraTables: settings.extraTables },
  async (stack) => {
    const machine = {
      cores: availableParallelism(),
      cpu: cpus()[0].model,
      memoryGb: Math.round(totalmem() / 2 ** 30),
      node: process.versions.node,
      postgres: stack.admin.version.split(' ')[0],
    };
    const flags = process.argv.slice(2).filter(shapesTheRun);
    const gathered = { machine, scenarios: {} };
    for (const name of settings.scenarios) {
      const { run, pace } = SCENARIOS[name];
      const own = { ...pace, ...settings };
      const began = performance.now();
      const result = await run(stack, { ...own, say, profileOf });
      gathered.scenarios[name] = {
        settings: own,
        command: ['npm run bench --', name, ...flags].join(' '),
        result,
      };
      say(`${name} took ${Math.round((performance.now() - began) / 1000)} s`);
      writeFileSync(file, `${JSON.stringify(gathered, null, 2)}\n`);
      if (settings.publish) publish(gathered, name);
    }
    return gathered;
  },
).catch((error) => {
  say(error.stack);
  // At once: the servers that still run would keep this process alive, and they end when it does.
  process.exit(1);
});

console.log(`\n${toMarkdown(results)}\n`);
say(`Saved in ${file}`);
for (const { scenario, name, server, wrong, failed, missed = 0, sample } of faults(results)) {
  say(`${scenario}, ${name}: ${wrong} wrong, ${failed} failed, ${missed} sign-ups not seen. ${sample ?? ''}`);
  // A peer's faults under full load are a finding. Ours, and any in a smoke run, are a failure.
  if (settings.smoke || serverNamed(server).role === 'breakwater') process.exitCode = 1;
}
