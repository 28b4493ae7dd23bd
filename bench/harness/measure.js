import { driveSignUps } from './sign-up-driver.js';
import { median, sum } from './statistics.js';
import { SIGN_UPS_PER_SECOND } from './workloads.js';
import { runWrk } from './wrk.js';

/** A pause can time out the poll that Breakwater had under way. It has polled again by then. */
const WAKE_MS = 200;
/** After a pause: long enough to reopen connections and refill the processor's caches. */
const REWARM_SECONDS = 0.3;
const MOST_WARM_UP_RUNS = 100;
const QUIET_MS = 30;

export const describe = ({ perSecond, cpuMicros }) =>
  `${Math.round(perSecond)} a second, ${Math.round(cpuMicros)} µs of CPU each`;

/** One run of a workload on one server, with its sign-up driver if it has one. */
export async function runOnce(stack, deployment, workload, { connections, seconds }) {
  const { database } = deployment;
  const [instance] = deployment.processes;
  const { signUpsFor, drive = driveSignUps } = workload;
  let driving;
  const rate = { perSecond: SIGN_UPS_PER_SECOND, seconds };
  const onBegin = () => (driving = signUpsFor && drive(deployment, stack.fixtures[signUpsFor], rate));

  await workload.prepare?.(deployment, stack.fixtures, seconds);
  await database.resetStatements();
  const cpuBefore = instance.cpuMs();
  const load = await runWrk(stack, deployment, workload, { connections, seconds, onBegin });
  const driven = (await driving) || { signUps: 0, missed: 0, failed: 0 };
  const statements = await database.statements();
  const rssMb = instance.rssMb();
  // wrk hangs up on its last requests, and a server must not be paused with those half done.
  await database.settle(QUIET_MS);

  const answered = load.right + load.wrong + load.failed + 2 * driven.signUps;
  return {
    perSecond: load.right / load.seconds,
    p99Ms: load.p99Ms,
    statementsPerRequest: statements / Math.max(answered, 1),
    // Those that wrk hung up on were work too.
    cpuMicros: ((instance.cpuMs() - cpuBefore) * 1000) / (load.sent + 2 * driven.signUps),
    rssMb,
    wrkCpuShare: load.cpuSeconds / load.seconds,
    right: load.right,
    wrong: load.wrong,
    failed: load.failed + driven.failed,
    signUps: driven.signUps,
    missed: driven.missed,
    sample: load.sample ?? driven.sample,
  };
}

/** Runs for `seconds`, and on until each of the workload's listed requests was answered `passes` times. */
export async function warmUp(stack, deployment, workload, { connections, seconds, passes }) {
  const { cycle, bodies } = workload.load(stack.fixtures);
  const wanted = Math.max((cycle ?? bodies?.length ?? 0) * passes, 1);
  const runs = [];
  while (runs.length < MOST_WARM_UP_RUNS && !runs.some((run) => run.right === 0 && run.sample)) {
    runs.push(
      await runOnce(stack, deployment, workload, { connections, seconds: runs.length ? 0.5 : seconds }),
    );
    if (sum(runs.map((run) => run.right)) >= wanted) return runs;
  }
  const { sample = 'none; it is only slow' } = runs.at(-1);
  throw new Error(
    `${deployment.server.name} gave too few right answers to ${workload.name}. A wrong one: ${sample}`,
  );
}

/**
 * Measures each contender, `{ name, deployment, connections }`, once in every round. Only one is awake
 * at a time, and each round starts with another, so that drift in the machine falls on all alike.
 * With `keepAwake` the others idle instead, and so need no warming after the first round, unless users take turns:
 * their kept answers end with a TTL, and a round is too short to make them all anew.
 */
export async function compare(stack, workload, contenders, options) {
  const { rounds, seconds, warmUpSeconds, smoke, keepAwake, say } = options;
  const entries = contenders.map((contender) => ({ ...contender, warmUps: [], rounds: [] }));
  const processes = contenders.map(({ deployment }) => deployment.processes[0]);
  const staysWarm = keepAwake && !workload.load(stack.fixtures).cycle;
  const wakeOnly = (awake) => processes.forEach((each) => (each === awake ? each.resume() : each.pause()));

  for (let round = 0; round < rounds; round++) {
    const start = Math.floor((round * entries.length) / rounds);
    for (const entry of [...entries.slice(start), ...entries.slice(0, start)]) {
      const { deployment, connections } = entry;
      const isOurs = deployment.server.role === 'breakwater';
      if (!keepAwake) {
        wakeOnly(deployment.processes[0]);
        if (isOurs) await deployment.database.settle(WAKE_MS);
      }
      // Breakwater admits only what it has seen before, and lets go of it while paused. The peers do neither.
      const passes = smoke ? 0 : Number(round === 0) + Number(isOurs);
      const warmth = { seconds: round === 0 ? warmUpSeconds : REWARM_SECONDS, passes };
      if (round === 0 || smoke || !staysWarm)
        entry.warmUps.push(...(await warmUp(stack, deployment, workload, { connections, ...warmth })));

      // A smoke run needs only some right answers, which the warm-up has waited for.
      const measured = smoke
        ? entry.warmUps.pop()
        : await runOnce(stack, deployment, workload, { connections, seconds });
      entry.rounds.push(measured);
      say(`${workload.name}, round ${round + 1}, ${entry.name}: ${describe(measured)}`);
    }
  }
  for (const each of processes) each.resume();
  return Promise.all(entries.map((entry) => summarise(stack, workload, entry)));
}

export async function summarise({ fixtures }, workload, { name, deployment, connections, warmUps, rounds }) {
  const all = [...warmUps, ...rounds];
  const middle = (figure) => median(rounds.map((run) => run[figure]));
  const total = (count) => sum(all.map((run) => run[count]));

  const lost = (await workload.audit?.(deployment.database, fixtures, total('right'))) ?? 0;
  return {
    name,
    server: deployment.server.name,
    connections,
    perSecond: middle('perSecond'),
    p99Ms: middle('p99Ms'),
    statementsPerRequest: middle('statementsPerRequest'),
    cpuMicros: middle('cpuMicros'),
    wrkCpuShare: middle('wrkCpuShare'),
    rssMb: Math.max(...rounds.map((run) => run.rssMb)),
    wrong: total('wrong') + lost,
    failed: total('failed'),
    signUps: total('signUps'),
    missed: total('missed'),
    sample: all.find((run) => run.sample)?.sample,
    rounds,
  };
}
