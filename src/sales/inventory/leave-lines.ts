import { type Query, sql } from '../../adapters/public.js';
import { AWAITS_DRAW, HAS_OPENED } from './draw.js';
import { KINDS } from './kinds.js';

/**
 * Removes each of a user's waiting entries from its line, in the caller's transaction. It locks their counters, so
 * call it before changing a registration or an order: an entry that is being served would add one meanwhile.
 */
export async function leaveLines(query: Query, userId: string): Promise<void> {
  const waits = sql`user_id = ${userId} and status = 'WAITING'`;
  for (const { counters, saleId } of KINDS) {
    const locked = await query<{ id: string }>(sql`select ${saleId} as id from ${counters}
      where ${saleId} = any(array(select sale_id from waitlist_entry where ${waits})) order by ${saleId} for update`);
    if (locked.length === 0) continue;
    await query(sql`with gone as (
        update waitlist_entry set status = 'LEFT', removed = true, left_after_opening = exists(
          select from waitlist where sale_id = waitlist_entry.sale_id and ${AWAITS_DRAW} and ${HAS_OPENED})
        where ${waits} and sale_id = any(${locked.map(({ id }) => id)}::uuid[]) returning sale_id, code_id
      ), given_back as (
        update sale_code set used = greatest(used - 1, 0) where id = any(array(select code_id from gone))
      )
      update ${counters} set waiting = greatest(waiting - 1, 0) from gone where ${saleId} = gone.sale_id`);
  }
}
