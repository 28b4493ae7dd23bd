import { type Refusal, TIMEOUT_MS } from './post.js';

/** Tries begin at most five minutes apart, with a try's own time and a change of the lease's holder. */
const MAX_BACKOFF_MS = 300_000 - TIMEOUT_MS - 10_000;
const MAX_RETRY_AFTER_MS = 24 * 3600 * 1000;
const GONE = 410;

/** `Retry-After` is seconds or a date. Of HTTP's three forms of date, one leaves out that it is in GMT. */
function askedMs(header: string, nowMs: number): number {
  if (/^\d+(\.\d+)?$/.test(header)) return Number(header) * 1000;
  return Date.parse(/:\d\d \d{4}$/.test(header) ? `${header} GMT` : header) - nowMs || 0;
}

/** The wait after this many failures in a row. It is `Infinity` if the receiver says that it is gone. */
export function retryInMs(
  failures: number,
  { status, retryAfter = '' }: Omit<Refusal, 'reason'>,
  nowMs = Date.now(),
): number {
  if (status === GONE) return Infinity;
  const backoffMs = Math.min(MAX_BACKOFF_MS, 1000 * 2 ** (failures - 1));
  return Math.max(backoffMs, Math.min(MAX_RETRY_AFTER_MS, askedMs(retryAfter, nowMs)));
}
