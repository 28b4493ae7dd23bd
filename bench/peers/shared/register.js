import { randomUUID } from 'node:crypto';
import { prepared, statusSql } from './store.js';
import { insertRecord, isReplay, lookWithRecord, refusalFor } from './transaction.js';

const look = lookWithRecord(
  'look',
  `(select id from registration where activity_id = $1 and user_id = $2 and status = 'CONFIRMED') as existing,
   (select ${statusSql('remaining')} from activity join activity_seats on activity_id = id where id = $1) as status`,
);
export const insertRegistration = prepared(
  'enrol',
  'insert into registration (id, activity_id, user_id) values ($1, $2, $3)',
);
export const takePlace = prepared(
  'take',
  'update activity_seats set remaining = remaining - 1 where activity_id = $1 and remaining > 0 returning 1',
);

const answer = (outcome, id, replayed = false) => ({ outcome, replayed, registration: id ? { id } : null });

export async function register(client, userId, key, activityId) {
  const fingerprint = `register ${activityId}`;
  const [seen] = await look([activityId, userId, key], client);
  if (isReplay(seen, fingerprint)) return answer('OK', seen.result.id, true);
  if (seen.existing) return answer('ALREADY_REGISTERED', seen.existing);
  const refusal = refusalFor(seen.status);
  if (refusal) return answer(refusal);

  const id = randomUUID();
  await insertRecord([userId, key, fingerprint, { id }], client);
  await insertRegistration([id, activityId, userId], client);
  // Last, so that the row that everyone wants is locked only until the commit.
  const taken = await takePlace([activityId], client);
  return taken.length > 0 ? answer('OK', id) : answer('SOLD_OUT');
}
