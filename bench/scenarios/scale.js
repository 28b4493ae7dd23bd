// Breakwater against itself: many rows and four times the connections.
import { enlarge } from '../harness/data.js';
import { compare } from '../harness/measure.js';
import { serverNamed } from '../harness/servers.js';
import { workloadNamed } from '../harness/workloads.js';

export async function scale(stack, options) {
  const { rows, connections, say } = options;
  const breakwater = serverNamed('breakwater');
  say(`Adding ${rows} rows`);
  const template = await stack.admin.createDatabase(stack.small);
  await enlarge(template, rows);

  // The same two processes take every workload, so their memory is that of all their caches filled.
  const small = await stack.deploy(breakwater);
  const large = await stack.deploy(breakwater, {
    template,

    profile: options.profileOf(breakwater, 'scale'),
  });
  await template.drop();
  // Or writing out the new rows would take the disk from the first rounds.
  await large.database.query('checkpoint');
  const contenders = [
    { name: 'small', deployment: small, connections },
    { name: 'large', deployment: large, connections: connections * 4 },
  ];
  const workloads = [];
  for (const name of options.workloads) {
    workloads.push({
      workload: name,
      contenders: await compare(stack, workloadNamed(name), contenders, options),
    });
  }
  await Promise.all([small.stop(), large.stop()]);
  return { rows, workloads };
}
