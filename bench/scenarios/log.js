// What the change log costs: the writer whose rows fire its triggers, and each instance that follows it.
import { setTimeout as sleep } from 'node:timers/promises';
import { SPREAD_ACTIVITIES, switchTriggers } from '../harness/data.js';
import { connected } from '../harness/postgres.js';
import { cpuMs } from '../harness/process.js';
import { serverNamed } from '../harness/servers.js';
import { median, sum } from '../harness/statistics.js';

const CHANGES_PER_SECOND = [0, 1000, 10_000];
const WRITE_EVERY_MS = 50;

/** Gives one row in the log for each id. */
const TOUCH_SEATS = `update activity_seats set capacity = capacity + 1, remaining = remaining + 1
  where activity_id = any($1)`;
const ADD_REGISTRATIONS = `insert into registration (activity_id, user_id)
  select id, gen_random_uuid() from unnest($1::uuid[]) as id`;

const WRITES = [
  { name: 'Update a counter, in bulk', text: TOUCH_SEATS, statements: 1, rowsEach: SPREAD_ACTIVITIES },
  {
    name: 'Insert a registration, in bulk',
    text: ADD_REGISTRATIONS,
    statements: 1,
    rowsEach: SPREAD_ACTIVITIES,
  },
  { name: 'Update a counter, one to a commit', text: TOUCH_SEATS, statements: 200, rowsEach: 1 },
  { name: 'Insert a registration, one to a commit', text: ADD_REGISTRATIONS, statements: 200, rowsEach: 1 },
];

export async function log(stack, options) {
  const ids = stack.fixtures.spread.map(({ id }) => id);
  return {
    triggers: await triggerCost(stack, ids, options),
    following: await followingCost(stack, ids, options),
  };
}

async function triggerCost({ admin, small }, ids, { rounds, say }) {
  say('log, the triggers');
  const databases = { with: await admin.createDatabase(small), without: await admin.createDatabase(small) };
  await databases.without.query(switchTriggers('disable'));

  /** The sides alternate by statement: the wait for the disk drifts by more than a trigger costs. */
  async function compareOn(clients, { name, text, statements, rowsEach }) {
    const micros = { with: [], without: [] };
    for (let turn = 0; turn < rounds * statements; turn++) {
      const from = (turn * rowsEach) % ids.length;
      for (const side of turn % 2 ? ['with', 'without'] : ['without', 'with']) {
        const began = performance.now();
        await clients[side].query({ name, text, values: [ids.slice(from, from + rowsEach)] });
        micros[side].push(((performance.now() - began) * 1000) / rowsEach);
      }
    }
    return { name, withMicros: median(micros.with), withoutMicros: median(micros.without) };
  }

  const results = [];
  await connected(databases.with.url, (tracked) =>
    connected(databases.without.url, async (plain) => {
      for (const write of WRITES) results.push(await compareOn({ with: tracked, without: plain }, write));
    }),
  );
  await Promise.all(Object.values(databases).map((database) => database.drop()));
  return results;
}

async function followingCost(stack, ids, { rounds, seconds, say }) {
  const deployment = await stack.deploy(serverNamed('breakwater'));
  const { database, processes } = deployment;

  const results = await connected(database.url, async (writer) => {
    let written = 0;

    /** Writes at `rate` for `seconds`, and gives the CPU that the instance and its connections spent. */
    async function follow(rate) {
      const backends = (await database.backends())
        .map(({ pid }) => pid)
        .filter((pid) => pid !== writer.processID);
      const postgresBefore = new Map(backends.map((pid) => [pid, cpuMs(pid)]));
      const [instanceBefore, writtenBefore, began] = [cpuMs(processes[0].pid), written, performance.now()];

      const batch = (rate * WRITE_EVERY_MS) / 1000;
      for (let dueMs = WRITE_EVERY_MS; dueMs <= seconds * 1000; dueMs += WRITE_EVERY_MS) {
        const from = written % (ids.length - batch);
        if (batch > 0) written += (await writer.query(TOUCH_SEATS, [ids.slice(from, from + batch)])).rowCount;
        await sleep(Math.max(began + dueMs - performance.now(), 0));
      }

      const elapsed = (performance.now() - began) / 1000;
      // The pool may have closed idle connections meanwhile. The poller's stays.
      const alive = (await database.backends()).filter(({ pid }) => postgresBefore.has(pid));
      return {
        changesPerSecond: (written - writtenBefore) / elapsed,
        postgresMsPerSecond: sum(alive.map(({ pid }) => cpuMs(pid) - postgresBefore.get(pid))) / elapsed,
        instanceMsPerSecond: (cpuMs(processes[0].pid) - instanceBefore) / elapsed,
      };
    }

    // Unmeasured, so that the instance's compiler has done its work.
    await follow(CHANGES_PER_SECOND.at(-1));
    const runs = CHANGES_PER_SECOND.map(() => []);
    for (let round = 0; round < rounds; round++) {
      say(`log, following it, round ${round + 1}`);
      await database.settle(300);
      for (const [index, rate] of CHANGES_PER_SECOND.entries()) runs[index].push(await follow(rate));
    }
    const medians = (each) =>
      Object.keys(each[0]).map((figure) => [figure, median(each.map((run) => run[figure]))]);
    return runs.map((each) => Object.fromEntries(medians(each)));
  });
  await deployment.stop();
  return results;
}
