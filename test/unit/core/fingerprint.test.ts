import { buildSchema } from 'graphql';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fingerprint } from '../../../src/core/idempotency/fingerprint.js';

const ID = '0b6f3c1e-7c1d-4f0a-9a57-3f2d1c0b9e8a';

const printer = (more = '') => {
  const schema = buildSchema(`scalar Instant
    input Line { text: String! = "" at: Instant ids: [ID!] }
    type Query { buy(idempotencyKey: String!, id: ID, quantity: Int! = 1, lines: [Line!] ${more}): Int }`);
  return (args, field = 'buy') => fingerprint(field, schema.getQueryType().getFields().buy.args, args);
};
const print = printer();

test('spelling makes no difference', () => {
  assert.is(
    print({ idempotencyKey: 'a', id: ID, lines: [{ at: new Date('2031-03-04T10:00:00+08:00'), ids: [ID] }] }),
    print({
      lines: [{ ids: [ID.toUpperCase()], text: '', at: new Date('2031-03-04T02:00:00Z') }],
      quantity: 1,
      id: ` ${ID.toUpperCase()}`,
      idempotencyKey: 'b',
    }),
  );
});

test('every difference in meaning does', () => {
  const calls = [
    {},
    { id: null },
    { id: 'a' },
    { id: 'A' },
    { id: 'null' },
    { quantity: 2 },
    { lines: [] },
    { lines: [{}] },
    { lines: [{ at: null }] },
    { lines: [{ text: 'a' }, { text: 'b' }] },
    { lines: [{ text: 'b' }, { text: 'a' }] },
    { lines: [{ text: 'a"},{text:"b' }] },
  ];
  assert.is(new Set([...calls.map((args) => print(args)), print({}, 'sell')]).size, calls.length + 1);
});

test('a later release may add an argument with a default', () => {
  assert.is(printer(', gift: Boolean! = false')({ id: ID, gift: false }), print({ id: ID }));
});

test('fingerprints are stored, so they never change', () => {
  assert.is(
    print({ id: ID, quantity: 2, lines: [{ text: 'é', at: new Date(0) }] }),
    'HHDp0M6n3SWhjxa_Xtq8wW0BflqSN4pNIMCvDP2gTNg',
  );
});

test.run();
