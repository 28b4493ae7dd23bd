// Breakwater against itself: many rows and ten times the connections, and the hot read beside a scan.
import { enlarge } from '../harness/data.js';
import { compare, runOnce, warmUp } from '../harness/measure.js';
import { serverNamed } from '../harness/servers.js';
import { workloadNamed } from '../harness/workloads.js';
import { runWrk } from '../harness/wrk.js';

const USUAL_WORKLOADS = ['hot', 'spread', 'absent', 'signup'];
const METRICS_TOKEN = 'for-the-benchmark-and-nothing-else';
const HITS = /^breakwater_requests_total\{answer="finished"\} (\S+)$/m;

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
    env: { METRICS_TOKEN },
    profile: options.profileOf(breakwater, 'scale'),
  });
  await template.drop();
  // Or writing out the new rows would take the disk from the first rounds.
  await large.database.query('checkpoint');
  const contenders = [
    { name: 'small', deployment: small, connections },
    { name: 'large', deployment: large, connections: connections * 10 },
  ];
  const workloads = [];
  for (const name of options.workloads ?? (options.smoke ? ['hot'] : USUAL_WORKLOADS)) {
    workloads.push({
      workload: name,
      contenders: await compare(stack, workloadNamed(name), contenders, options),
    });
  }
  await small.stop();
  const scan = await hotBesideScan(stack, large, options);
  await large.stop();
  return { rows, workloads, scan };
}

async function hotBesideScan(stack, deployment, { connections, seconds, warmUpSeconds }) {
  const [hot, absent] = ['hot', 'absent'].map(workloadNamed);
  const run = { connections, seconds };

  /** No absent id is asked for twice, so every hit is the hot read's. */
  async function readHot(name, beside) {
    const hitsBefore = await responseHits(deployment);
    const [reads, scan] = await Promise.all([runOnce(stack, deployment, hot, run), beside?.()]);
    const hits = (await responseHits(deployment)) - hitsBefore;
    return {
      ...reads,
      name,
      // The server also counts the few that wrk hung up on.
      hitRate: Math.min(hits / Math.max(reads.right, 1), 1),
      scanPerSecond: scan ? scan.right / scan.seconds : 0,
      wrong: reads.wrong + (scan?.wrong ?? 0),
      failed: reads.failed + (scan?.failed ?? 0),
      sample: reads.sample ?? scan?.sample,
    };
  }

  await warmUp(stack, deployment, hot, { connections, seconds: warmUpSeconds, passes: 2 });
  return [
    await readHot('alone'),
    await readHot('beside a scan', () => runWrk(stack, deployment, absent, run)),
  ];
}

async function responseHits({ processes }) {
  const metrics = await (
    await fetch(`${processes[0].origin}/metrics`, { headers: { authorization: `Bearer ${METRICS_TOKEN}` } })
  ).text();
  const found = HITS.exec(metrics);
  if (!found) throw new Error(`/metrics has no line like ${HITS}.`);
  return Number(found[1]);
}
