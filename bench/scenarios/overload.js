// How much of its capacity an instance still serves when it is sent ten times that.
import { closeSync, openSync, readSync } from 'node:fs';
import { flood } from '../harness/flood.js';
import { runOnce } from '../harness/measure.js';
import { startNginx } from '../harness/nginx.js';
import { faultsOf } from '../harness/paced.js';
import { serverNamed } from '../harness/servers.js';
import { median, sum } from '../harness/statistics.js';
import { throttled } from '../harness/throttle.js';
import { fileOfUsers, LINE_LENGTH, parseUser } from '../harness/users.js';
import { postText } from '../harness/wire.js';
import { workloadNamed } from '../harness/workloads.js';
import { advance } from '../harness/wrk.js';

export const TIMES_CAPACITY = 10;
/** Of each run, in which the queues fill. */
const SETTLE_SHARE = 0.3;
/** More than an instance serves in a second, on a whole core. */
const MOST_CAPACITY = 12_000;
/** A smoke run's moment may pass with no answer at all, and should still send a flood. */
const LEAST_CAPACITY = 50;

/**
 * Capacity is measured with `underWay` requests at a time, since groups grow with the crowd. That is also nginx's cap.
 * The driver, nginx and Postgres cannot handle ten times a whole core's sign-ups on the one core that is left. So behind
 * nginx the instance is held to a share of its core, both while its capacity is measured and in the flood.
 */
export const ROUTES = {
  nginx: { label: 'nginx, with a cap', coreShare: 0.25, underWay: 250 },
  direct: { label: 'The instance', coreShare: 1, underWay: 1000 },
};

export async function overload(stack, options) {
  const breakwater = serverNamed('breakwater');
  const results = [];
  for (const workload of options.workloads.map(workloadNamed)) {
    if (workload.users !== 'newcomers' || workload.signUpsFor || workload.load(stack.fixtures).followUp) {
      options.say(
        `overload, ${workload.name}: left out, because a flood is of new users with one write each`,
      );
      continue;
    }
    const deployment = await stack.deploy(breakwater, {
      profile: options.profileOf(breakwater, `overload-${workload.name}`),
    });
    results.push(...(await overloadOn(stack, deployment, workload, options)));
    await deployment.stop();
  }
  return results;
}

/** The workload as flood.js takes it, for the deployment's next `count` new users. */
function arrivals(stack, deployment, workload, count) {
  const { template, ids, answers, before, after } = workload.load(stack.fixtures);
  const first = advance(deployment, workload.users, 0);
  const lines = Buffer.alloc(count * LINE_LENGTH);
  const file = openSync(fileOfUsers(workload.users, first + count));
  readSync(file, lines, { position: first * LINE_LENGTH });
  closeSync(file);
  return {
    request(n) {
      const { key, token } = parseUser(lines.latin1Slice(n * LINE_LENGTH, (n + 1) * LINE_LENGTH));
      return postText(template.replace('%s', key).replace('%s', ids?.[n % ids.length]), token);
    },
    isRight: (body) => (answers ? body === answers[0] : body.startsWith(before) && body.endsWith(after)),
  };
}

async function overloadOn(stack, deployment, workload, options) {
  const { rounds, seconds, warmUpSeconds, floodConnections, say } = options;
  const { database, processes } = deployment;
  const [instance] = processes;
  const nginx = await startNginx(stack, instance.origin, ROUTES.nginx.underWay);
  const runs = [await runOnce(stack, deployment, workload, { ...options, seconds: warmUpSeconds })];

  async function send(origin, coreShare, perSecond, length, connections) {
    const run = await flood(origin, {
      ...arrivals(stack, deployment, workload, Math.ceil(MOST_CAPACITY * coreShare * length) + connections),
      perSecond,
      seconds: length,
      settleSeconds: length * SETTLE_SHARE,
      connections,
      around: (sending) => (coreShare < 1 ? throttled(instance.pid, coreShare, sending) : sending()),
    });
    advance(deployment, workload.users, run.users);
    runs.push(run);
    await database.settle(100);
    return run;
  }

  const floods = { nginx: [], direct: [] };
  for (let round = 0; round < rounds; round++) {
    for (const [route, origin, connections] of [
      ['direct', instance.origin, floodConnections],
      ['nginx', nginx.origin, Math.min(8 * ROUTES.nginx.underWay, floodConnections)],
    ]) {
      const { coreShare, underWay } = ROUTES[route];
      // Anew before each flood, so that the share compares two neighbours in time.
      const calm = await send(
        instance.origin,
        coreShare,
        MOST_CAPACITY * coreShare,
        seconds / 2,
        Math.min(underWay, floodConnections),
      );
      const capacity = Math.max(calm.servedPerSecond, LEAST_CAPACITY);
      const run = await send(origin, coreShare, capacity * TIMES_CAPACITY, seconds, connections);
      const [share, timesSent] = [run.servedPerSecond / capacity, run.sentPerSecond / capacity];
      floods[route].push({ ...run, capacity, share, timesSent, rssMb: instance.rssMb() });
      say(
        `overload, ${workload.name}, ${route}: ${Math.round(run.servedPerSecond)} of ${Math.round(capacity)} a second, sent ${timesSent.toFixed(1)} times`,
      );
    }
  }
  await nginx.stop();

  const wrong = await workload.audit?.(database, stack.fixtures, sum(runs.map(({ right }) => right)));
  return Object.entries(floods).map(([route, own]) => ({
    workload: workload.name,
    route,
    ...Object.fromEntries(
      ['capacity', 'timesSent', 'share', 'p99Ms'].map((figure) => [
        figure,
        median(own.map((run) => run[figure])),
      ]),
    ),
    rssMb: Math.max(...own.map(({ rssMb }) => rssMb)),
    ...faultsOf([...runs, { wrong }]),
    floods: own,
  }));
}
