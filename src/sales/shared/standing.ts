// How a group finds what a user has, without reading the history of that user or of the sale.
import { raw, type Sql, sql } from '../../core/index.js';

/**
 * For a handler. With sorts ruled out, an `order by` names the index to read, whatever the statistics say: from
 * before a rush they say that a table is empty, and they know nothing of one user with 100,000 rows. A sort that
 * cannot be avoided then looks so costly that Postgres would compile its statement.
 */
export const BY_INDEX_ORDER = sql`set_config('enable_sort', 'off', true),
  set_config('enable_incremental_sort', 'off', true), set_config('jit', 'off', true)`;

/** The rows that count for a user. Their table has a partial index on the sale and the user that covers them. */
export interface Standing {
  table: string;
  /** The column that names the sale. */
  sale: string;
  condition: Sql;
}

/** Under an `=`, both columns would drop out of the order, and any index that begins with either might be read. */
export function standingRows({ table, sale, condition }: Standing, saleId: Sql, userId: Sql): Sql {
  const [key, wanted] = [raw(`${sale}, user_id`), sql`(${saleId}, ${userId})`];
  return sql`(select * from ${raw(table)} where (${key}) between ${wanted} and ${wanted} and ${condition} order by ${key})`;
}

/** Of a user with fewer rows than this, all are read. That is one probe, where a scope takes one for each sale. */
const FEW = raw('16');

/** The sales that share a limit. */
export interface ScopeTable {
  table: string;
  /** The column that names the product or the series. */
  scope: string;
  /** What one of the user's rows counts for. */
  units: Sql;
}

/** An `OwnedRow` for each of the `askers` who has something in the scope of the sale that they ask about. */
export function ownedInScope(askers: Sql, standing: Standing, { units, ...names }: ScopeTable): Sql {
  const [sales, scope] = [raw(names.table), raw(names.scope)];
  const ofFewRows = sql`sum(${units}) filter (where ${standing.condition}
    and (select ${scope} from ${sales} where id = ${raw(standing.sale)}) = scope_id)`;
  const ofEachSale = sql`(select sum(${units}) from ${sales} as sibling,
    lateral ${standingRows(standing, sql`sibling.id`, sql`asker`)} own where sibling.${scope} = scope_id)`;
  return sql`(select json_agg(json_build_array(scope_id, asker, units)) from (
      select distinct (select ${scope} from ${sales} where id = claim.sale_id) as scope_id, user_id as asker from ${askers}
    ) asked, lateral (
      select case when count(*) < ${FEW} then ${ofFewRows} else ${ofEachSale} end as units
      from (select * from ${raw(standing.table)} where user_id = asker order by created_at desc limit ${FEW}) newest
      offset 0
    ) own
    where scope_id is not null and units > 0)`;
}
