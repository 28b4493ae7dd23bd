// This version against the last release, by the CPU time that each spends on a request.
import { join } from 'node:path';
import { lastRelease } from '../../scripts/last-release.js';
import { compare } from '../harness/measure.js';
import { serverNamed } from '../harness/servers.js';
import { workloadNamed } from '../harness/workloads.js';

export async function release(newStack, options) {
  const { connections, say } = options;
  say('Getting the last release, which takes a minute the first time');
  const bin = join(await lastRelease(), 'bin/breakwater.js');
  // All three start from the same rows, in the last release's tables. This version migrates its copy.
  const stack = await newStack.migratedBy(bin);
  const breakwater = serverNamed('breakwater');
  const baseline = { ...breakwater, args: [bin, 'serve'] };

  // The same three processes take every workload: starting them anew would take a third of the time.
  const enter = async (name, server, profile) => ({
    name,
    connections,
    deployment: await stack.deploy(server, { profile }),
  });
  const contenders = await Promise.all([
    enter('current', breakwater, options.profileOf(breakwater, 'release')),
    enter('baseline', baseline),
    enter('control', baseline),
  ]);
  const results = [];
  for (const workload of options.workloads.map(workloadNamed)) {
    results.push({
      workload: workload.name,
      // An idle neighbour adds nothing to a process's own CPU time, and waking up would.
      contenders: await compare(stack, workload, contenders, { ...options, keepAwake: true }),
    });
  }
  await Promise.all(contenders.map(({ deployment }) => deployment.stop()));
  return results;
}
