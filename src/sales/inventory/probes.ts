// How a group finds rows with one index probe for each claim. With `= any(...)` or a join, statistics from before
// the rush say that a table is empty, and the plan may then walk through the whole history of a user or a sale.
import { raw, type Sql, sql } from '../../adapters/public.js';
import type { SaleKind } from './kinds.js';

/**
 * With sorts ruled out, an `order by` names the index to read, whatever the statistics say. A sort that cannot be
 * avoided then looks so costly that Postgres would compile the statement, so that is turned off too.
 */
export const BY_INDEX_ORDER = sql`set_config('enable_sort', 'off', true),
  set_config('enable_incremental_sort', 'off', true), set_config('jit', 'off', true)`;

/** The rows that count for a user. Their table has a partial index on the sale and the user that covers them. */
export type Owned = Pick<SaleKind, 'holdings' | 'saleId' | 'isActive' | 'quantity'>;

type Match = [column: Sql, value: Sql];

/**
 * Follows `where`: two columns have these values, and are found by the index that has both. Under `=` they would drop
 * out of the order, and another index might be read. Under a range on the first column, or on the pair, Postgres would
 * read on through all later entries with the same first value.
 */
export const byPair = ([first, firstValue]: Match, [second, secondValue]: Match): Sql =>
  sql`${first} = any(array[${firstValue}]) and ${second} between ${secondValue} and ${secondValue} order by ${first}, ${second}`;

export const ownedRows = ({ holdings, saleId, isActive }: Owned, sale: Sql, user: Sql): Sql =>
  sql`(select * from ${holdings} where ${isActive} and ${byPair([saleId, sale], [sql`user_id`, user])})`;

/** If a user has fewer rows than this, all are read. That is one probe, where a parent takes one for each of its sales. */
const FEW = raw('16');

/** For each row of `claim (sale_id, user_id)`: the sale's parent, the user, and the user's units over all its sales. */
export function ownedInParent(claimants: Sql, { sales, parentId }: SaleKind, owned: Owned): Sql {
  const ofFewRows = sql`sum(${owned.quantity}) filter (where ${owned.isActive}
    and (select ${parentId} from ${sales} where id = ${owned.saleId}) = parent_id)`;
  const ofEachSale = sql`(select sum(${owned.quantity}) from ${sales} as sibling,
    lateral ${ownedRows(owned, sql`sibling.id`, sql`claimant`)} own where sibling.${parentId} = parent_id)`;
  return sql`(select json_agg(json_build_array(parent_id, claimant, units)) from (
      select distinct (select ${parentId} from ${sales} where id = claim.sale_id) as parent_id, user_id as claimant
      from ${claimants}
    ) asked, lateral (
      select case when count(*) < ${FEW} then ${ofFewRows} else ${ofEachSale} end as units
      from (select * from ${owned.holdings} where user_id = claimant order by created_at desc limit ${FEW}) newest
      offset 0
    ) own
    where parent_id is not null and units > 0)`;
}

/** A JSON list of the rows with these ids. */
export const rowsById = (table: Sql, columns: Sql, ids: (string | null)[]): Sql =>
  sql`(select json_agg(found) from unnest(${ids}::uuid[]) as claim (wanted),
    lateral (select ${columns} from ${table} where id = wanted limit 1) found)`;

/** The table `claim (sale_id, user_id)`. */
export const claimantsTable = (claimants: { saleId: string | null; userId?: string }[]): Sql =>
  sql`unnest(${claimants.map(({ saleId }) => saleId)}::uuid[], ${claimants.map(({ userId }) => userId)}::text[])
    as claim (sale_id, user_id)`;
