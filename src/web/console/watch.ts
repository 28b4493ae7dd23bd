import type { Report } from '../../sales/console/report.js';
import { fetchAs } from '../shared/api.js';
import type { Session } from '../shared/session.js';
import { sleep } from '../shared/waiting.js';

const INTERVAL_MS = 1000;
/** The timeout is short because, behind a load balancer, the next request may reach an instance that answers. */
const TIMEOUT_MS = 2000;

export interface Choice {
  seconds: number;
  /** Empty for the whole fleet. */
  instance: string;
}

export type Connection =
  | { kind: 'connecting' }
  | { kind: 'live' }
  | { kind: 'unanswered' }
  /** The server answers, but cannot say whether the token is good, as when its keys are out of reach. */
  | { kind: 'unverified'; reason: string };

export interface Watched {
  connection: Connection;
  last?: { report: Report; atMs: number };
}

type Answer =
  | { kind: 'live'; report: Report }
  | { kind: 'forbidden'; reason: string }
  | Extract<Connection, { kind: 'unanswered' | 'unverified' }>;

async function ask(session: Session, url: string): Promise<Answer> {
  const response = await fetchAs(session, url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const { ok, status, headers } = response;
  if (ok) return { kind: 'live', report: (await response.json()) as Report };
  const reason = (await response.text()).trim();
  if (!headers.get('content-type')?.startsWith('text/plain')) return { kind: 'unanswered' };
  if (status === 403) return { kind: 'forbidden', reason };
  // A load balancer with no instance behind it answers 503 too, but does not say when to retry.
  return status === 503 && headers.has('retry-after')
    ? { kind: 'unverified', reason }
    : { kind: 'unanswered' };
}

/** Fetches the report once a second until aborted. A token that is not an admin's ends the session. */
export async function watch(
  session: Session,
  { seconds, instance }: Choice,
  update: (change: (before: Watched) => Watched) => void,
  signal: AbortSignal,
): Promise<void> {
  const url = `/console/data?seconds=${seconds}${instance && `&instance=${instance}`}`;
  while (!signal.aborted) {
    const answer = await ask(session, url).catch((): Answer => ({ kind: 'unanswered' }));
    if (signal.aborted) return;
    if (answer.kind === 'forbidden') return session.signOut(answer.reason);
    if (answer.kind === 'live') {
      const last = { report: answer.report, atMs: performance.now() };
      update(() => ({ connection: { kind: 'live' }, last }));
    } else update((before) => ({ ...before, connection: answer }));
    await sleep(INTERVAL_MS, signal);
  }
}
