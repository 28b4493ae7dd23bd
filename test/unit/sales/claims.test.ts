/** Constraints would catch a wrong decision and have the group tried again in parts, so only these tests see one. */
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { outcomes, places, take, units } from './judges.js';

const stock = (sku, more = {}) => units([{ id: 'a', perUserLimit: 3, ...sku }], more);
const PLACE = { id: 'r', saleId: 'a', userId: 'old', status: 'CONFIRMED', quantity: 1, isActive: true };

test('places go in arrival order, one to each user, and each activity counts its own', () => {
  const judge = places(
    ['a', 'b'].map((id) => ({ id, free: 2 })),
    { owned: [['a', 'old', 1, 'r']] },
  );
  const claims = [...['old', 'ada', 'ada', 'bob', 'eve'].map((user) => take(user)), take('old', 'b')];
  assert.is(outcomes(judge, claims), 'ALREADY_REGISTERED OK ALREADY_REGISTERED OK SOLD_OUT OK');
  assert.equal(
    Array.from(judge.ledger.changes, ([id, { free }]) => [id, free]),
    [
      ['a', -2],
      ['b', -1],
    ],
  );
});

test('a cancellation frees its place once, for those behind it, and only under its lock', () => {
  const judge = places([{ id: 'a', sold: 1 }], { owned: [['a', 'old', 1, 'r']], named: [PLACE] });
  const cancel = (ownerId, found?) => ({ kind: 'cancel', ids: ['r'], ownerId, found });
  const claims = [
    cancel('eve', [PLACE]),
    cancel('old'),
    take('ada'),
    cancel('old', [PLACE]),
    cancel('old', [PLACE]),
  ];
  assert.is(outcomes(judge, claims), 'NOT_FOUND requeued SOLD_OUT OK ALREADY_CANCELLED');
  assert.is(outcomes(judge, [take('old'), take('bob'), take('joy')]), 'ALREADY_REGISTERED OK SOLD_OUT');
});

test('units go in arrival order, within each limit, and a small order may follow a refused large one', () => {
  const claims = [
    ['old', 1],
    ['ada', 2],
    ['ada', 2],
    ['bob', 3],
    ['eve', 2],
    ['joy', 1],
  ].map(([user, quantity]) => take(user, 'a', quantity));
  assert.is(
    outcomes(stock({ free: 4 }, { owned: [['a', 'old', 3]] }), claims),
    'LIMIT_REACHED OK LIMIT_REACHED SOLD_OUT OK SOLD_OUT',
  );
});

test('an order is paid once in a group, and its refund waits for the next', () => {
  const named = [{ id: 'o', saleId: 'a', userId: 'ada', status: 'HELD', quantity: 2, isActive: true }];
  const judge = stock({ held: 2 }, { named });
  const move = (kind, more = {}) => ({ kind, ids: ['o'], found: named, ...more });
  const byOwner = move('cancel', { ownerId: 'ada', onlyIfHeld: true });
  assert.is(
    outcomes(judge, [
      move('confirm'),
      move('confirm'),
      byOwner,
      move('cancel'),
      move('confirm'),
      take('bob'),
    ]),
    'OK ALREADY_CONFIRMED ALREADY_CONFIRMED requeued ALREADY_CONFIRMED SOLD_OUT',
  );
  const { free, held, sold } = judge.ledger.changes.get('a');
  assert.equal([judge.ledger.moved.get('o').status, free, held, sold], ['CONFIRMED', 0, -2, 2]);
});

test('due holds are ended for an order that is short, only once, and a sweep behind it still commits that', () => {
  const judge = stock({ held: 2 }, { due: [['a', 'o', 2]] });
  const claims = [take('ada', 'a', 3), take('ada'), { kind: 'sweep', saleId: 'a' }, take('bob'), take('eve')];
  assert.is(outcomes(judge, claims), 'SOLD_OUT OK OK OK SOLD_OUT');
  assert.equal([...judge.ledger.moved], [['o', { status: 'EXPIRED' }]]);
});

const sizes = (more) =>
  units(
    ['a', 'b'].map((id) => ({ id, free: 5, perUserLimit: 3, parent: { id: 'p', perUserLimit: 3 } })),
    more,
  );
