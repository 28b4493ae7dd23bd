import { defineLoader, entityLoader, groupBy, indexBy, sql } from '../../core/index.js';
import { pagesWithin } from '../shared/pages.js';
import { type OwnKey, ownRows } from '../shared/rows.js';
import { type Waitlist, type WaitlistDraw, WaitlistEntry } from './entities.js';
import { type LinePageKey, loadLinePages } from './pages.js';

const bySale = (table: string) => ({ table, by: 'sale_id', key: 'uuid' }) as const;

/** Not from the entity: until the draw, the seed must reach no cache. */
export const waitlist = defineLoader({
  name: 'waitlist',
  shared: true,
  reads: bySale('waitlist'),
  async load(saleIds, _em, query) {
    const rows = await query<Waitlist & { commitment: string | null }>(sql`
      select sale_id as "saleId", activity_id as "activityId", sku_id as "skuId", mode, drawn,
        drawn_tickets as "drawnTickets", drawn_count as "drawnCount", case when drawn then seed end as seed,
        encode(sha256(convert_to(seed, 'UTF8')), 'hex') as commitment
      from waitlist where sale_id = any(${saleIds}::uuid[])`);
    return indexBy(rows, ({ saleId }) => saleId);
  },
});

type BucketKey = Pick<WaitlistDraw, 'saleId' | 'bucket'>;

/** Which places each bucket of a draw has, in order. */
export const drawBuckets = defineLoader({
  name: 'drawBuckets',
  shared: true,
  reads: bySale('waitlist_draw'),
  async load(saleIds, _em, query) {
    const rows = await query<BucketKey & { from: number; to: number }>(sql`
      select sale_id as "saleId", bucket, places_before as "from", places_before + cardinality(entry_ids) as "to"
      from waitlist_draw where sale_id = any(${saleIds}::uuid[]) order by bucket`);
    return groupBy(rows, ({ saleId }) => saleId);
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

export const waitlistEntry = entityLoader(WaitlistEntry, 'id', { name: 'waitlistEntry', shared: true });

export const entriesOfUser = pagesWithin('entriesOfUser', {
  table: 'waitlist_entry',
  by: 'user_id',
  key: 'text',
});

const saleOfPage = ({ within }: LinePageKey): string => within;

export const entriesInLine = defineLoader({
  name: 'entriesInLine',
  shared: true,
  reads: [
    { ...bySale('waitlist_entry'), of: saleOfPage },
    { ...bySale('waitlist'), of: saleOfPage },
    { ...bySale('waitlist_draw'), of: saleOfPage },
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
