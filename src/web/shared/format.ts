export type Tone = 'good' | 'warn' | 'bad' | 'plain';

/**
 * ISO 4217's currencies whose minor unit is not a hundredth. Those with none at all, such as gold, count whole units.
 * `Intl` cannot stand in for this: it gives the decimals in everyday use, and browsers disagree on those.
 */
const CURRENCIES_BY_DECIMALS: [decimals: number, codes: string][] = [
  [0, 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF'],
  [0, 'XAG XAU XBA XBB XBC XBD XDR XPD XPT XSU XTS XUA XXX'],
  [3, 'BHD IQD JOD KWD LYD OMR TND'],
  [4, 'CLF UYW'],
];

/** A price is in the currency's minor unit: 2 decimals for dollars and forints, 0 for yen. */
export const decimalsOf = (currency: string): number =>
  CURRENCIES_BY_DECIMALS.find(([, codes]) => codes.split(' ').includes(currency.toUpperCase()))?.[0] ?? 2;

export function money(cents: number, currency: string): string {
  const decimals = decimalsOf(currency);
  return (cents / 10 ** decimals).toLocaleString(undefined, {
    style: 'currency',
    currency,
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
}

export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${amount.toLocaleString()} ${amount === 1 ? one : many}`;

/** In the visitor's own zone unless one is given. It always names the zone. */
export const instant = (at: string | number, timeZone?: string): string =>
  new Date(at).toLocaleString(undefined, {
    day: 'numeric',
    month: 'short',
    year: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    timeZoneName: 'short',
    timeZone,
  });

/** As in "04:59", "01:04:59" and "12d 01:04:59". */
export function duration(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const days = Math.floor(seconds / 86_400);
  const time = new Date(seconds * 1000).toISOString().slice(seconds < 3600 ? 14 : 11, 19);
  return days > 0 ? `${days}d ${time}` : time;
}
