import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import {
  createDatabase,
  type Database,
  eventually,
  type Instance,
  type Json,
  onCleanup,
  startInstance,
} from '../support/index.js';
import { binOf } from './front-end.js';

export interface Served {
  db: Database;
  api: Instance;
  /** An open activity with 100 places. */
  id: string;
}

export async function addActivity(db: Database, title = 'Night run'): Promise<string> {
  const [row] = await db.query(
    `with made as (insert into activity (title, opens_at) values ($1, now() - interval '1 hour') returning id)
     insert into activity_seats (activity_id, capacity, remaining) select id, 100, 100 from made
     returning activity_id`,
    [title],
  );
  return row!.activity_id;
}

/** A full page of the longest descriptions, for answers of megabytes. */
export const addLongActivities = (db: Database, character = 'x') =>
  db.query(
    `insert into activity (title, description) select 'Long', repeat($1, 10000) from generate_series(1, 100)`,
    [character],
  );

export async function serve(env: NodeJS.ProcessEnv = {}, nodeFlags: string[] = []): Promise<Served> {
  const db = await createDatabase();
  const id = await addActivity(db);
  return { db, id, api: await startInstance({ DATABASE_URL: db.url, ...env }, { nodeFlags, bin: binOf() }) };
}

export const titleQuery = (id: string) => `{ activity(id: "${id}") { title } }`;
export const registerMutation = (id: string, key = 'key') =>
  `mutation { register(idempotencyKey: "${key}", activityId: "${id}") { outcome replayed } }`;

export const hashOf = (query: string) => createHash('sha256').update(query).digest('hex');
export const extensionsFor = (query: string) => ({
  persistedQuery: { version: 1, sha256Hash: hashOf(query) },
});

export const codeOf = (answer: Json) => answer.errors?.[0].extensions.code;

/** Parameters as a GET's path. */
export const pathFor = (params: Record<string, string | object>) =>
  `/graphql?${new URLSearchParams(
    Object.entries(params).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]),
  )}`;

/** Holds the activity's counter, so that a sign-up stays in flight until `release`. */
export async function lockSeats({ db, id }: Pick<Served, 'db' | 'id'>) {
  const client = await db.connect();
  await client.query('begin');
  await client.query('select from activity_seats where activity_id = $1 for update', [id]);
  const waiters = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
  return {
    waitedFor: () => eventually(async () => (await db.query(waiters)).length > 0),
    release: () => client.query('commit'),
  };
}

/** Opens a subscription over SSE. `next` gives each result, then undefined. */
export async function subscribe(api: Instance, id: string, headers: Record<string, string> = {}) {
  const query = `subscription { activityChanged(id: "${id}") { remaining } }`;
  const sent = request(api.url + pathFor({ query }), {
    agent: false,
    headers: { accept: 'text/event-stream', ...headers },
  });
  onCleanup(() => void sent.destroy());
  const [reply] = (await once(sent.on('error', () => {}).end(), 'response')) as [IncomingMessage];
  const reader = createInterface({ input: reply }).on('error', () => {});
  const lines = reader[Symbol.asyncIterator]();
  return {
    headers: reply.headers,
    close: () => sent.destroy(),
    async next(): Promise<Json> {
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        if (line.value.startsWith('data: ')) return JSON.parse(line.value.slice('data: '.length));
      }
    },
  };
}
