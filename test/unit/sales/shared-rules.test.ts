/** A shared capacity, requirements, prices and calling off, as a group judges them. */
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { byLongestWait, entriesAhead } from '../../../src/sales/inventory/rules.js';
import { outcomes, places, take, units } from './judges.js';

const locked = (claim) => ({ ...claim, parentIds: ['p'] });
const judged = (judge, claims) => outcomes(judge, claims.map(locked));

/** SKUs a, b and c of one product, each with nine free units unless it says otherwise. */
function product(rules, skus = [], more = {}) {
  const ids = ['a', 'b', 'c'];
  const lines = ids.map((saleId) => ({ saleId, mode: 'IN_ORDER', lastTicket: 9, undrawn: 0 }));
  const parent = { id: 'p', ...rules };
  return units(
    ids.map((id, position) => ({ id, position, free: 9, parent, ...skus[position] })),
    { lines, ...more },
  );
}

const cart = (...quantities) => ({
  kind: 'cart',
  userId: 'ada',
  items: quantities.map((quantity, n) => ({ saleId: 'abc'[n], quantity })),
});
const join = (userId, saleId = 'a') => ({ ...take(userId, saleId), kind: 'join' });
const order = (id, status, more = {}) => ({
  id,
  saleId: 'a',
  userId: id,
  status,
  quantity: 1,
  isActive: status !== 'EXPIRED',
  ...more,
});
const on = (kind, holding, more = {}) => ({ kind, ids: [holding.id], found: [holding], ...more });

test('held, sold and written-off units fill a capacity, for orders, carts and revivals', () => {
  const late = order('late', 'EXPIRED');
  const judge = product({ capacity: 6 }, [{ held: 1 }, { sold: 1 }, { writtenOff: 1 }], { named: [late] });
  assert.is(
    judged(judge, [
      cart(2, 2),
      cart(1, 1),
      take('bob', 'c', 2),
      take('bob', 'c'),
      on('confirm', late, { revive: true }),
    ]),
    'SOLD_OUT OK SOLD_OUT OK SOLD_OUT',
  );
});

test("a cancellation gives room back, a write-off does not, and another SKU's due hold does", () => {
  const [paid, lost] = [order('paid', 'CONFIRMED'), order('lost', 'CONFIRMED')];
  const judge = product({ capacity: 3 }, [{ sold: 2 }, { held: 1 }], {
    named: [paid, lost],
    due: [['b', 'o', 1]],
  });
  const ask = take('bob', 'c');
  assert.is(
    judged(judge, [ask, ask, on('cancel', lost, { restock: false }), ask, on('cancel', paid), ask]),
    'OK SOLD_OUT OK SOLD_OUT OK OK',
  );
});

test("what is due to one SKU's line is on offer in no other", () => {
  const offered = (a) =>
    judged(product({ capacity: 3 }, [a]), [take('x', 'b'), take('y', 'b'), take('z', 'b')]);
  assert.is(offered({ waiting: 2 }), 'OK SOLD_OUT SOLD_OUT');
  assert.is(offered({ waiting: 2, paused: true }), 'OK SOLD_OUT SOLD_OUT');
  assert.is(offered({ waiting: 2, free: 1 }), 'OK OK SOLD_OUT');
  assert.is(offered({ waiting: 2, phase: 'UPCOMING' }), 'OK OK OK');
});

/** Who is served, given when each entry of each line began to wait. */
function served(capacity, waited, skus = [], more = {}) {
  const next = Object.entries(waited).flatMap(([saleId, times]) =>
    times.map((sinceMs, n) => ({
      id: saleId + n,
      userId: saleId + n,
      saleId,
      status: 'WAITING',
      rank: n + 1,
      sinceMs,
    })),
  );
  const states = ['a', 'b', 'c'].map((id, n) => ({ waiting: waited[id]?.length ?? 0, ...skus[n] }));
  const judge = product({ capacity }, states, { next, ...more });
  judged(judge, [{ kind: 'serve', saleIds: Object.keys(waited) }]);
  return judge.ledger.made.map(({ userId }) => userId).join(' ');
}

