import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { WindowCounter } from '../../../src/core/support/window-counter.js';

test('a key that keeps calling is counted through any crowd, until its window ends', () => {
  const counter = new WindowCounter(3);
  for (let round = 1; round <= 10; round++) {
    assert.equal(counter.count('eve', 100, round), { calls: round, remainingMs: 101 - round });
    for (const other of ['a', 'b']) counter.count(other + round, 100, round);
  }
  assert.is(counter.count('a1', 100, 11).calls, 1, 'An idle key is forgotten');
  assert.equal(counter.count('eve', 100, 101), { calls: 1, remainingMs: 100 });
});

test.run();
