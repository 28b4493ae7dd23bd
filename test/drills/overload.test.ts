/**
 * At full length: For 30 s, an instance with a 256 MB heap is sent ten times what it was just measured to serve: slow
 * writes, then queries of 4,000 fields.
 *
 * What must hold: Every request is served or gets `UNAVAILABLE`. The live heap grows by at most a quarter in the
 * second half. The queues empty.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { createDatabase, eventually, FULL_DRILLS, httpClient, type Json } from '../support/index.js';
import { type Database, type Instance, startInstance, suite } from '../support/index.js';
import { ADMIN, type Call, codeOf, persist, rename, tally, times } from './kit/calls.js';
import { addActivities } from './kit/data.js';
import { figure, sized, timed } from './kit/figures.js';
import { startLoops } from './kit/loops.js';

const test = suite('Overload');

const FLOOD_MS = sized(1500, 30_000);
const MAX_IN_FLIGHT = 12_000;
const MAX_RUNNING = 30;
const LIVE_HEAP = new URL('kit/live-heap.js', import.meta.url).href;
/** With the default queues, a short flood would be waited out and nothing shed. */
const QUEUES = sized({ MAX_RUNNING_OPERATIONS: String(MAX_RUNNING), MAX_WAITING_REQUESTS: '20' }, {});
const PAGE = 'activities(first: 100) { nodes { id title status remaining viewerRegistration { id } } }';
const PAGES = `{ ${times(8, (index) => `page${index}: ${PAGE}`).join(' ')} }`;

/** Both are dear on purpose, so that one machine can send ten times what it can serve. */
const floods: { name: string; call(ids: string[], index: number): Call }[] = [
  { name: 'Overload of Postgres', call: (ids, index) => rename(ids[index % ids.length]!, `Take ${index}`) },
  // The variable makes each request another, or all would be given one kept answer.
  { name: 'Overload of the processor', call: (_, index) => (client) => client.gql(PAGES, { index }, ADMIN) },
];

const isSample = (line: string) => line.startsWith('{"heapMb"');

const verdictOn = (answer: Json): string =>
  !answer.errors
    ? 'served'
    : answer.errors[0].extensions?.retryAfterMs > 0
      ? codeOf(answer)!
      : answer.errors[0].message;

let database: Database, instance: Instance, ids: string[];

test.before(async () => {
  database = await createDatabase();
  ids = await addActivities(database, 100);
  await database.query(`create function slow() returns trigger language plpgsql
      as $$ begin perform pg_sleep(0.08); return new; end $$;
    create trigger slow before update on activity for each row execute function slow()`);
  instance = await startInstance(
    { DATABASE_URL: database.url, ...QUEUES },
    { nodeFlags: ['--max-old-space-size=256', '--expose-gc', '--import', LIVE_HEAP] },
  );
});

test('a few large queries fill the running operations, so the rest wait where they can be shed', async () => {
  const small = await startInstance({
    DATABASE_URL: database.url,
    MAX_RUNNING_OPERATIONS: String(MAX_RUNNING),
  });
  const blocker = await database.connect();
  await blocker.query('begin; lock table registration');
  const answers = times(20, () =>
    persist(
      (client) => client.gql(PAGES, {}, ADMIN),
      () => small,
    ),
  );
  await eventually(async () => (await small.metrics()).value('breakwater_operations_running') >= MAX_RUNNING);
  await blocker.query('rollback');
  for (const page of await Promise.all(answers)) assert.is(page.nodes.length, 100);
});

for (const { name, call } of floods.slice(0, FULL_DRILLS ? undefined : 1)) {
  test(`${name}: ten times what it can serve is shed, in flat memory, and it recovers`, async () => {
    // A client has at most 1,024 connections, and would do the queueing itself.
    const clients = times(MAX_IN_FLIGHT / 1000, () => httpClient(instance.url));
    let sent = 0;
    const send = async () => verdictOn(await call(ids, ++sent)(clients[sent % clients.length]!));

    const steady = startLoops(times(10, () => async () => assert.is(await send(), 'served')));
    await steady.more(10, sized(0, 2000));
    const before = sent;
    const [steadyMs] = await timed(() => steady.more(20, sized(0, 2000)));
    const perMs = (sent - before) / steadyMs;
    await steady.stop();

    const began = performance.now();
    // A collection is dear, so the rest between two starts only when the first has ended.
    const watcher = startLoops([
      async () => {
        const lines = instance.logs.length;
        process.kill(instance.pid, 'SIGUSR2');
        await eventually(() => instance.logs.slice(lines).some(isSample), { timeoutMs: 60_000 });
        await sleep(sized(200, 3000));
      },
    ]);
    // By the clock and not by the answers, as a crowd does.
    const answers: Promise<string>[] = [];
    for (let elapsedMs = 0; elapsedMs < FLOOD_MS;) {
      elapsedMs = performance.now() - began;
      while (answers.length < elapsedMs * perMs * 10) answers.push(send().catch(String));
      await sleep(5);
    }
    const [recoveryMs, verdicts] = await timed(async () => {
      const counts = tally(await Promise.all(answers));
      await eventually(async () => (await send()) === 'served');
      return counts;
    });
    await watcher.stop();

    assert.equal(Object.keys(verdicts).sort(), ['UNAVAILABLE', 'served']);
    await eventually(async () => {
      const metrics = await instance.metrics();
      for (const queue of ['requests_waiting', 'operations_running', 'gate_waiting']) {
        assert.is(metrics.value(`breakwater_${queue}`), 0, queue);
      }
    });
    const samples = instance.logs
      .splice(0)
      .filter(isSample)
      .map((line) => JSON.parse(line));
    const peak = (key: string, untilMs = Infinity) =>
      Math.max(...samples.map((at) => (at.atMs - samples[0].atMs <= untilMs ? at[key] : 0)));
    const halfway = peak('heapMb', FLOOD_MS / 2);
    figure(`${name}: can serve`, perMs * 1000, 'a second');
    figure(
      `${name}: served during the flood`,
      (1000 * verdicts.served!) / (FLOOD_MS + recoveryMs),
      'a second',
    );
    figure(`${name}: shed`, (100 * verdicts.UNAVAILABLE!) / answers.length, '%');
    figure(`${name}: live heap, peak of the first half`, halfway, 'MB');
    figure(`${name}: live heap, peak`, peak('heapMb'), 'MB', halfway * 1.25);
    figure(`${name}: resident memory, peak`, peak('residentMb'), 'MB');
    figure(`${name}: from the flood's end until all is answered`, recoveryMs, 'ms');
  });
}

test.run();