test('a free unit goes to the longest wait, and lines that tie alternate, also across groups', () => {
  assert.is(served(3, { a: [2, 5], b: [1, 3, 4] }), 'b0 a0 b1');
  assert.is(served(4, { a: [0, 0, 0], b: [0, 0], c: [0] }), 'a0 b0 c0 a1');
  assert.is(served(2, { a: [0, 0], b: [0, 0] }, [{ served: 1, held: 1 }]), 'b0');
  assert.is(served(3, { a: [1, 2, 3], b: [4, 5] }, [{ free: 1 }]), 'a0 b0 b1');
});

test('a paused line keeps the units that its entries would get, and holds up no other', () => {
  const paused = [{ paused: true, waiting: 3 }];
  const waits = (...times) => ({ waits: times.map((sinceMs) => ['a', sinceMs, times.length === 1 ? 3 : 1]) });
  assert.is(served(4, { b: [2, 4, 6] }, paused, waits(1, 3, 5)), 'b0 b1');
  assert.is(served(3, { b: [4, 5] }, paused, waits(1, 2, 3)), '');
  assert.is(served(3, { b: [0, 0, 0] }, paused, waits(0)), 'b0');
});

test('a line whose entries were not all read loses no unit to a later entry', () => {
  assert.is(served(3, { a: [1], b: [9, 9] }, [{ waiting: 5 }]), 'a0');
});

test('counting the entries ahead agrees with comparing them one by one', () => {
  const times = [1, 2, 2, 2, 3];
  for (let n = 0; n < 5 * 8 * 2; n++) {
    const entry = { sinceMs: n % 5, servedBefore: Math.floor(n / 5) % 8, position: n < 40 ? 0 : 2 };
    const ahead = times.filter(
      (sinceMs, k) => byLongestWait({ sinceMs, servedBefore: 2 + k, position: 1 }, entry) < 0,
    );
    assert.is(
      entriesAhead(entry, { served: 2, position: 1 }, [
        [1, 1],
        [2, 3],
        [3, 1],
      ]),
      ahead.length,
    );
  }
});

test("a user waits in only so many of a product's lines, and leaving one frees it", () => {
  const leaving = [{ id: 'e', saleId: 'a', userId: 'ada', status: 'WAITING' }];
  const judge = product({ entriesPerUser: 2 }, [{ waiting: 1 }], {
    leaving,
    waitingInParent: [['p', 'ada', 1]],
  });
  const leave = { kind: 'leave', saleId: 'a', entryId: 'e', callerId: 'admin' };
  assert.is(
    judged(judge, [join('ada', 'b'), join('ada', 'c'), leave, join('ada', 'c')]),
    'OK LIMIT_REACHED OK OK',
  );
  assert.is(judge.lines.ended.get('e').removed, true);
});

