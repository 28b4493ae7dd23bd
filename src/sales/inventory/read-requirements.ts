// The parts of a group's read that only sales with requirements need.
import { type Sql, sql } from '../../adapters/public.js';
import type { Item } from './claims.js';
import { type SaleKind, UNITS } from './kinds.js';
import { byPair, ownedRows } from './probes.js';

const CODE = sql`json_build_array(id, sale_id, encode(digest, 'hex'), uses - used) as code`;

/** A user names a code by its digest, and an order to revive names one by its id. */
export function readCodes(wants: (Item & { codeId?: string | null })[]): Sql {
  const byKey = new Map(
    wants.filter(({ codeDigest }) => codeDigest).map((want) => [want.saleId! + want.codeDigest!, want]),
  );
  const given = [...byKey.values()];
  const isWanted = byPair([sql`sale_id`, sql`wanted_sale`], [sql`digest`, sql`decode(wanted_digest, 'hex')`]);
  return sql`(select json_agg(code) from (
    select code from unnest(${given.map(({ saleId }) => saleId)}::uuid[], ${given.map(({ codeDigest }) => codeDigest)}::text[])
      as claim (wanted_sale, wanted_digest),
      lateral (select ${CODE} from sale_code where ${isWanted} limit 1) found
    union all
    select code from unnest(${wants.flatMap(({ codeId }) => codeId ?? [])}::uuid[]) as claim (wanted),
      lateral (select ${CODE} from sale_code where id = wanted limit 1) found
  ) codes)`;
}

/** An order of a SKU that is called off no longer counts, even before it has been cancelled. */
export const readPurchases = ({ sales }: SaleKind, claimants: Sql): Sql => sql`
  (select json_agg(json_build_array(sale_id, user_id)) from ${claimants} where (
    select true from (
      select id from sku where product_id = (select requires_product_id from ${sales} where id = claim.sale_id)
        and called_off_at is null order by position
    ) as required, lateral ${ownedRows(UNITS, sql`required.id`, sql`claim.user_id`)} own
    where (own.status = 'CONFIRMED') is true limit 1))`;
