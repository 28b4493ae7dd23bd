import { setImmediate } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Refusals } from '../../../src/server/admission/refusals.js';

const requestWith = (headersLength = 100) => ({
  body: '{}',
  headersLength,
  startedAtMs: performance.now(),
  incoming: { url: '/graphql', headers: { authorization: 'Bearer token' } },
});

test('a few refusals go at once, and a flood is held without its bodies, up to a bound', async () => {
  const refusals = new Refusals(5);
  const requests = [
    ...Array(12)
      .fill(0)
      .map(() => requestWith()),
    requestWith(3000),
    ...Array(7)
      .fill(0)
      .map(() => requestWith()),
  ];
  const sent = [];
  const all = requests.map(
    (request, index) => new Promise((resolve) => refusals.add(request, () => resolve(sent.push(index)))),
  );
  const held = [10, 11, 13, 14, 15];
  assert.equal(
    sent,
    [...requests.keys()].filter((index) => !held.includes(index)),
  );
  assert.ok(
    held.every((index) => requests[index].body === '' && !requests[index].incoming.headers.authorization),
  );
  await Promise.all(all);
  assert.equal(sent.slice(-5), held);
});

test('a large flood is let go at a steady rate, and none is held beyond eight seconds', async () => {
  const refusals = new Refusals(10_000);
  let [sent, nowMs] = [0, 0];
  performance.now = () => nowMs;
  try {
    for (let count = 0; count < 1010; count++) refusals.add(requestWith(), () => sent++);
    async function sentAfterTickAt(timeMs: number) {
      nowMs = timeMs;
      for (const before = sent; sent === before;) await setImmediate();
      return sent;
    }
    assert.is(sent, 10);
    assert.is(await sentAfterTickAt(2000), 35);
    assert.is(await sentAfterTickAt(7999), 60);
    assert.is(await sentAfterTickAt(8000), 1010);
  } finally {
    delete performance.now;
  }
});

test('a request that has already waited long is refused at once, even in a flood', () => {
  const refusals = new Refusals(100);
  let sent = 0;
  for (let count = 0; count < 50; count++)
    refusals.add({ ...requestWith(), startedAtMs: performance.now() - 6000 }, () => sent++);
  assert.is(sent, 50);
});

test.run();
