// What an admin's command needs of a sale's counter.
import { canonicalUuid, type Lock, type Query, type Sql, sql, type Turn } from '../../adapters/public.js';
import type { SaleKind } from './kinds.js';
import { inPhase } from './window.js';

/** A deleted row logs three tags. Past this many rows they would not fit in a poll, which outdates everything anyway. */
const MAX_LOGGED_ROWS = 7000;

/** The turn of a mutation that needs one row, by an id as a client typed it. */
export function turnAt(lock: (id: string) => Lock, typedId: string, how?: Omit<Turn, 'locks'>): Turn {
  const id = canonicalUuid(typedId);
  return { locks: id ? [lock(id)] : [], ...how };
}

/** A pause must not wait behind the crowd. Nor must its end, or a later pause could overtake that and be undone. */
export const isUrgent = ({ paused }: { paused?: boolean | null }): boolean => typeof paused === 'boolean';

export type Counter = { saleId: string } & Record<'free' | 'held' | 'sold', number>;

/**
 * An admin's write to an activity or a SKU starts with this, and reads the rest afterwards: that one lock
 * orders it against the claims. It gives null if there is no such sale.
 */
export async function lockCounter(query: Query, kind: SaleKind, typedId: string): Promise<Counter | null> {
  const { counters, saleId, counts } = kind;
  const id = canonicalUuid(typedId);
  if (!id) return null;
  const lock = sql`select ${saleId} as "saleId", ${counts.free} as free, ${counts.held} as held, ${counts.sold} as sold
    from ${counters} where ${saleId} = ${id} for update`;
  const [counter] = await query<Counter>(lock);
  if (counter) return counter;
  await query(restoreCounter(kind, id));
  return (await query<Counter>(lock))[0] ?? null;
}

/** A sale that was inserted by hand may have no counter. It gets one that counts its rows, with nothing free. */
function restoreCounter({ holds, sales, counters, holdings, saleId, quantity }: SaleKind, id: string): Sql {
  const [columns, values] = holds
    ? [sql`stock, total, held, sold`, sql`0, held + sold, held, sold`]
    : [sql`remaining, capacity`, sql`0, sold`];
  return sql`insert into ${counters} (${saleId}, waiting, ${columns})
    select id, (select count(*) from waitlist_entry where sale_id = sale.id and status = 'WAITING'), ${values}
    from ${sales} as sale, lateral (
      select coalesce(sum(${quantity}) filter (where status = 'HELD'), 0) as held,
        coalesce(sum(${quantity}) filter (where status = 'CONFIRMED'), 0) as sold
      from ${holdings} where ${saleId} = sale.id
    ) as taken
    where id = ${id} for key share of sale
    on conflict do nothing`;
}

/**
 * Call it under the counters' locks, before deleting the sales that `ids` selects. It gives false if they are in use:
 * someone has units or waits in an open line, or an order was ever paid, which is the shop's record of its money.
 */
export async function prepareDeletion(query: Query, kind: SaleKind, ids: Sql): Promise<boolean> {
  const holdings = sql`select from ${kind.holdings} where ${kind.saleId} in (${ids})`;
  const inUse =
    await query(sql`select from ${kind.sales} as sale where id in (${ids}) and (${inPhase('PAST')}) is not true
      and exists(select from waitlist_entry where sale_id = sale.id and status = 'WAITING')
    union all ${holdings} and (${kind.isActive} or ${kind.holds ? sql`confirmed_at is not null` : sql`false`}) limit 1`);
  if (inUse.length > 0) return false;
  // Logging a row takes ten times as long as deleting it. So if they are many, one row in the log stands for them all.
  await query(sql`select invalidate_all(), set_config('breakwater.invalidated_all_in', pg_current_xact_id()::text, true)
    where exists(${holdings} union all select from waitlist_entry where sale_id in (${ids}) offset ${MAX_LOGGED_ROWS})`);
  return true;
}
