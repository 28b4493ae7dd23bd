import { type Query, type Sql, sql } from '../../adapters/public.js';
import { AWAITS_DRAW, HAS_OPENED } from './draw.js';
import { KINDS, type SaleKind } from './kinds.js';

/** `ended` names a table with a `code_id` and its `units`. */
export const giveBackUses = (ended: Sql): Sql => sql`
  update sale_code set used = greatest(used - freed.units, 0)
  from (select code_id, sum(units) as units from ${ended} where code_id is not null group by code_id) as freed
  where id = code_id`;

/** Takes the waiting entries that meet a condition out of their lines. It needs their counters' locks, and gives a row for each line. */
export const removeEntries = ({ counters, saleId }: SaleKind, which: Sql): Sql => sql`
  with gone as (
    update waitlist_entry set status = 'LEFT', removed = true,
      left_after_opening = sale_id in (select sale_id from waitlist where ${AWAITS_DRAW} and ${HAS_OPENED})
    where ${which} and (status = 'WAITING') is true returning sale_id, code_id, 1 as units
  ), given_back as (${giveBackUses(sql`gone`)})
  update ${counters} set waiting = greatest(waiting - entries, 0)
  from (select sale_id, count(*) as entries from gone group by sale_id) as lines where ${saleId} = sale_id returning 1`;

/**
 * Removes each of a user's waiting entries from its line, in the caller's transaction. It locks their counters, so
 * call it before changing a registration or an order: an entry that is being served would add one meanwhile.
 */
export async function leaveLines(query: Query, userId: string): Promise<void> {
  for (const kind of KINDS) {
    const { counters, saleId } = kind;
    const locked = await query<{ id: string }>(sql`select ${saleId} as id from ${counters}
      where ${saleId} = any(array(select sale_id from waitlist_entry where user_id = ${userId} and status = 'WAITING'))
      order by ${saleId} for update`);
    if (locked.length === 0) continue;
    const saleIds = locked.map(({ id }) => id);
    await query(
      removeEntries(kind, sql`user_id = ${userId} and (sale_id = any(${saleIds}::uuid[])) is true`),
    );
  }
}
