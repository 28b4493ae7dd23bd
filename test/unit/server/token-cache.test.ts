import * as assert from 'uvu/assert';
import { digestOf, tokenCache } from '../../../src/server/auth/token-cache.js';
import { suite } from '../../support/suite.js';

const test = suite('the cache of verified tokens');

const keyOf = (number: number) => digestOf(`Bearer ${String(number).padStart(790, 'x')}`);

function heldOf(count: number, cache = tokenCache(), roles: string[] = []) {
  const caller = { id: 'x'.repeat(36), name: 'Ada Lovelace', email: 'ada@mail.example', roles };
  const numbers = Array.from({ length: count }, (_, number) => number);
  for (const number of numbers) cache.set(keyOf(number), { caller, number });
  return numbers.filter((number) => cache.get(keyOf(number))?.number === number);
}

test("it holds a crowd of 50,000 with a provider's long tokens, in the room of a small heap", () => {
  assert.is(heldOf(50_000, tokenCache(24 * 2 ** 20)).length, 50_000);
});

test('past its bound the oldest go, and sooner when their callers are large', () => {
  assert.equal(heldOf(100, tokenCache(1500)), [97, 98, 99]);
  assert.equal(heldOf(100, tokenCache(1500), ['x'.repeat(500)]), [99]);
});

test.run();
