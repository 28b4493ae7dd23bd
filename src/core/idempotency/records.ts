import sql, { type Sql } from 'sql-template-tag';
import type { Database } from '../postgres/database.js';
import { deleteInChunks } from '../postgres/delete-in-chunks.js';
import { type Attempt, keysTag } from './record-store.js';

/** An expression: a JSON array with each attempt's receipt, or null where it has none. */
export const receiptsOf = (attempts: readonly (Attempt | undefined)[]): Sql => sql`(
  select json_agg((
    select json_build_object('fingerprint', fingerprint, 'result', result) from idempotency_record record
    where record.user_id = asked.user_id and record.key = asked.key
  ) order by position)
  from unnest(${attempts.map((attempt) => attempt?.userId)}::text[], ${attempts.map((attempt) => attempt?.key)}::text[])
    with ordinality asked (user_id, key, position)
)`;

/**
 * The guarantee: this fails on the unique constraint if a key has had its effect, and takes the
 * transaction with it. Sorted, so that two groups with keys in common wait rather than deadlock.
 */
export const insertRecords = (made: readonly { attempt: Attempt; result: unknown }[]): Sql => sql`
  insert into idempotency_record (user_id, key, fingerprint, result, expires_at)
  select user_id, key, fingerprint, result::json, now() + make_interval(hours => retain_hours)
  from unnest(
    ${made.map(({ attempt }) => attempt.userId)}::text[],
    ${made.map(({ attempt }) => attempt.key)}::text[],
    ${made.map(({ attempt }) => attempt.fingerprint)}::text[],
    ${made.map(({ result }) => JSON.stringify(result ?? null))}::text[],
    ${made.map(({ attempt }) => attempt.retainHours)}::int[]
  ) made (user_id, key, fingerprint, result, retain_hours)
  order by user_id, key`;

/** The start of a record's user in a partition, up to the caller's id. See `recordKey`. */
const PARTITION = String.raw`^\["(?:[^"\\]|\\.)*",`;

/**
 * Makes a user's keys unused again, in every partition, and the outcomes that Redis holds for them void.
 * Gives no rows if the user had no keys.
 */
export const forgetKeys = (userId: string): Sql => sql`
  with own as (
    delete from idempotency_record where user_id = ${userId} and key <> '' returning user_id
  ), partitioned as (
    delete from idempotency_record
    where key = '' and strpos(user_id, ${JSON.stringify(userId)}) > 0
      and starts_with(regexp_replace(user_id, ${PARTITION}, ''), ${JSON.stringify(userId)})
    returning user_id
  ), forgotten as (
    select user_id from own union select user_id from partitioned
  ), logged as (
    insert into change_log (tag) select ${keysTag('')}::text || user_id from forgotten
  )
  select from forgotten limit 1`;

export const pruneRecords = (database: Database): Promise<void> =>
  deleteInChunks(database, 'idempotency_record', sql`expires_at < now()`);
