// What a draw is: its order, and the rows that hold it. make-draws.ts writes them.
import { createHash } from 'node:crypto';
import { type Sql, sql } from '../../core/index.js';

/** Of a row of `waitlist`. It does not ask for the mode, which may change between the opening and the last step. */
export const awaitsDrawSql = sql`(seed is not null and not drawn)`;

/** Of a row of `waitlist`. */
export const hasOpenedSql = sql`coalesce(
  (select opens_at from activity where id = waitlist.activity_id), (select opens_at from sku where id = waitlist.sku_id)
) <= statement_timestamp()`;

export const hashSql = (seed: Sql, entryId: Sql): Sql =>
  sql`sha256(convert_to(${seed} || ':' || ${entryId}::text, 'UTF8'))`;

/** The number that a hash's first `bits` make, up to 24 of them. */
export const prefixSql = (hash: Sql, bits: Sql): Sql =>
  sql`((get_byte(${hash}, 0) << 16 | (get_byte(${hash}, 1) << 8) | get_byte(${hash}, 2)) >> (24 - ${bits}))`;

/** The row of `waitlist_draw` that has this entry, if it was in the draw. */
export const bucketOf = (seed: string, bucketBits: number, entryId: string): number =>
  createHash('sha256').update(`${seed}:${entryId}`).digest().readUIntBE(0, 3) >> (24 - bucketBits);

/**
 * Each `drawn_id` after a place, with its `place`, in order. It fetches one bucket at a time, and only when a row
 * of that is asked for. So read it under a `limit`, and without an `order by`, which would fetch them all.
 */
export const drawnAfter = (saleId: Sql, place: Sql): Sql => sql`
  with recursive buckets as (
    (select bucket, places_before, entry_ids from waitlist_draw
      where sale_id = ${saleId} and places_before <= ${place} order by places_before desc limit 1)
    union all
    select following.* from buckets, lateral (select bucket, places_before, entry_ids from waitlist_draw
      where sale_id = ${saleId} and bucket > buckets.bucket order by bucket limit 1) as following
  )
  select drawn_id, (places_before + n)::int as place
  from buckets, unnest(entry_ids) with ordinality as drawn (drawn_id, n) where places_before + n > ${place}`;

/** `drawnIds` is cached in pages of this many. */
export const DRAWN_PER_PAGE = 1000;
