/** Input as organisers really type it. */
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { codes, inFormsWords, price, time, whole } from '../../../src/web/admin/fields.js';
import { questions } from '../../../src/web/admin/questions.js';
import { claimsOf, cleanToken } from '../../../src/web/shared/token.js';

test('a time is read and shown in the named zone, also when its clocks change', () => {
  const field = time('Opens');
  for (const [zone, typed, instant] of [
    ['Asia/Kathmandu', '2031-01-01T00:00', '2030-12-31T18:15:00.000Z'],
    ['Pacific/Auckland', '2031-09-28T03:00', '2031-09-27T14:00:00.000Z'],
    ['America/New_York', '2031-03-09T01:59', '2031-03-09T06:59:00.000Z'],
    ['Europe/London', '2031-10-26T01:30', '2031-10-26T00:30:00.000Z'],
  ]) {
    assert.equal([field.read(typed, { zone }), field.show(instant, { zone })], [instant, typed]);
  }
  assert.match(field.hint('2031-10-26T01:30', { zone: 'Europe/London' }), 'comes twice');
  assert.throws(() => field.read('2031-03-30T01:30', { zone: 'Europe/London' }), /clocks go forward/);
  assert.throws(() => field.read('', { zone: 'UTC' }), /needs a date/);
  // As it is while the year is being typed.
  assert.type(field.hint('0002-01-01T10:00', { zone: 'Europe/London' }), 'string');
});

test("a price is exact, in the currency's smallest unit", () => {
  const read = (typed, currency = 'EUR') => price('Price').read(typed, { currency });
  assert.equal([read('19.99'), read(' 19,9 '), read('20'), read('500', 'jpy')], [1999, 1990, 2000, 500]);
  for (const typed of ['-1', '', '1e3', '12,34,5', '1,200,5', '1.2345', '12 50', '(5)', '99999999999'])
    assert.throws(() => read(typed), /amount|too high/, typed);
});

test("a price may have any country's separators, and its currency's sign", () => {
  const read = (typed, currency) => price('Price').read(typed, { currency });
  for (const [currency, cents, ...ways] of [
    ['JPY', 1200, '1,200', '1.200', '1,200 yen', '¥1,200', '￥１，２００', '1,200.00'],
    [
      'EUR',
      120_000,
      '1,200.00',
      '1.200,00',
      '1 200',
      '1\u202f200,00\u00a0€',
      'eur 1200',
      '1200,-',
      '1200 euro',
    ],
    ['CHF', 120_050, "1'200.50", 'CHF 1’200.5'],
    ['INR', 12_000_000, '₹1,20,000'],
    ['CAD', 50, '$.50', 'CA$0.50', '0,500'],
  ])
    for (const typed of ways) assert.is(read(typed, currency), cents, typed);
  assert.throws(() => read('12.500', 'USD'), /two ways. Type 12500 or 12.50\./);
  assert.throws(() => read('$12', 'EUR'), /the currency is EUR/);
  assert.throws(() => read('12.5', 'JPY'), /JPY has no decimals/);
  assert.throws(() => read('12k', 'USD'), /has “k”/);
});

test('codes are pasted in lines, cells or a list, and one that is too short is named', () => {
  assert.equal(codes.read(' PRESS-1,press-1;CREW 22\r\n\nSPONSOR\t'), ['press-1', 'CREW 22', 'SPONSOR']);
  assert.throws(() => codes.read('SPONSOR\nVIP'), /“VIP”/);
});

test('a number may have separators, and is never rounded', () => {
  assert.equal(
    ['50,000', ' 50 000', '+5', '−5'].map((typed) => whole('N', -9).read(typed)),
    [50_000, 50_000, 5, -5],
  );
  for (const typed of ['1.5', '1,5', '', '-1', '3000000000'])
    assert.throws(() => whole('N', 0).read(typed), /must be/);
});

const asked = (key, label) => ({ key, label, required: false, choices: [] });
const keysOf = (sale, ...typed) =>
  questions(sale)
    .read(JSON.stringify(typed))
    .map(({ key }) => key);

test("a question's key is made of its wording in any script", () => {
  const labels = ['Régime', 'Größe', 'İsim', 'ご飯は？', 'भोजन', 'Diet?', 'Diet', '🍕'];
  assert.equal(keysOf(undefined, ...labels.map((label) => asked('', label))), [
    'regime',
    'grosse',
    'isim',
    'ご飯は',
    'भोजन',
    'diet',
    'diet_2',
    'question',
  ]);
  const [read] = questions().read(JSON.stringify([{ ...asked('', 'Size'), choices: [' a', '', 'a'] }]));
  assert.equal(read.choices, ['a']);
});

test('a key that may have answers goes only to the same wording, or to a rewording that says so', () => {
  const sale = { questions: [asked('diet', 'What do you eat?')], formerQuestions: [asked('club', 'Club?')] };
  assert.equal(keysOf(sale, asked('', 'Diet'), asked('', 'Club')), ['diet_2', 'club_2']);
  assert.equal(keysOf(sale, asked('diet', 'what do you  eat? '), asked('', 'Club?')), ['diet', 'club']);
  assert.equal(keysOf(sale, asked('diet', 'Hotel')), ['hotel']);
  assert.equal(keysOf(sale, { ...asked('diet', 'Your food'), reworded: true }), ['diet']);
});

test("two organisers' additions, removals and changes of questions are merged", () => {
  const [a, b, c, mine, theirs] = [...'abc']
    .map((key) => asked(key, key))
    .concat(asked('', 'm'), asked('t', 't'));
  const changed = { ...c, required: true };
  const text = questions().merge([a, b, c], JSON.stringify([b, c, mine]), [a, changed, theirs]);
  assert.equal(JSON.parse(text), [changed, mine, theirs]);
});

test('a token may be pasted with its header, in quotes or over lines', () => {
  const token = `e30.${Buffer.from('{"sub":"zoë"}').toString('base64url')}.c2ln`;
  for (const pasted of [` ${token}\n`, `{ "Authorization": "bearer ${token}" }`, token.replace('.', '.\n')])
    assert.is(claimsOf(cleanToken(pasted))?.sub, 'zoë');
  assert.is(claimsOf('a.b.c'), undefined);
});

test("the API's complaint is shown with the form's labels, and times in the chosen zone", () => {
  const message = 'input.closesAt must be after input.other: it would close at 2031-01-01T00:00:00.000Z.';
  const shown = inFormsWords(message, { closesAt: time('Closes') }, 'Asia/Kathmandu');
  assert.match(shown, /^“Closes” must be after input.other: it would close at .*05.45/);
});

test.run();
