/** What the clients' tests share: activities to sign up for, and a record of what went over the wire. */
import { randomUUID } from 'node:crypto';
import type { Database } from '../support/index.js';

/** By plain SQL, and with ten places. */
export async function addActivity(database: Database, title = 'Yoga', opensInMs = -60_000): Promise<string> {
  const id = randomUUID();
  await database.query(
    `with added as (
      insert into activity (id, title, opens_at) values ($1, $2, now() + $3 * interval '1 ms') returning id
    ) insert into activity_seats (activity_id, capacity, remaining) select id, 10, 10 from added`,
    [id, title, opensInMs],
  );
  return id;
}

export const REGISTER = `mutation Register($key: String!, $id: ID!) {
  register(idempotencyKey: $key, activityId: $id) { outcome replayed activity { id remaining } }
}`;

export function recordingFetch() {
  const sent: { method: string; url: URL; body?: string; status?: number }[] = [];
  const record: typeof fetch = async (url, init) => {
    const request: (typeof sent)[0] = { method: init?.method ?? 'GET', url: new URL(url), body: init?.body };
    sent.push(request);
    const response = await fetch(url, init);
    request.status = response.status;
    return response;
  };
  return { sent, fetch: record };
}
