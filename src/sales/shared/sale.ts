import type { EntityManager } from '@mikro-orm/postgresql';
import { badInput, type BreakwaterContext, type Plain, sql } from '../../core/index.js';
import type { Phase, SaleStatus } from '../generated/types.js';
import type { SaleWindow } from './columns.js';
import { onOffer } from './rules.js';

export type Time = Pick<BreakwaterContext, 'now' | 'changesAt'>;

/** Whether an instant has come. If it has not, no cache keeps the answer beyond it. */
export function hasCome(instant: string, { now, changesAt }: Time): boolean {
  const timeMs = Date.parse(instant);
  if (timeMs <= now()) return true;
  changesAt(timeMs);
  return false;
}

/** `available` is asked only when the answer depends on it. */
export async function saleStatus(
  { opensAt, closesAt, paused }: Plain<SaleWindow>,
  time: Time,
  available: () => Promise<number>,
): Promise<SaleStatus> {
  if (closesAt && hasCome(closesAt, time)) return 'CLOSED';
  if (paused) return 'PAUSED';
  if (!hasCome(opensAt, time)) return 'UPCOMING';
  return (await available()) > 0 ? 'OPEN' : 'SOLD_OUT';
}

function phaseOf({ opensAt, closesAt }: Plain<SaleWindow>, time: Time): Phase {
  if (closesAt && hasCome(closesAt, time)) return 'PAST';
  return hasCome(opensAt, time) ? 'CURRENT' : 'UPCOMING';
}

/** What a page shows as available. It depends on the clock only while somebody waits. */
export const shownOnOffer = (free: number, waiting: number, window: Plain<SaleWindow>, time: Time): number =>
  waiting > 0 ? onOffer(free, { waiting, phase: phaseOf(window, time) }) : free;

/**
 * The columns of a `SaleState` but its id and scope. All that a group reads is judged at one instant, that of its
 * statement. `now()` would date from before the wait for the lock.
 */
export const saleStateSql = sql`paused, coalesce(waiting, 0) as waiting, case
  when closes_at <= statement_timestamp() then 'PAST'
  when opens_at > statement_timestamp() then 'UPCOMING' else 'CURRENT' end as phase`;

/** `windowRefusal`, for a statement of its own. */
export const windowRefusalSql = sql`case
  when closes_at <= clock_timestamp() then 'CLOSED'
  when paused then 'PAUSED'
  when opens_at > clock_timestamp() then 'NOT_OPEN' end`;

/** Closing takes no lock, so a claim that was just in time may still be committing. */
export const isClosed = ({ outcome }: { outcome: string }): boolean => outcome === 'CLOSED';

/** The time for an `opensAt` that was left out, by Postgres's clock. */
export async function openingNow(em: EntityManager): Promise<Date> {
  const { ms } = await em.execute<{ ms: number }>(
    'select floor(extract(epoch from clock_timestamp()) * 1000)::float8 as ms',
    [],
    'get',
  );
  return new Date(ms);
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
