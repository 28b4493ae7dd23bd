// What a draw is: its order, and the rows that hold it. make-draws.ts writes them.
import { createHash } from 'node:crypto';
import { type Sql, sql } from '../../adapters/public.js';
import { HAS_SALE_OPENED } from './window.js';

/** A condition on `waitlist`. It ignores the mode, which may change between the opening and the last step of the draw. */
export const AWAITS_DRAW = sql`(seed is not null and not drawn)`;

/** A condition on `waitlist`: its sale has opened. */
export const HAS_OPENED = sql`coalesce(
  (select ${HAS_SALE_OPENED} from activity where id = waitlist.activity_id),
  (select ${HAS_SALE_OPENED} from sku where id = waitlist.sku_id))`;

export const hashSql = (seed: Sql, entryId: Sql): Sql =>
  sql`sha256(convert_to(${seed} || ':' || ${entryId}::text, 'UTF8'))`;

/** The number that a hash's first `bits` make, up to 24 of them. */
export const prefixSql = (hash: Sql, bits: Sql): Sql =>
  sql`((get_byte(${hash}, 0) << 16 | (get_byte(${hash}, 1) << 8) | get_byte(${hash}, 2)) >> (24 - ${bits}))`;

/** The row of `waitlist_draw` that has this entry, if it was in the draw. */
export const bucketOf = (seed: string, bucketBits: number, entryId: string): number =>
  createHash('sha256').update(`${seed}:${entryId}`).digest().readUIntBE(0, 3) >> (24 - bucketBits);

/**
 * Each `drawn_id` after a rank, with its `rank`, in order. Buckets are fetched one at a time, as their rows
 * are needed. So read it under a `limit`, and without an `order by`, which would fetch them all.
 */
export const drawnAfter = (saleId: Sql, rank: Sql): Sql => sql`
  with recursive buckets as (
    (select bucket, places_before, entry_ids from waitlist_draw
      where sale_id = ${saleId} and places_before <= ${rank} order by places_before desc limit 1)
    union all
    select following.* from buckets, lateral (select bucket, places_before, entry_ids from waitlist_draw
      where sale_id = ${saleId} and bucket > buckets.bucket order by bucket limit 1) as following
  )
  select drawn_id, (places_before + n)::int as rank
  from buckets, unnest(entry_ids) with ordinality as drawn (drawn_id, n) where places_before + n > ${rank}`;

/** `drawnIds` is cached in pages of this many. */
export const DRAWN_PER_PAGE = 1000;
