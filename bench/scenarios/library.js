// The library in Yoga and in Apollo Server, each beside the same server with its usual response cache.
import { compare } from '../harness/measure.js';
import { driveFromOutside } from '../harness/outside-driver.js';
import { HOSTS, serverNamed } from '../harness/servers.js';
import { workloadNamed } from '../harness/workloads.js';

/** Few enough that every server has seen them all within its warm-up. */
const REGULARS = 2000;

const [hot, reload, changing] = ['hot', 'reload', 'changing'].map(workloadNamed);

const WORKLOADS = [
  hot,
  {
    ...reload,
    label: '2,000 users reloading',
    signUpsFor: undefined,
    load: (fixtures) => reload.load({ ...fixtures, regulars: fixtures.regulars.slice(0, REGULARS) }),
  },
  changing,
  {
    ...changing,
    label: 'Hot read during plain SQL writes',
    drive: driveFromOutside,
    // Nothing tells the peers of these writes, so they go on serving their first answer.
    peersAreStale: true,
  },
];

export async function library(stack, options) {
  const servers = HOSTS.flatMap((host) => [host, serverNamed(host.rival)]);
  const results = [];
  for (const workload of WORKLOADS.filter(({ name }) => options.workloads?.includes(name) ?? true)) {
    const subject = workload.peersAreStale ? 'outside' : workload.name;
    const deployments = await Promise.all(
      servers.map((server) => stack.deploy(server, { profile: options.profileOf(server, subject) })),
    );
    const { connections } = options;
    const contenders = deployments.map((deployment) => ({
      name: deployment.server.name,
      deployment,
      connections,
    }));
    const { label, peersAreStale } = workload;
    results.push({ label, peersAreStale, contenders: await compare(stack, workload, contenders, options) });
    await Promise.all(deployments.map((deployment) => deployment.stop()));
  }
  return results;
}
