import { type Query, raw, type Sql, sql } from '../../adapters/public.js';
import type { WaitlistDrawProgress } from '../model/waitlists.js';
import { AWAITS_DRAW, hashSql, HAS_OPENED, prefixSql } from './draw.js';
import { ofCounter } from './kinds.js';
import { saleJob } from './sale-job.js';

/** A step hashes this many tickets, or sorts a part that has about this many entries at most. */
const STEP_SIZE = 32_768;
/** A part becomes 2 ** 6 buckets. So a bucket, which is all that a position needs, has up to about 512 entries. */
const BUCKET_BITS_OF_PART = 6;
/** A draw of up to this many tickets is one transaction, which holds its counter for some milliseconds. */
const SMALL = 2000;

/**
 * Compiling a statement would take longer than the step. The lock timeout keeps a stuck counter from delaying other
 * draws. Scans are off because statistics from before the crowd came would have each step read all entries.
 */
const SETTINGS = sql`select set_config('jit', 'off', true), set_config('work_mem', '16MB', true),
  set_config('lock_timeout', '250', true), set_config('enable_seqscan', 'off', true),
  set_config('enable_bitmapscan', 'off', true)`;

type Progress = WaitlistDrawProgress;

const PROGRESS = raw(`sale_id as "saleId", tickets, hashed_tickets as "hashedTickets",
  sorted_parts as "sortedParts", places`);

/**
 * Makes the draws that are due, the smallest first. Each step is a transaction about one sale, which notes how far
 * it got, so any instance can take the next. The seed does not leave Postgres.
 */
export const makeDraws = saleJob({
  everyMs: 250,
  atOnce: 2,
  sales: sql`sale_id as id from waitlist where ${AWAITS_DRAW} and ${HAS_OPENED}
    order by ${ofCounter(sql`waiting`, sql`sale_id`)}, sale_id`,
  step: (store, { id }) => store.write((_em, query) => takeStep(query, id)),
});

/** False if the draw is not due, or another instance is taking a step of it. */
async function takeStep(query: Query, saleId: string): Promise<boolean> {
  await query(SETTINGS);
  // The line's row is locked before the draw's, in the order in which deleting the sale locks them.
  const [line] = await query<{ hasBegun: boolean }>(sql`
    select exists(select from waitlist_draw_progress where sale_id = ${saleId}) as "hasBegun"
    from waitlist where sale_id = ${saleId} and ${AWAITS_DRAW} for key share`);
  if (!line) return false;
  if (line.hasBegun) {
    const [progress] = await query<Progress>(
      sql`select ${PROGRESS} from waitlist_draw_progress where sale_id = ${saleId} for no key update skip locked`,
    );
    if (progress) await advance(query, progress);
    return progress !== undefined;
  }
  let progress = await begin(query, saleId);
  if (!progress) return false;
  while (progress && progress.tickets <= SMALL) progress = await advance(query, progress);
  return true;
}

/** Taking the counter's lock waits out any join or leave from just before the opening, and any change of `opensAt`. */
async function begin(query: Query, saleId: string): Promise<Progress | undefined> {
  await query(sql`select (select true from activity_seats where activity_id = ${saleId} for update),
    (select true from sku_stock where sku_id = ${saleId} for update)`);
  const [progress] = await query<Progress>(sql`insert into waitlist_draw_progress (sale_id, tickets)
    select sale_id, coalesce(
      (select ticket from waitlist_entry where sale_id = ${saleId} and early is true order by ticket desc limit 1), 0)
    from waitlist where sale_id = ${saleId} and ${AWAITS_DRAW} and ${HAS_OPENED}
    on conflict do nothing returning ${PROGRESS}`);
  return progress;
}

const partBitsOf = ({ tickets }: Progress): number => Math.max(Math.ceil(Math.log2(tickets / STEP_SIZE)), 0);

/** First all entrants are dealt into parts by their hashes, then each part is sorted. Gives nothing once it is done. */
async function advance(query: Query, before: Progress): Promise<Progress | undefined> {
  const progress = await (before.hashedTickets < before.tickets ? hashTickets : sortPart)(query, before);
  const { saleId, tickets, hashedTickets, sortedParts, places } = progress;
  if (sortedParts < 2 ** partBitsOf(progress)) {
    await query(sql`update waitlist_draw_progress
      set hashed_tickets = ${hashedTickets}, sorted_parts = ${sortedParts}, places = ${places} where sale_id = ${saleId}`);
    return progress;
  }
  await query(sql`with done as (delete from waitlist_draw_progress where sale_id = ${saleId})
    update waitlist set drawn = true, drawn_tickets = ${tickets}, drawn_count = ${places},
      bucket_bits = ${partBitsOf(progress) + BUCKET_BITS_OF_PART}
    where sale_id = ${saleId}`);
  return undefined;
}

const hashOf = (saleId: string): Sql =>
  hashSql(sql`(select seed from waitlist where sale_id = ${saleId})`, sql`id`);

async function hashTickets(query: Query, progress: Progress): Promise<Progress> {
  const { saleId, tickets, hashedTickets } = progress;
  const through = Math.min(hashedTickets + STEP_SIZE, tickets);
  // `is true` keeps the plan off the index of all who wait, and `offset 0` keeps it from hashing an id three times.
  await query(sql`insert into waitlist_draw_part (sale_id, part, through_ticket, entry_ids)
    select ${saleId}, ${prefixSql(sql`hash`, sql`${partBitsOf(progress)}::int`)}, ${through}, array_agg(id)
    from (
      select id, ${hashOf(saleId)} as hash from waitlist_entry
      where sale_id = ${saleId} and ticket > ${hashedTickets} and ticket <= ${through}
        and (status = 'WAITING' or left_after_opening) is true offset 0
    ) as entrant
    group by 2`);
  return { ...progress, hashedTickets: through };
}

async function sortPart(query: Query, progress: Progress): Promise<Progress> {
  const { saleId, sortedParts, places } = progress;
  const bucketBits = partBitsOf(progress) + BUCKET_BITS_OF_PART;
  const [sorted] = await query<{ entries: number }>(sql`with taken as (
      delete from waitlist_draw_part where sale_id = ${saleId} and part = ${sortedParts} returning entry_ids
    ), written as (
      insert into waitlist_draw (sale_id, bucket, places_before, entry_ids)
      select ${saleId}, bucket, ${places}::int + sum(count(*)) over (order by bucket) - count(*), array_agg(id order by hash)
      from (
        select id, hash, ${prefixSql(sql`hash`, sql`${bucketBits}::int`)} as bucket
        from (select id, ${hashOf(saleId)} as hash from taken, unnest(entry_ids) as id offset 0) as hashed
      ) as entrant
      group by bucket returning cardinality(entry_ids) as entries
    )
    select coalesce(sum(entries), 0)::int as entries from written`);
  return { ...progress, sortedParts: sortedParts + 1, places: places + sorted!.entries };
}
