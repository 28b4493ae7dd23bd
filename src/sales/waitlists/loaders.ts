import { defineLoader, entityLoader, indexBy, sql } from '../../adapters/public.js';
import { pagesOfUser } from '../shared/pages.js';
import { type OwnKey, ownRows } from '../shared/rows.js';
import { DRAWN_PER_PAGE, drawnAfter } from '../inventory/draw.js';
import { type Waitlist, type WaitlistDraw, WaitlistEntry } from '../model/waitlists.js';
import { type LinePageKey, loadLinePages } from './pages.js';

const bySale = (table: string) => ({ table, by: 'sale_id', key: 'uuid' }) as const;

/** This is no entity loader, because the seed must reach no cache until the draw. */
export const waitlist = defineLoader({
  name: 'waitlist',
  version: 2,
  shared: true,
  reads: bySale('waitlist'),
  async load(saleIds, _em, query) {
    const rows = await query<Waitlist & { commitment: string | null }>(sql`
      select sale_id as "saleId", activity_id as "activityId", sku_id as "skuId", mode, drawn,
        drawn_tickets as "drawnTickets", drawn_count as "drawnCount", bucket_bits as "bucketBits",
        case when drawn then seed end as seed,
        encode(sha256(convert_to(seed, 'UTF8')), 'hex') as commitment
      from waitlist where sale_id = any(${saleIds}::uuid[])`);
    return indexBy(rows, ({ saleId }) => saleId);
  },
});

type BucketKey = Pick<WaitlistDraw, 'saleId' | 'bucket'>;

type DrawnPageKey = { saleId: string; page: number };

/** A stretch of the order drawn. Pages count from 0. */
export const drawnPage = defineLoader({
  name: 'drawnPage',
  shared: true,
  reads: { ...bySale('waitlist_draw'), of: ({ saleId }: DrawnPageKey) => saleId },
  async load(keys: DrawnPageKey[], _em, query) {
    const rows = await query<{ ids: string[] }>(sql`select to_json(array(
        select drawn_id from (${drawnAfter(sql`wanted_sale`, sql`skipped`)}) as drawn limit ${DRAWN_PER_PAGE}
      )) as ids
      from unnest(${keys.map(({ saleId }) => saleId)}::uuid[], ${keys.map(({ page }) => page * DRAWN_PER_PAGE)}::int[])
        with ordinality as wanted (wanted_sale, skipped, position)
      order by position`);
    return new Map(keys.map((key, index) => [key, rows[index]!.ids]));
  },
});

/** The ticket that begins each page of a line's removed entries. With these, no page has to skip rows. */
export const removedPageStarts = defineLoader({
  name: 'removedPageStarts',
  shared: true,
  personal: false,
  reads: bySale('waitlist_entry'),
  async load(saleIds, _em, query) {
    const rows = await query<{ id: string; tickets: number[] }>(sql`select id, to_json(array(
        select ticket from (
          select ticket, row_number() over (order by ticket) - 1 as before from waitlist_entry where sale_id = wanted.id and removed
        ) as counted where before % ${DRAWN_PER_PAGE} = 0
      )) as tickets
      from unnest(${saleIds}::uuid[]) as wanted (id)`);
    return new Map(rows.map(({ id, tickets }) => [id, tickets]));
  },
});

type RemovedPageKey = { saleId: string; fromTicket: number };

export const removedPage = defineLoader({
  name: 'removedPage',
  shared: true,
  personal: false,
  reads: { ...bySale('waitlist_entry'), of: ({ saleId }: RemovedPageKey) => saleId },
  async load(keys: RemovedPageKey[], _em, query) {
    const rows = await query<{ ids: string[] }>(sql`select to_json(array(
        select id from waitlist_entry where sale_id = wanted_sale and removed and ticket >= from_ticket
        order by ticket limit ${DRAWN_PER_PAGE}
      )) as ids
      from unnest(${keys.map(({ saleId }) => saleId)}::uuid[], ${keys.map(({ fromTicket }) => fromTicket)}::int[])
        with ordinality as wanted (wanted_sale, from_ticket, position)
      order by position`);
    return new Map(keys.map((key, index) => [key, rows[index]!.ids]));
  },
});

export const drawBucket = defineLoader({
  name: 'drawBucket',
  shared: true,
  reads: { ...bySale('waitlist_draw'), of: ({ saleId }: BucketKey) => saleId },
  async load(keys: BucketKey[], _em, query) {
    const rows = await query<Omit<WaitlistDraw, keyof BucketKey> & { position: number }>(sql`
      select position::int, places_before as "placesBefore", to_json(entry_ids) as "entryIds"
      from unnest(${keys.map(({ saleId }) => saleId)}::uuid[], ${keys.map(({ bucket }) => bucket)}::int[])
        with ordinality as wanted (sale_id, bucket, position)
      join waitlist_draw using (sale_id, bucket)`);
    return new Map(rows.map(({ position, ...bucket }) => [keys[position - 1]!, bucket]));
  },
});

export const waitlistEntry = entityLoader(WaitlistEntry, 'id', {
  name: 'waitlistEntry',
  shared: true,
  personal: true,
});

export const entriesOfUser = pagesOfUser('entriesOfUser', 'waitlist_entry');

const saleOfPage = ({ within }: LinePageKey): string => within;

export const entriesInLine = defineLoader({
  name: 'entriesInLine',
  shared: true,
  personal: true,
  version: 2,
  reads: [
    { ...bySale('waitlist_entry'), of: saleOfPage },
    { ...bySale('waitlist'), of: saleOfPage },
    { ...bySale('waitlist_draw'), of: saleOfPage },
    { table: 'activity_seats', by: 'activity_id', key: 'uuid', of: saleOfPage },
    { table: 'sku_stock', by: 'sku_id', key: 'uuid', of: saleOfPage },
  ],
  load: loadLinePages,
});

const newest = ownRows(WaitlistEntry, 'sale_id', sql`true order by created_at desc, id desc limit 1`);

export const ownEntry = defineLoader({
  name: 'ownEntry',
  shared: true,
  reads: { table: 'waitlist_entry', by: 'user_id', key: 'text', of: ({ userId }: OwnKey) => userId },
  load: async (keys: OwnKey[], em, query) =>
    new Map(Array.from(await newest(keys, em, query), ([key, [row]]) => [key, row!])),
});
