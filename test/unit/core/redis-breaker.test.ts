import { CircuitState } from 'cockatiel';
import * as assert from 'uvu/assert';
import { RecentFailures } from '../../../src/core/redis/breaker.js';
import { suite } from '../../support/suite.js';

const test = suite("Redis's breaker");

/** Whether each of three failures opens it, when a success follows each after `gapMs`. */
function opensWith(gapMs: number, circuit = CircuitState.Closed): boolean[] {
  let nowMs = 0;
  const breaker = new RecentFailures({ monotonic: () => nowMs });
  return [1, 2, 3].map(() => {
    const opens = breaker.failure();
    nowMs += gapMs;
    breaker.success(circuit);
    return opens;
  });
}

test('successes on other shards do not keep it closed', () =>
  assert.equal(opensWith(150), [false, false, true]));

test('failures far apart do not add up', () => assert.equal(opensWith(1001), [false, false, false]));

test('a trial call that succeeds starts the count again', () =>
  assert.equal(opensWith(0, CircuitState.HalfOpen), [false, false, false]));

test.run();
