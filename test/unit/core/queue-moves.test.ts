/** Each test is the situation that one of the queues' mechanisms exists for, and fails without that mechanism. */
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { FOR_GOOD_MS, LOCK_TIMEOUT_MS, lockOn, PROMPT_MS, simulate } from './queue-simulation.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const held = (name, untilMs = FOR_GOOD_MS) => ({ name, untilMs });

function write(counter, atMs, more = {}) {
  const locks = [lockOn('counter', counter)];
  return { atMs, instance: 0, by: 'stock', locks, unnamed: [`sku ${counter}`], runMs: 5, ...more };
}

function play(writes, holds = []) {
  const inOrder = writes.toSorted((a, b) => a.atMs - b.atMs);
  return simulate(inOrder, holds, inOrder.at(-1).atMs + 6000);
}

function assertMadeWithin(limitMs, writes) {
  assert.equal([...new Set(writes.map(({ answer }) => answer))], ['made']);
  const longestMs = Math.max(...writes.map(({ waitedMs }) => waitedMs));
  assert.ok(longestMs <= limitMs, `One waited for ${longestMs} ms.`);
}

/** The other instance takes counter 0 back to back for three seconds. Ours has other counters to serve too. */
function rushElsewhere() {
  const theirs = times(3000, (ms) => write(0, ms, { instance: 1, runMs: 40 }));
  const others = times(1500, (index) => write(100 + (index % 20), index * 2));
  return [...theirs, ...others];
}

test('claims on different counters that come during one group share the next', async () => {
  const writes = times(200, (index) => write(index, index, { runMs: 15 }));
  await play(writes);
  const groups = writes.reduce((sum, { groupSize }) => sum + 1 / groupSize, 0);
  assert.ok(groups < 20, `They took ${groups} transactions.`);
});

test('a group that hangs does not hold up the claims that gather behind it', async () => {
  const later = write(1, 10);
  await play([write(0, 0, { runMs: 3000 }), later]);
  assertMadeWithin(PROMPT_MS, [later]);
});

test('an instance gets its turn at a counter that another takes back to back', async () => {
  const ours = times(20, (index) => write(0, 101 + index * 100));
  await play([...rushElsewhere(), ...ours]);
  assertMadeWithin(PROMPT_MS, ours);
});

test('it does so beside many queues that are stuck for good', async () => {
  const stuck = times(10, (index) => write(index + 1, 0));
  const ours = times(10, (index) => write(0, 1501 + index * 100));
  await play(
    [...stuck, ...rushElsewhere(), ...ours],
    stuck.map(({ unnamed }) => held(unnamed[0])),
  );
  assertMadeWithin(PROMPT_MS, ours);
});

test('more queues than there are connections get through together once their locks are free', async () => {
  const writes = times(800, (index) => write(index, 0));
  await play(
    writes,
    writes.map(({ locks }) => held(locks[0].name, 100)),
  );
  assertMadeWithin(100 + PROMPT_MS, writes);
});

test("turns that meet another lock than their counter's do not hold up its claims", async () => {
  const turns = times(4, (index) =>
    write(0, index, { instance: index % 2, by: 'turn', unnamed: ['product'] }),
  );
  const claims = times(80, (index) => write(0, 10 + index * 50));
  await play([...turns, ...claims], [held('product')]);
  assertMadeWithin(PROMPT_MS, claims);
  for (const { answer } of turns) assert.match(answer, 'a lock on product');
});

test('turns that stepped aside go in order once their lock is free, whatever lock another turn waits for', async () => {
  const stuck = write(0, 0, { by: 'turn', unnamed: ['series'] });
  const turns = times(3, (index) => write(0, 1 + index, { by: 'turn', unnamed: ['product'] }));
  await play([stuck, ...turns], [held('series'), held('product', 1000)]);
  assertMadeWithin(1000 + PROMPT_MS, turns);
  assert.equal(
    turns.map(({ commits }) => commits),
    [[0], [1], [2]],
  );
});

test('claims that meet a row which they did not name stay out of the groups of others', async () => {
  const stuck = times(8, (index) => write(index, 0));
  const others = times(200, (index) => write(100 + (index % 20), 500 + index * 5));
  await play(
    [...stuck, ...others],
    stuck.map(({ unnamed }) => held(unnamed[0])),
  );
  assertMadeWithin(LOCK_TIMEOUT_MS, others);
});

test('stuck queues take turns at their connections, so each learns that its lock is free', async () => {
  const stuck = times(20, (index) => write(index, 0));
  const freed = write(20, 0);
  await play([...stuck, freed], [...stuck.map(({ unnamed }) => held(unnamed[0])), held('sku 20', 1500)]);
  assertMadeWithin(1500 + 2 * PROMPT_MS, [freed]);
});

test('a locked table is tried once for all its queues, which leaves their counters free for turns', async () => {
  const claims = times(100, (index) => write(index, 0, { unnamed: ['table of orders'] }));
  const turns = times(100, (index) => write(index, 100 + index * 10, { by: 'turn' }));
  await play([...claims, ...turns], [held('table of orders')]);
  assertMadeWithin(PROMPT_MS, turns);
});

test('a job gives up on a stuck counter long before a caller does', async () => {
  const [job, caller] = [write(0, 0, { isJob: true }), write(0, 0)];
  await play([job, caller], [held('counter 0')]);
  for (const { answer } of [job, caller]) assert.match(answer, 'a lock on counter 0');
  assert.equal([job.waitedMs < PROMPT_MS, caller.waitedMs >= 5000], [true, true]);
});

test('long turns that had to wait for their locks leave the connections for waiting to others', async () => {
  const party = { name: 'long writes', share: 'under half', maxRunMs: FOR_GOOD_MS };
  const long = times(2, (index) => write(index + 1, 0, { by: 'turn', party, runMs: 4000 }));
  const short = write(0, 300, { by: 'turn' });
  await play([...long, short], [held('counter 1', 120), held('counter 2', 120), held('counter 0', 400)]);
  assertMadeWithin(PROMPT_MS, [short]);
});

test.run();
