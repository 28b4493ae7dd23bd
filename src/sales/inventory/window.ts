// A sale's window as resolvers, statements and admin commands meet it. All of them go by Postgres's clock.
import {
  badInput,
  type BreakwaterContext,
  type Plain,
  type Query,
  type Sql,
  sql,
} from '../../adapters/public.js';
import type { Phase, SaleStatus } from '../generated/types.js';
import type { SaleWindow } from '../model/columns.js';
import { onOffer, phaseOf, windowRefusal } from './rules.js';

export type Time = Pick<BreakwaterContext, 'now' | 'changesAt'>;

/** Whether an instant has come. If it has not, no cache keeps the answer beyond it. */
export function hasCome(instant: string, { now, changesAt }: Time): boolean {
  const timeMs = Date.parse(instant);
  if (timeMs <= now()) return true;
  changesAt(timeMs);
  return false;
}

export const phaseNow = (window: Plain<SaleWindow>, time: Time): Phase =>
  phaseOf(window, (instant) => hasCome(instant, time));

/** `available` is called only when the answer depends on it. */
export async function saleStatus(
  sale: Plain<SaleWindow>,
  time: Time,
  available: () => Promise<number>,
): Promise<SaleStatus> {
  const refusal = windowRefusal({ phase: phaseNow(sale, time), paused: sale.paused });
  if (refusal) return refusal === 'NOT_OPEN' ? 'UPCOMING' : refusal;
  return (await available()) > 0 ? 'OPEN' : 'SOLD_OUT';
}

/** What a page shows as available. It depends on the clock only while somebody waits. */
export const shownOnOffer = (free: number, waiting: number, sale: Plain<SaleWindow>, time: Time): number =>
  waiting > 0 ? onOffer({ free, waiting, phase: phaseNow(sale, time) }) : free;

/** Of a sale. It is null if the sale has no end, and is worded as its indexes are. */
export const ENDS_AT = sql`least(closes_at, called_off_at)`;

export const HAS_SALE_OPENED = sql`opens_at <= statement_timestamp()`;

/** `phaseOf` as a condition that an index can serve. The default is not `now()`, which dates from before any lock wait. */
export function inPhase(phase: Phase, now: Sql | string = sql`statement_timestamp()`): Sql {
  if (phase === 'UPCOMING') return sql`opens_at > ${now} and called_off_at is null`;
  if (phase === 'PAST') return sql`${ENDS_AT} <= ${now}`;
  return sql`opens_at <= ${now} and (closes_at is null or closes_at > ${now}) and called_off_at is null`;
}

export const PHASE = sql`case
  when ${inPhase('CURRENT')} then 'CURRENT' when ${inPhase('UPCOMING')} then 'UPCOMING' else 'PAST' end`;

/** The time for an `opensAt` that was left out. */
export async function openingNow(query: Query): Promise<Date> {
  const [row] = await query<{ ms: number }>(
    sql`select floor(extract(epoch from clock_timestamp()) * 1000)::float8 as ms`,
  );
  return new Date(row!.ms);
}

/** `path` names the input object in the message. */
export function checkWindow(
  { opensAt, closesAt }: { opensAt: Date; closesAt?: Date | null },
  path: string,
): void {
  if (closesAt && closesAt <= opensAt) {
    throw badInput(
      `${path}.closesAt must be after ${path}.opensAt: it would open at ${opensAt.toISOString()} and close at ${closesAt.toISOString()}.`,
    );
  }
}