for (const [name, judgeOf] of Object.entries({ places, units })) {
  const lines = [{ saleId: 'a', mode: 'IN_ORDER', lastTicket: 0, undrawn: 0 }];

  test(`${name} need all that their sale requires, unless an admin acts`, () => {
    const sale = { id: 'a', free: 9, requiresCode: true, requiresRole: 'member', requiresProductId: 't' };
    const judge = judgeOf([sale], {
      lines,
      codes: [['k', 'a', 'right', 2]],
      purchases: ['ada', 'bob', 'cy'].map((user) => ['a', user]),
    });
    const ask = (claim, more = {}) => ({
      ...claim,
      codeDigest: 'right',
      roles: ['member'],
      readsPurchases: true,
      ...more,
    });
    const lacking = [
      { codeDigest: 'wrong' },
      { codeDigest: undefined },
      { roles: ['admin'] },
      { userId: 'eve' },
    ];
    for (const more of lacking)
      assert.is(
        outcomes(judge, [ask(take('ada'), more), ask(join('ada'), more)]),
        'NOT_ELIGIBLE NOT_ELIGIBLE',
      );
    assert.is(
      outcomes(judge, [
        take('ada'),
        ask(take('ada')),
        ask(join('bob')),
        ask(take('cy')),
        ask(take('eve'), { isByAdmin: true }),
      ]),
      'requeued OK OK NOT_ELIGIBLE OK',
    );
    assert.equal([...judge.ledger.codes.changes], [['k', 2]]);
  });

  test(`an admin takes ${name} outside the window, but not from a line, a draw or a sale that is called off`, () => {
    const outcome = (sale, line = {}) =>
      outcomes(judgeOf([{ id: 'a', free: 1, ...sale }], { lines: [{ ...lines[0], ...line }] }), [
        { ...take('ada'), isByAdmin: true },
      ]);
    const upcoming = { phase: 'UPCOMING', hasOpened: false };
    assert.equal(
      [outcome({ phase: 'PAST' }), outcome({ paused: true }), outcome(upcoming, { awaitsDraw: true })],
      ['OK', 'OK', 'OK'],
    );
    assert.equal(
      [
        outcome({ waiting: 1 }),
        outcome(upcoming, { awaitsDraw: true, lastTicket: 1 }),
        outcome({ isCalledOff: true }),
      ],
      ['SOLD_OUT', 'IN_USE', 'CLOSED'],
    );
  });
}

test("a code's uses come back from a due hold and a cancellation, and a revival takes them anew", () => {
  const [held, late] = [order('held', 'HELD', { codeId: 'k' }), order('late', 'EXPIRED', { codeId: 'k' })];
  const judge = units([{ id: 'a', free: 9, held: 3, requiresCode: true }], {
    codes: [['k', 'a', 'right', 0]],
    named: [held, late],
    due: [['a', 'o', 2, 'k']],
  });
  const ask = (quantity) => ({ ...take('ada', 'a', quantity), codeDigest: 'right' });
  const revive = on('confirm', late, { revive: true });
  assert.is(
    outcomes(judge, [ask(3), ask(2), revive, on('cancel', held), revive, ask(1)]),
    'NOT_ELIGIBLE OK NOT_ELIGIBLE OK OK NOT_ELIGIBLE',
  );
  assert.is(judge.ledger.codes.changes.get('k'), 0);
});

test('refusals come in their order: window, requirements, limit, stock, price', () => {
  const sale = { id: 'a', paused: true, requiresRole: 'member', perUserLimit: 1, free: 0, priceCents: 5 };
  const mends = [
    {},
    { paused: false },
    { requiresRole: null },
    { perUserLimit: 2 },
    { free: 2 },
    { priceCents: 0 },
  ];
  assert.equal(
    mends.map((mend) =>
      outcomes(units([Object.assign(sale, mend)]), [{ ...take('ada', 'a', 2), expectedPriceCents: 0 }]),
    ),
    ['PAUSED', 'NOT_ELIGIBLE', 'LIMIT_REACHED', 'SOLD_OUT', 'PRICE_CHANGED', 'OK'],
  );
});

test('a sale that is called off confirms, revives and extends nothing', () => {
  const named = ['HELD', 'EXPIRED', 'CANCELLED', 'CONFIRMED'].map((status) => order(status, status));
  const judge = units([{ id: 'a', free: 9, held: 1, sold: 1, phase: 'PAST', isCalledOff: true }], { named });
  const claims = [
    ...named.map((each) => on('confirm', each, { revive: true })),
    on('extend', named[0]),
    on('cancel', named[0]),
  ];
  assert.is(outcomes(judge, claims), 'CLOSED CLOSED CLOSED ALREADY_CONFIRMED CLOSED OK');
});

test.run();
