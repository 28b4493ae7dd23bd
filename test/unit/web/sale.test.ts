/** What the sale page says and offers in each state. */
import { createHash, randomUUID } from 'node:crypto';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { hasRoom } from '../../../src/web/sale/cart.js';
import { faultOf, removalsOf } from '../../../src/web/sale/check-draw.js';
import { answersTo, faultIn, fieldFor } from '../../../src/web/sale/fields.js';
import { milestoneOf, offerOf } from '../../../src/web/sale/offer.js';
import { NOTHING } from '../../../src/web/sale/own.js';
import { lineMessageOf, placeMessageOf, shopMessageOf } from '../../../src/web/sale/standing.js';

const known = (own, current = true) => ({ kind: 'known', data: { ...NOTHING, ...own }, current, atMs: 1e12 });
const words = ({ text, detail }) => [text, detail].join(' ');

test('what cannot be confirmed is dated, and is never a no', () => {
  const place = (own) => placeMessageOf(known(own, false), false, undefined).text;
  assert.match(place({ registrationId: 'r' }), /^You have a place, as of .*2001/);
  assert.match(place({}), 'We cannot tell');
  const shop = (status) => shopMessageOf(known({ orders: [{ status, createdAt: '1' }] }, false), false).text;
  assert.match(shop('HELD'), 'Your order is held, as of');
  assert.match(shop('EXPIRED'), 'We cannot tell');
});

test('orders are summed up without leaving out a part, and an older cart that ended is not a part', () => {
  const cases = {
    'HELD@1 HELD@1': /^Your order is held/,
    'CONFIRMED@1 HELD@1': /^Part of your order is paid for. What is held/,
    'CONFIRMED@1 EXPIRED@1 CANCELLED@1':
      /^Part of your order is paid for. The rest has expired or was cancelled/,
    'HELD@1 CANCELLED@1': /^Part of your order is held. The rest was cancelled/,
    'CONFIRMED@2 EXPIRED@1': /^Your order is paid for/,
    'EXPIRED@2 CANCELLED@1': /^Your order has expired\. Nothing/,
  };
  for (const [given, expected] of Object.entries(cases)) {
    const orders = given.split(' ').map((it) => ({ status: it.split('@')[0], createdAt: it.split('@')[1] }));
    assert.match(words(shopMessageOf(known({ orders }), false)), expected);
  }
});

test('someone who joined the line after the draw is not told that they lost it', () => {
  const sale = { status: 'SOLD_OUT', opensAt: '2031-01-02T00:00:00Z' };
  const told = (createdAt) => words(lineMessageOf({ position: 3, createdAt }, sale, 'a place'));
  assert.match(told('2031-01-01T00:00:00Z'), 'The draw has not given you a place');
  assert.not.match(told('2031-01-03T00:00:00Z'), 'draw');
});

test('spaces, and a choice that is no longer offered, are no answer', () => {
  const questions = [
    { key: 'a', label: 'Club', required: true, choices: [] },
    { key: 'b', label: 'Size', required: true, choices: ['S'] },
  ];
  const [club, size] = questions.map(fieldFor);
  const blank = { [club.name]: ' \u3000', [size.name]: 'XL' };
  assert.equal(
    [faultIn(club, blank), faultIn(size, blank)],
    ['“Club” must be filled in.', '“Size” must be filled in.'],
  );
  assert.equal(answersTo(questions, blank), []);
  assert.equal(answersTo(questions, { [club.name]: ' Ely ' }), [{ key: 'a', value: 'Ely' }]);
  assert.match(faultIn(club, { [club.name]: 'x'.repeat(1001) }), 'at most');
});

test('a paused sale still counts down to its opening', () => {
  const sale = { status: 'PAUSED', opensAt: '2031-01-01T10:00:00Z', closesAt: '2031-01-02T10:00:00Z' };
  assert.equal(milestoneOf(sale, Date.parse('2031-01-01T09:00:00Z')), { event: 'Opens', at: sale.opensAt });
  assert.equal(milestoneOf(sale, Date.parse('2031-01-01T11:00:00Z')), { event: 'Closes', at: sale.closesAt });
});

test('a draw is offered only before it is made, and a line only when there is one', () => {
  const offer = (status, mode, drawSeed = null) => offerOf({ status, waitlist: { mode, drawSeed } });
  assert.equal(
    [offer('UPCOMING', 'DRAW'), offer('SOLD_OUT', 'DRAW', 's')],
    ['enter the draw', 'join the line'],
  );
  for (const given of [
    ['UPCOMING', 'DRAW', 's'],
    ['UPCOMING', 'IN_ORDER'],
    ['SOLD_OUT', 'OFF'],
    ['CLOSED', 'IN_ORDER'],
  ])
    assert.is(offer(...given), 'nothing');
});

test("a cart stops at the stock, at a size's limit and at the product's", () => {
  const [s, m] = [
    { id: 's', stock: 1, perUserLimit: 5 },
    { id: 'm', stock: 9, perUserLimit: 2 },
  ];
  const room = (sku, cart, perUserLimit = null) =>
    hasRoom({ skus: [s, m], perUserLimit }, sku, cart, [{ sku: m, quantity: 1 }]);
  assert.equal(
    [room(s, {}), room(s, { s: 1 }), room(m, {}), room(m, { m: 1 }), room(m, { s: 1 }, 2)],
    [true, false, true, false, false],
  );
});

test('the check of a draw finds another seed, commitment or order', async () => {
  const hash = (text) => createHash('sha256').update(text).digest('hex');
  const ids = Array.from({ length: 20 }, () => randomUUID()).sort((a, b) =>
    hash(`s:${a}`) < hash(`s:${b}`) ? -1 : 1,
  );
  const draw = { seed: 's', commitment: hash('s'), ids };
  assert.is(await faultOf(draw), undefined);
  assert.match(await faultOf({ ...draw, seed: 't' }), 'seed does not match');
  assert.match(await faultOf({ ...draw, promised: hash('t') }), 'shown before');
  assert.match(await faultOf({ ...draw, ids: [...ids.slice(1), ids[0]] }), 'not in the order');
  assert.match(await faultOf({ ...draw, ids: [ids[0], ...ids] }), 'not in the order');
});

test('removed entries are counted, and those that had been drawn are named by their rank', () => {
  assert.is(removalsOf(['a', 'b'], []), undefined);
  assert.is(removalsOf(['a', 'b'], ['x']), '1 entry was taken out of the line by the organiser.');
  assert.match(
    removalsOf(['a', 'b', 'c'], ['c', 'x', 'a'], 'c'),
    /^3 entries were .* 2 had been drawn, as number 1, 3\. Yours/,
  );
});

test('a place or an order that is still to be cancelled is not promised once its sale is called off', () => {
  const [off, on] = [{ id: 'S', calledOffAt: '2031' }, { id: 'M' }];
  assert.is(placeMessageOf(known({ registrationId: 'r' }), false, off).text, 'This has been called off.');
  const own = known({ orders: [{ status: 'CONFIRMED', createdAt: '1', confirmedAt: '2', sku: off }] });
  assert.match(words(shopMessageOf(own, false, [off])), 'This has been called off. You had paid.');
  assert.match(words(shopMessageOf(own, false, [off, on])), 'Your order was cancelled. You had paid.');
});

test.run();
