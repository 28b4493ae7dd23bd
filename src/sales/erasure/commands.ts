import { randomUUID } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import { forgetKeys, join, type Query, raw, type Sql, sql, unavailable } from '../../adapters/public.js';
import { NOT_FOUND, type Result } from '../shared/results.js';
import { leaveLines } from '../inventory/leave-lines.js';

const MAX_ROUNDS = 10;

const CONTACT = ', name = null, email = null';
const ANSWERS = `, answers = '[]'`;

/** Every table whose rows stay, with what they lose besides `user_id`. */
const KEPT = {
  registration: CONTACT + ANSWERS,
  sku_order: CONTACT + ANSWERS,
  waitlist_entry: CONTACT + ANSWERS,
  sale_event_pending: '',
  sale_event: '',
  webhook_contact: CONTACT,
};

function findTraces(userId: string): Sql {
  const tables = [...Object.keys(KEPT), 'idempotency_record'];
  const found = tables.map((table) => sql`exists(select from ${raw(table)} where user_id = ${userId})`);
  return sql`select where ${join(found, ' or ')}`;
}

/**
 * Other transactions commit meanwhile: an entry is served, a hold ends, an event moves into the feed. So the erasure
 * repeats until one snapshot shows no trace of the user. What commits after that snapshot is left untouched.
 */
export async function eraseUser(
  { userId }: { userId: string },
  _em: EntityManager,
  query: Query,
): Promise<Result> {
  const alias = randomUUID();
  for (let round = 0; round < MAX_ROUNDS; round++) {
    if ((await query(findTraces(userId))).length === 0) {
      if (round > 0) return { outcome: 'OK' };
      // Keys in partitions are not stored under the plain id, and may be all that the user has.
      if ((await query(forgetKeys(userId))).length === 0) return NOT_FOUND;
    }
    await leaveLines(query, userId);
    for (const [table, cleared] of Object.entries(KEPT)) {
      // An entry that was made since keeps its user until it leaves in the next round, or a unit would go to nobody.
      const ended = table === 'waitlist_entry' ? `and status <> 'WAITING'` : '';
      await query(sql`update ${raw(table)} set user_id = ${alias} ${raw(cleared)}
        where user_id = ${userId} ${raw(ended)}`);
    }
    await query(forgetKeys(userId));
  }
  throw unavailable('The user keeps making changes. Revoke their tokens, and try again.');
}
