import { raw, type Sql, sql } from '../../adapters/public.js';

/** An instant as `toISOString` gives it, whatever the session's time zone and style of dates. */
export const isoText = (column: string): Sql =>
  raw(`to_char(${column} at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`);

/** The columns of an `EventValue`. */
export const EVENT_COLUMNS = sql`number, id, type, user_id as "userId", subject_id as "subjectId",
  sale_id as "saleId", ${isoText('created_at')} as "createdAt"`;

/** Until the table is analysed, Postgres expects 1,500 rows of it, and would spend a second compiling a join. */
export const FEED = sql`(select * from sale_event_feed limit 1) feed`;
