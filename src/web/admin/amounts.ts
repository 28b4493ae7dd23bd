// Numbers and prices as people write them, in any country: 1,200.00, 1.200,00, 1 200, 1'200.- and €12,50.
import { decimalsOf } from '../shared/format.js';
import { refuse } from './invalid.js';

/** Of GraphQL's Int. */
export const MAX_INT = 2 ** 31 - 1;

/** Thousands have one separator throughout, and India groups the higher digits in twos. The decimal mark is another. */
const NUMBER =
  /^(?<units>\d*|[1-9]\d{0,2}(?<group>[ ,.'’])(?:\d{2,3}\k<group>)*\d{3})(?:(?<mark>[.,])(?<fraction>\d*))?$/;
/** A lone comma or point before three digits may separate thousands or decimals. */
const EITHER = /^([1-9]\d{0,2})([.,])(\d{3})$/;

/** In units of 10^-decimals, or NaN. It works on digits, because 19.99 × 100 is not 1999. */
function scaled(plain: string, decimals: number): number {
  if (decimals === 0 && EITHER.test(plain)) return Number(plain.replace(/\D/, ''));
  const { units = '', group, mark, fraction = '' } = NUMBER.exec(plain)?.groups ?? {};
  if (!(units + fraction) || (mark && mark === group) || /[^0]/.test(fraction.slice(decimals))) return NaN;
  return Number(units.replace(/\D/g, '') + fraction.padEnd(decimals, '0').slice(0, decimals));
}

/** NFKC turns full-width digits and no-break spaces into plain ones. */
const plainly = (typed: string): string => typed.normalize('NFKC').trim();

export function readWhole(typed: string, min: number): number {
  const [, sign, digits] = /^([+\-−–]?)\s*(.*)$/s.exec(plainly(typed))!;
  const size = scaled(digits!, 0);
  if (size > MAX_INT) refuse(`must be at most ${MAX_INT.toLocaleString()}.`);
  const value = sign && sign !== '+' ? 0 - size : size;
  return value >= min ? value : refuse(`must be a whole number${min < 0 ? '' : `, ${min} or more`}.`);
}

/** In lower case: the currency's code, its symbols and the words of its name, in English and in the reader's language. */
function signsOf(currency: string): string[] {
  const signs = ['en', undefined].flatMap((locale) =>
    (['code', 'symbol', 'narrowSymbol', 'name'] as const).flatMap((currencyDisplay) =>
      new Intl.NumberFormat(locale, { style: 'currency', currency, currencyDisplay })
        .formatToParts(2)
        .filter(({ type }) => type === 'currency'),
    ),
  );
  return signs.flatMap(({ value }) => plainly(value).toLowerCase().split(' '));
}

export const showPrice = (cents: number, currency: string): string =>
  (cents / 10 ** decimalsOf(currency)).toFixed(decimalsOf(currency));

export function readPrice(typed: string, currency: string): number {
  if (!/^[a-z]{3}$/i.test(currency)) refuse('needs a currency of three letters, such as USD.');
  const decimals = decimalsOf(currency);
  const [, before, amount = '', after] =
    /^([\p{L}\p{Sc}]*)\s*([\d ,.'’]*?)(?:[.,][-–])?\s*([\p{L}\p{Sc}]*)$/u.exec(plainly(typed)) ?? [];
  const cents = scaled(amount, decimals);

  const [, units, mark, fraction] = EITHER.exec(amount) ?? [];
  // Where a currency has three decimals, the desk itself shows a price as 25.000.
  if (fraction && decimals > 0 && (mark === ',' || decimals < 3))
    refuse(`could be read in two ways. Type ${units}${fraction} or ${units}.${fraction.slice(0, decimals)}.`);
  if (Number.isNaN(cents))
    refuse(
      `must be an amount such as ${(1250).toFixed(decimals)}: ${currency.toUpperCase()} has ${decimals || 'no'} decimals.`,
    );
  for (const sign of [before, after]) {
    if (sign && !signsOf(currency).some((own) => [own, own.replace(/s$/, '')].includes(sign.toLowerCase())))
      refuse(`has “${sign}”, but the currency is ${currency.toUpperCase()}.`);
  }
  return cents <= MAX_INT ? cents : refuse(`is too high. The most is ${showPrice(MAX_INT, currency)}.`);
}
