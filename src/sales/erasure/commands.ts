import { randomUUID } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import { forgetKeys, join, type Query, raw, type Sql, sql, unavailable } from '../../adapters/public.js';
import { NOT_FOUND } from '../shared/results.js';
import { leaveLines } from '../waitlists/leave-lines.js';
import type { ErasurePayloadValue } from './values.js';

const MAX_ROUNDS = 10;

const CONTACT = ', name = null, email = null';
const ANSWERS = `, answers = '[]'`;

/** Every table whose rows stay, with what they lose besides `user_id`. */
const KEPT = {
  registration: CONTACT + ANSWERS,
  sku_order: CONTACT,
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
 * Others commit meanwhile: an entry is served, a hold ends, an event moves into the feed. So it goes on until one
 * snapshot shows no trace. All that committed before that is erased, and what commits later is whole.
 */
export async function eraseUser(
  { userId }: { userId: string },
  _em: EntityManager,
  query: Query,
): Promise<ErasurePayloadValue> {
  const alias = randomUUID();
  for (let round = 0; round < MAX_ROUNDS; round++) {
    if ((await query(findTraces(userId))).length === 0) {
      if (round > 0) return { outcome: 'OK' };
      // Keys in partitions are not stored under the plain id, and may be all that the user has.
      if ((await query(forgetKeys(userId))).length === 0) return NOT_FOUND;
    }
    await leaveLines(query, userId);
    for (const [table, cleared] of Object.entries(KEPT)) {
      // One that has joined since must leave in the next round, or it would be served to nobody.
      const ended = table === 'waitlist_entry' ? `and status <> 'WAITING'` : '';
      await query(sql`update ${raw(table)} set user_id = ${alias} ${raw(cleared)}
        where user_id = ${userId} ${raw(ended)}`);
    }
    await query(forgetKeys(userId));
  }
  throw unavailable('The user keeps making changes. Revoke their tokens, and try again.');
}