const locked = (claim) => ({ ...claim, parentIds: ['p'] });

test("a product's limit counts what the group has given, and needs the product's lock", () => {
  const judge = sizes({ ownedInParent: [['p', 'ada', 1]] });
  const cart = (quantity) => ({
    kind: 'cart',
    userId: 'ada',
    items: [
      { saleId: 'a', quantity: 1 },
      { saleId: 'b', quantity },
    ],
  });
  assert.equal(
    [outcomes(judge, [take('ada'), locked(cart(2))]), judge.ledger.changes.size],
    ['requeued LIMIT_REACHED', 0],
  );
  assert.is(outcomes(judge, [cart(1), take('ada'), take('bob', 'a', 3)].map(locked)), 'OK LIMIT_REACHED OK');
});

test('a payment needs that lock too, and revivals share the limit and the stock', () => {
  const named = ['o', 'q'].map((id) => ({ id, saleId: 'a', userId: 'ada', status: 'EXPIRED', quantity: 2 }));
  const revive = (...ids) => ({ kind: 'confirm cart', ids, found: named, revive: true });
  assert.is(
    outcomes(sizes({ named }), [revive('o'), ...[revive('o', 'q'), revive('o'), revive('q')].map(locked)]),
    'requeued LIMIT_REACHED OK LIMIT_REACHED',
  );
  assert.is(
    outcomes(stock({ free: 3, perUserLimit: 9 }, { named }), [revive('o', 'q'), revive('q')]),
    'SOLD_OUT OK',
  );
});

test('a series counts what the group has given and taken back', () => {
  const judge = places(
    ['a', 'b', 'c'].map((id) => ({ id, free: 2, sold: 1, parent: { id: 'p', perUserLimit: 1 } })),
    { ownedInParent: [['p', 'old', 1]], named: [PLACE] },
  );
  const swap = (saleId) => ({ ...take('old', saleId), kind: 'swap', ids: ['r'], found: [PLACE] });
  const claims = [take('ada'), take('ada', 'b'), take('old', 'b'), swap('b'), swap('c'), take('old', 'c')];
  assert.is(
    outcomes(judge, claims.map(locked)),
    'OK LIMIT_REACHED LIMIT_REACHED OK ALREADY_CANCELLED LIMIT_REACHED',
  );
});

const SERVE = { kind: 'serve', saleIds: ['a'] };
const lines = [{ saleId: 'a', mode: 'IN_ORDER', lastTicket: 3, undrawn: 0 }];

for (const [name, judgeOf] of Object.entries({ places, units })) {
  const withLine = (sale, more = {}) => judgeOf([{ id: 'a', perUserLimit: 1, ...sale }], { lines, ...more });

  test(`${name} that are due to the line are not on offer, from the moment of joining`, () => {
    const claims = [take('ada'), { ...take('bob'), kind: 'join' }, take('eve')];
    assert.is(outcomes(withLine({ free: 3, waiting: 1 }), claims), 'OK OK SOLD_OUT');
  });

  test(`a line is served in order while there are ${name}, past those who left in the same group`, () => {
    const next = ['ada', 'old', 'bob', 'eve'].map((id, n) => ({
      id,
      userId: id,
      saleId: 'a',
      status: 'WAITING',
      rank: 2 * n + 1,
    }));
    const state = { next, leaving: next, owned: [['a', 'old', 1]] };
    const judge = withLine({ free: 1, waiting: 4 }, state);
    const leave = (entryId) => ({ kind: 'leave', entryId, saleId: 'a' });
    assert.is(
      outcomes(judge, [leave('ada'), SERVE, SERVE, leave('bob')]),
      'OK OK NOT_FOUND ALREADY_CONFIRMED',
    );
    assert.equal(
      Array.from(judge.lines.ended.values(), ({ status }) => status),
      ['LEFT', 'SKIPPED', 'SERVED'],
    );
    const { waiting, passed } = judge.ledger.changes.get('a');
    assert.equal([waiting, passed], [-3, 6]);
    for (const window of [{ paused: true }, { phase: 'PAST' }, { phase: 'UPCOMING' }])
      assert.is(outcomes(withLine({ free: 1, waiting: 4, ...window }, state), [SERVE]), 'NOT_FOUND');
  });
}

test.run();
