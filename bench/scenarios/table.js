// Every chosen workload on every chosen server, each time on fresh processes and a fresh copy of the data.
import { compare } from '../harness/measure.js';
import { serverNamed, SERVERS } from '../harness/servers.js';
import { workloadNamed } from '../harness/workloads.js';

export async function table(stack, options) {
  const servers = options.servers?.map(serverNamed) ?? SERVERS;
  const results = [];
  for (const workload of options.workloads.map(workloadNamed)) {
    const deploy = (server) =>
      stack.deploy(server, {
        env: server.isFixed && { FIXED_ANSWER: workload.load(stack.fixtures).answers[0] },
        profile: options.profileOf(server, workload.name),
      });
    const entered = servers.filter(({ only }) => only?.includes(workload.name) ?? true);
    if (entered.length === 0) continue;

    const deployments = await Promise.all(entered.map(deploy));
    const { connections } = options;
    const contenders = deployments.map((deployment) => ({
      name: deployment.server.name,
      deployment,
      connections,
    }));
    results.push({
      workload: workload.name,
      contenders: await compare(stack, workload, contenders, options),
    });
    await Promise.all(deployments.map((deployment) => deployment.stop()));
  }
  return results;
}
