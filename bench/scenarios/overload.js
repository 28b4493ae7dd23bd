// How much of its capacity an instance still serves when it is sent ten times that.
import { flood } from '../harness/flood.js';
import { runOnce } from '../harness/measure.js';
import { faultsOf } from '../harness/paced.js';
import { serverNamed } from '../harness/servers.js';
import { newUser } from '../harness/sign-up-driver.js';
import { median, sum } from '../harness/statistics.js';
import { postText } from '../harness/wire.js';
import { workloadNamed } from '../harness/workloads.js';

export const TIMES_CAPACITY = 10;
/** Slow enough that one process can send ten times as many. */
const USUAL_WORKLOADS = ['signup', 'orders'];
/** Groups grow with the crowd, so a few connections would understate what an instance can serve. */
const CAPACITY_CONNECTIONS_FACTOR = 8;
/** Of each flood, in which the queues fill. */
const SETTLE_SHARE = 0.2;
/** More than the driver can send. */
const MOST_PER_SECOND = 60_000;
/** A smoke run's moment may pass with no answer at all, and should still send a flood. */
const LEAST_CAPACITY = 50;

export async function overload(stack, options) {
  const breakwater = serverNamed('breakwater');
  const results = [];
  for (const workload of (options.workloads ?? USUAL_WORKLOADS).map(workloadNamed)) {
    if (workload.users !== 'newcomers' || workload.load(stack.fixtures).followUp) {
      options.say(
        `overload, ${workload.name}: left out, because a flood is of new users with one request each`,
      );
      continue;
    }
    const deployment = await stack.deploy(breakwater, {
      profile: options.profileOf(breakwater, `overload-${workload.name}`),
    });
    results.push({ workload: workload.name, ...(await overloadOn(stack, deployment, workload, options)) });
    await deployment.stop();
  }
  return results;
}

/** The workload as flood.js takes it. Tokens are signed beforehand, when that takes no time from the server. */
function arrivals(stack, deployment, workload, count) {
  const { template, ids, answers, before, after } = workload.load(stack.fixtures);
  const users = Array.from({ length: count }, () => newUser(deployment));
  return {
    request(n) {
      const { key, token } = users[n] ?? newUser(deployment);
      return postText(template.replace('%s', key).replace('%s', ids?.[n % ids.length]), token);
    },
    isRight: (body) => (answers ? body === answers[0] : body.startsWith(before) && body.endsWith(after)),
  };
}

async function overloadOn(stack, deployment, workload, options) {
  const { rounds, seconds, warmUpSeconds, floodConnections, say } = options;
  const { database, processes } = deployment;
  const connections = options.connections * CAPACITY_CONNECTIONS_FACTOR;
  const saturate = (length) => runOnce(stack, deployment, workload, { connections, seconds: length });

  const calm = [await saturate(warmUpSeconds)];
  const floods = [];
  for (let round = 0; round < rounds; round++) {
    // Anew before each flood, so that the share compares two neighbours in time.
    calm.push(await saturate(Math.max(seconds / 3, 0.1)));
    const capacity = Math.max(calm.at(-1).perSecond, LEAST_CAPACITY);
    const perSecond = capacity * TIMES_CAPACITY;
    const run = await flood(processes[0].origin, {
      ...arrivals(stack, deployment, workload, Math.ceil(Math.min(perSecond, MOST_PER_SECOND) * seconds)),
      perSecond,
      seconds,
      settleSeconds: seconds * SETTLE_SHARE,
      connections: floodConnections,
    });
    const share = run.servedPerSecond / capacity;
    floods.push({
      ...run,
      capacity,
      share,
      timesSent: run.sentPerSecond / capacity,
      rssMb: processes[0].rssMb(),
    });
    say(
      `overload, ${workload.name}, round ${round + 1}: ${Math.round(run.servedPerSecond)} of ${Math.round(capacity)} a second`,
    );
    await database.settle(100);
  }

  const runs = [...calm, ...floods];
  const wrong = await workload.audit?.(database, stack.fixtures, sum(runs.map(({ right }) => right)));
  const middles = ['capacity', 'timesSent', 'servedPerSecond', 'share', 'p99Ms'].map((figure) => [
    figure,
    median(floods.map((run) => run[figure])),
  ]);
  return {
    ...Object.fromEntries(middles),
    rssMb: Math.max(...floods.map(({ rssMb }) => rssMb)),
    ...faultsOf([...runs, { wrong }]),
    floods,
  };
}
