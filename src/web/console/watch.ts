import type { Report } from '../../sales/console/report.js';
import { fetchAs } from '../shared/api.js';
import type { Session } from '../shared/session.js';
import { sleep } from '../shared/waiting.js';

const INTERVAL_MS = 1000;
/** Short: behind a balancer the next request may reach an instance that answers. */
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

/** Asks once a second until aborted. A token that is not an admin's ends the session. */
export async function watch(
  session: Session,
  { seconds, instance }: Choice,
  update: (change: (before: Watched) => Watched) => void,
  signal: AbortSignal,
): Promise<void> {
  const url = `/console/data?seconds=${seconds}${instance && `&instance=${instance}`}`;
  while (!signal.aborted) {
    const { status, body } = await fetchAs(session, url, { signal: AbortSignal.timeout(TIMEOUT_MS) })
      .then(async (response) => ({
        status: response.status,
        body: (response.ok
          ? await response.json()
          : { message: (await response.text()).trim() }) as Partial<Report> & { message?: string },
      }))
      .catch(() => ({ status: 0, body: undefined }));
    if (signal.aborted) return;
    if (status === 403) return session.signOut(body?.message);
    const connection: Connection =
      status === 503 && body?.message ? { kind: 'unverified', reason: body.message } : { kind: 'unanswered' };
    // An instance of the last release, beside newer ones in a deploy, knows no fleet.
    if (body?.fleet)
      update(() => ({
        connection: { kind: 'live' },
        last: { report: body as Report, atMs: performance.now() },
      }));
    else update((before) => ({ ...before, connection }));
    await sleep(INTERVAL_MS, signal);
  }
}
