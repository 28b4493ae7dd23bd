import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { createDatabase, eventually, FULL_DRILLS, httpClient, type Json } from '../support/index.js';
import { startInstance, suite } from '../support/index.js';
import { ADMIN, type Call, codeOf, rename, tally, times } from './kit/calls.js';
import { addActivities } from './kit/data.js';
import { figure, sized, timed } from './kit/figures.js';
import { startLoops } from './kit/loops.js';

const test = suite('Overload');

const FLOOD_MS = sized(1500, 24_000);
const MAX_IN_FLIGHT = 12_000;
/** With the default queues, a short flood would be waited out and nothing shed. */
const QUEUES = sized({ MAX_RUNNING_OPERATIONS: '10', MAX_WAITING_REQUESTS: '20' }, {});
const PAGE = 'activities(first: 100) { nodes { id title status remaining viewerRegistration { id } } }';
const PAGES = `{ ${times(8, (index) => `page${index}: ${PAGE}`).join(' ')} }`;

/** Both are dear on purpose, so that one machine can send ten times what it can serve. */
const floods: { name: string; call(ids: string[], index: number): Call }[] = [
  { name: 'Overload of Postgres', call: (ids, index) => rename(ids[index % ids.length]!, `Take ${index}`) },
  { name: 'Overload of the processor', call: () => (client) => client.gql(PAGES, {}, ADMIN) },
];

const verdictOn = (answer: Json): string =>
  !answer.errors
    ? 'served'
    : answer.errors[0].extensions?.retryAfterMs > 0
      ? codeOf(answer)!
      : answer.errors[0].message;

for (const { name, call } of floods.slice(0, FULL_DRILLS ? undefined : 1)) {
  test(`${name}: ten times what it can serve is shed, in flat memory, and it recovers`, async () => {
    const database = await createDatabase();
    const ids = await addActivities(database, 100);
    await database.query(`create function slow() returns trigger language plpgsql
        as $$ begin perform pg_sleep(0.08); return new; end $$;
      create trigger slow before update on activity for each row execute function slow()`);
    const instance = await startInstance(
      { DATABASE_URL: database.url, ...QUEUES },
      { nodeFlags: ['--max-old-space-size=256'] },
    );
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

    const memory: { atMs: number; megabytes: number }[] = [];
    const began = performance.now();
    const watcher = startLoops([
      async () => {
        const megabytes = (await instance.metrics()).value('process_resident_memory_bytes') / 1e6;
        memory.push({ atMs: performance.now() - began, megabytes });
        await sleep(250);
      },
    ]);
    // By the clock and not by the answers, as a crowd does.
    const answers: Promise<string>[] = [];
    for (let elapsedMs = 0; elapsedMs < FLOOD_MS; elapsedMs = performance.now() - began) {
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
    const peakUntil = (ms: number) => Math.max(...memory.map((at) => (at.atMs <= ms ? at.megabytes : 0)));
    const halfway = peakUntil(FLOOD_MS / 2);
    figure(`${name}: can serve`, perMs * 1000, 'a second');
    figure(
      `${name}: served during the flood`,
      (1000 * verdicts.served!) / (FLOOD_MS + recoveryMs),
      'a second',
    );
    figure(`${name}: shed`, (100 * verdicts.UNAVAILABLE!) / answers.length, '%');
    figure(`${name}: peak memory in the first half`, halfway, 'MB');
    figure(`${name}: peak memory`, peakUntil(Infinity), 'MB', halfway * 1.25);
    figure(`${name}: from the flood's end until all is answered`, recoveryMs, 'ms');
  });
}

test.run();
