// Each rule of a sale beside the plain case, on Breakwater alone.
import { describe, runOnce, summarise, warmUp } from '../harness/measure.js';
import { serverNamed } from '../harness/servers.js';
import { PAIRS, workloadNamed } from '../harness/workloads.js';

export async function rules(stack, options) {
  const { connections, rounds, seconds, warmUpSeconds, smoke, say, profileOf } = options;
  const breakwater = serverNamed('breakwater');
  const deployment = await stack.deploy(breakwater, { profile: profileOf(breakwater, 'rules') });
  const pairs = PAIRS.filter(({ name }) => options.workloads?.includes(name) ?? true);
  const entries = [];
  for (const name of new Set(pairs.flatMap(({ plain, name }) => [plain, name]))) {
    const workload = workloadNamed(name);
    if (workload.rule) await deployment.database.query(workload.rule);
    await deployment.database.settle(150);
    const warmUps = await warmUp(stack, deployment, workload, {
      connections,
      seconds: warmUpSeconds,
      passes: 0,
    });
    // A smoke run needs only some right answers, which the warm-up has waited for.
    entries.push({ name, workload, deployment, connections, warmUps, rounds: smoke ? [warmUps.pop()] : [] });
  }

  // One process takes them in turn, so that drift in the machine falls on all alike.
  for (let round = 0; round < rounds && !smoke; round++) {
    for (const entry of entries) {
      const measured = await runOnce(stack, deployment, entry.workload, { connections, seconds });
      entry.rounds.push(measured);
      say(`${entry.name}, round ${round + 1}: ${describe(measured)}`);
    }
  }
  const results = await Promise.all(entries.map((entry) => summarise(stack, entry.workload, entry)));
  await deployment.stop();
  return results;
}
