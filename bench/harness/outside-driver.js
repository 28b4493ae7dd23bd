import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { createClient } from './client.js';
import { activityBody } from './documents.js';
import { atRate } from './paced.js';

/** What Breakwater promises for a write that another process has made. */
const FRESH_WITHIN_MS = 250;

/**
 * Takes places by plain SQL at a fixed rate, as another instance or a job would. A read that is sent
 * 250 ms after each commit must show it, or it counts as `missed`.
 */
export async function driveFromOutside({ processes, database }, { id }, rate) {
  const client = createClient(processes[0].origin);
  const pool = new pg.Pool({ connectionString: database.url, options: '-c pg_stat_statements.track=none' });
  let missed = 0;
  const { sent, wrong, failed, sample } = await atRate(rate, async () => {
    const { rows } = await pool.query(
      'update activity_seats set remaining = remaining - 1 where activity_id = $1 returning remaining',
      [id],
    );
    await sleep(FRESH_WITHIN_MS);
    const { activity } = await client.post(activityBody(id));
    if (activity.remaining > rows[0].remaining) missed++;
  });
  client.close();
  await pool.end();
  return { signUps: sent, missed, failed: wrong + failed, sample };
}
