/** Prices on the pages, against ISO 4217's own table. */
import { data as iso4217 } from 'currency-codes';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { price } from '../../../src/web/admin/fields.js';
import { money } from '../../../src/web/shared/format.js';

const field = price('Price');
// These two joined the standard after the package's copy of it was made.
const newer = ['XCG', 'XAD'].map((code) => ({ code, digits: 2 }));

test("a price is typed and shown in ISO 4217's minor unit, in every currency", () => {
  assert.is(field.read('1500', { currency: 'huf' }), 150_000);
  for (const { code: currency, digits } of [...iso4217, ...newer]) {
    assert.is(field.read('15', { currency }), 15 * 10 ** digits, currency);
    const [units, fraction] = ['7', '1234'.slice(0, digits)];
    const [cents, text] = [Number(units + fraction), fraction ? `${units}.${fraction}` : units];
    assert.equal([field.show(cents, { currency }), field.read(text, { currency })], [text, cents], currency);
    assert.is(/\d+([.,]\d+)?/.exec(money(cents, currency))![0].replace(',', '.'), text, currency);
  }
});

test('a comma before three digits is refused where it could mean thousands or decimals', () => {
  for (const currency of ['IQD', 'KWD', 'CLF'])
    assert.throws(() => field.read('25,000', { currency }), /25000 or 25\.000/);
  assert.equal(
    ['0,250', '1,5', '1500,250'].map((typed) => field.read(typed, { currency: 'KWD' })),
    [250, 1500, 1_500_250],
  );
});

test.run();
