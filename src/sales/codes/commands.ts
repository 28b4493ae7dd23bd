import type { EntityManager } from '@mikro-orm/postgresql';
import { type Query, sql } from '../../adapters/public.js';
import { lockCounter } from '../inventory/counters.js';
import { KINDS } from '../inventory/kinds.js';
import { type CodeChanges, digestOf } from '../shared/code.js';
import { NOT_FOUND, type Result } from '../shared/results.js';

export async function setCodes(
  { id, codes, uses }: CodeChanges & { id: string },
  _em: EntityManager,
  query: Query,
): Promise<Result<'activityId' | 'skuId'>> {
  // Of several spellings of one code, the first is kept.
  const byDigest = new Map(codes.toReversed().map((code) => [digestOf(code), code]));
  for (const kind of KINDS) {
    const { saleId } = (await lockCounter(query, kind, id)) ?? {};
    if (!saleId) continue;
    // Codes are not in the change log. Writing to the counter is what wakes a subscription that lists them.
    await query(sql`with touched as (update ${kind.counters} set waiting = waiting where ${kind.saleId} = ${saleId})
      insert into sale_code (sale_id, ${kind.saleId}, digest, code, uses)
      select ${saleId}::uuid, ${saleId}::uuid, decode(digest, 'hex'), code, ${uses}::int
      from unnest(${[...byDigest.keys()]}::text[], ${[...byDigest.values()]}::text[]) as given (digest, code)
      on conflict (sale_id, digest) do update set uses = excluded.uses`);
    return kind.result('OK', saleId);
  }
  return NOT_FOUND;
}
