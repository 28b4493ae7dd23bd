import sql from 'sql-template-tag';
import type { Database } from '../postgres/database.js';
import { deleteInChunks } from '../postgres/delete-in-chunks.js';

const KEEP_SECONDS = 300;

/**
 * Moves the horizon up to a snapshot from five minutes ago, unless another instance has just done so, and deletes the
 * rows below it. The horizon commits first, so a poll that misses a row always learns that rows were pruned.
 */
export async function pruneLog(database: Database): Promise<void> {
  const shifted = await database.write((session) =>
    session.query(sql`update /* background */ change_log_epoch
      set horizon = next, next = pg_current_snapshot(), shifted_at = now()
      where shifted_at < now() - make_interval(secs => ${KEEP_SECONDS}) returning 1`),
  );
  if (shifted.length === 0) return;
  const horizon = sql`(select horizon from change_log_epoch)`;
  await deleteInChunks(
    database,
    'change_log',
    sql`xid < pg_snapshot_xmax(${horizon}) and pg_visible_in_snapshot(xid, ${horizon})`,
  );
  // A row that is visible before its xid has come was restored from another server's dump.
  await deleteInChunks(database, 'change_log', sql`xid >= pg_snapshot_xmax(pg_current_snapshot())`);
}
