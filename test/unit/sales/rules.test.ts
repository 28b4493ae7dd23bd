import { test } from 'uvu';
import * as assert from 'uvu/assert';
import {
  joinRefusal,
  onOffer,
  passesLimit,
  phaseOf,
  windowRefusal,
} from '../../../src/sales/inventory/rules.js';

const PHASES = ['UPCOMING', 'CURRENT', 'PAST'];

test('a sale opens and closes at its instants', () => {
  const at = (now, closesAt = 20) => phaseOf({ opensAt: 10, closesAt }, (instant) => instant <= now);
  assert.equal(
    [at(9), at(10), at(19), at(20), at(99, null)],
    ['UPCOMING', 'CURRENT', 'CURRENT', 'PAST', 'CURRENT'],
  );
});

test('closing outranks a pause, and a pause the opening', () => {
  const refusals = (paused) => PHASES.map((phase) => windowRefusal({ phase, paused }));
  assert.equal(refusals(false), ['NOT_OPEN', null, 'CLOSED']);
  assert.equal(refusals(true), ['PAUSED', 'PAUSED', 'CLOSED']);
});

test('only a draw takes entries before the opening', () => {
  const refusals = (line) => PHASES.map((phase) => joinRefusal({ phase }, line));
  assert.equal(refusals({ mode: 'DRAW' }), [null, null, 'CLOSED']);
  assert.equal(refusals({ mode: 'IN_ORDER' }), ['NOT_OPEN', null, 'CLOSED']);
  for (const line of [undefined, { mode: 'OFF' }]) assert.equal(refusals(line), Array(3).fill('NO_WAITLIST'));
});

test("a user may reach a sale's limit and its parent's, and pass neither", () => {
  const sale = { perUserLimit: 2, parent: { perUserLimit: 3 } };
  assert.equal(
    [passesLimit(sale, 2, 3), passesLimit(sale, 3, 3), passesLimit(sale, 2, 4)],
    [false, true, true],
  );
  assert.is(passesLimit({ parent: null }, 1e9, 1e9), false);
});

test('units are reserved for the line from opening to closing', () => {
  const offered = (waiting) => PHASES.map((phase) => onOffer({ phase, free: 3, waiting }));
  assert.equal(
    [offered(1), offered(5)],
    [
      [3, 2, 3],
      [3, 0, 3],
    ],
  );
});

test.run();
