import sql, { raw, type Sql } from 'sql-template-tag';
import type { Database } from './database.js';

const CHUNK_ROWS = 10_000;
/** What is left after twenty million rows waits for the next run. */
const MAX_CHUNKS = 2000;

/** Deletes a backlog of any size without meeting the statement timeout, or another instance's locks. */
export async function deleteInChunks(database: Database, table: string, condition: Sql): Promise<void> {
  const chunk = sql`with /* background */ gone as (
      delete from ${raw(table)} where ctid = any(array(
        select ctid from ${raw(table)} where ${condition} limit ${CHUNK_ROWS} for update skip locked
      )) returning 1
    ) select count(*)::int as deleted from gone`;
  for (let done = 0; done < MAX_CHUNKS; done++) {
    const [row] = await database.write((session) => session.query<{ deleted: number }>(chunk));
    if (row?.deleted !== CHUNK_ROWS) return;
  }
}
