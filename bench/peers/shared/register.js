// A sign-up as it is usually written: one transaction, which also stores the idempotency record.
import { randomUUID } from 'node:crypto';
import { pool, prepared, STATUS_SQL } from './store.js';

const ATTEMPTS = 3;
const UNIQUE_VIOLATION = '23505';

// One snapshot for all three, or a retry could miss its record and be told that its own place is gone.
const look = prepared(
  'look',
  `select record.fingerprint, record.result,
     (select id from registration where activity_id = $1 and user_id = $2 and status = 'CONFIRMED') as existing,
     (select ${STATUS_SQL} from activity join activity_seats on activity_id = id where id = $1) as status
   from (select) as one left join idempotency_record record on record.user_id = $2 and record.key = $3`,
);
const insertRecord = prepared(
  'record',
  `insert into idempotency_record (user_id, key, fingerprint, result, expires_at)
   values ($1, $2, $3, $4, now() + interval '24 hours')`,
);
const insertRegistration = prepared(
  'enrol',
  'insert into registration (id, activity_id, user_id) values ($1, $2, $3)',
);
const takePlace = prepared(
  'take',
  'update activity_seats set remaining = remaining - 1 where activity_id = $1 and remaining > 0 returning 1',
);

const answer = (outcome, id, replayed = false) => ({ outcome, replayed, registration: id ? { id } : null });

async function claim(client, userId, key, activityId) {
  const fingerprint = `register ${activityId}`;
  const [seen] = await look([activityId, userId, key], client);
  if (seen.result && seen.fingerprint !== fingerprint) throw new Error('The key came with other arguments.');
  if (seen.result) return answer('OK', seen.result.id, true);
  if (seen.existing) return answer('ALREADY_REGISTERED', seen.existing);
  if (seen.status === 'UPCOMING') return answer('NOT_OPEN');
  if (seen.status !== 'OPEN') return answer(seen.status ?? 'NOT_FOUND');

  const id = randomUUID();
  await insertRecord([userId, key, fingerprint, { id }], client);
  await insertRegistration([id, activityId, userId], client);
  // Last, so that the row that everyone wants is locked only until the commit.
  const taken = await takePlace([activityId], client);
  return taken.length > 0 ? answer('OK', id) : answer('SOLD_OUT');
}

export const tookPlace = ({ outcome, replayed }) => outcome === 'OK' && !replayed;

export async function register(userId, key, activityId, attempt = 1) {
  const client = await pool.connect();
  try {
    await client.query('begin');
    const result = await claim(client, userId, key, activityId);
    await client.query(tookPlace(result) ? 'commit' : 'rollback');
    return result;
  } catch (error) {
    await client.query('rollback');
    if (error.code !== UNIQUE_VIOLATION || attempt === ATTEMPTS) throw error;
  } finally {
    client.release();
  }
  // A twin committed first, so the next look finds its record.
  return register(userId, key, activityId, attempt + 1);
}
