import { randomUUID } from 'node:crypto';
import { type EntityManager, IsolationLevel, type MikroORM } from '@mikro-orm/postgresql';
import { Activity, ActivitySeats } from '../model/activities.js';
import { Product, Sku, SkuStock } from '../model/catalog.js';
import { Series } from '../model/series.js';
import { Waitlist } from '../model/waitlists.js';
import { newSeed } from '../inventory/line-mode.js';

/** The newest activity. It is open, and never closes. */
export const SAMPLE_ACTIVITY_ID = 'ac710000-0000-4000-8000-000000000001';
/** The newest product. */
export const SAMPLE_PRODUCT_ID = 'b0070000-0000-4000-8000-000000000001';
/** Its first SKU. It is open, and never closes. */
export const SAMPLE_SKU_ID = '5c000000-0000-4000-8000-000000000001';

const SERIES_ID = '5e210000-0000-4000-8000-000000000001';

const MINUTE_MS = 60_000;

interface SampleSale {
  id?: string;
  opensInMinutes?: number;
  waitlist?: Waitlist['mode'];
}

interface SampleActivity
  extends
    SampleSale,
    Pick<Activity, 'title' | 'description'>,
    Partial<Pick<Activity, 'questions' | 'seriesId' | 'unlisted' | 'externalId'>> {
  capacity: number;
}

interface SampleSku extends SampleSale, Pick<Sku, 'name' | 'priceCents'> {
  stock: number;
  perUserLimit?: number;
}

interface SampleProduct extends Pick<Product, 'name' | 'description'> {
  id?: string;
  perUserLimit?: number;
  externalId?: string;
  skus: SampleSku[];
}

// Newest first. Whatever has no `opensInMinutes` opened an hour ago.
const activities: SampleActivity[] = [
  {
    id: SAMPLE_ACTIVITY_ID,
    title: 'Harbour night run',
    description: 'Ten flat kilometres along the sea wall, with soup at the finish.',
    capacity: 500,
  },
  {
    title: 'Lighthouse open day',
    description: 'Climb 174 steps to the lamp room, in groups of eight.',
    capacity: 40,
    opensInMinutes: 10,
  },
  {
    title: 'Sea kayaking for beginners',
    description: 'A morning in the sheltered bay. Boats and wetsuits are provided.',
    capacity: 12,
  },
  { title: 'Spring beach clean', description: 'Gloves, bags and tea are on us.', capacity: 2000 },
  {
    title: 'Workshop: knots and splices',
    description: 'At the same hour as the other workshop, so choose one. You can swap later.',
    capacity: 2,
    seriesId: SERIES_ID,
    waitlist: 'IN_ORDER',
  },
  {
    title: 'Workshop: reading a chart',
    description: 'At the same hour as the other workshop. Lunch is included.',
    capacity: 20,
    seriesId: SERIES_ID,
    questions: [
      { key: 'lunch', label: 'Lunch', required: true, choices: ['Fish', 'Vegetarian'] },
      { key: 'note', label: 'Anything we should know?', required: false, choices: [] },
    ],
  },
  {
    title: 'A night on the lightship',
    description: 'Four bunks, given out by a draw. Enter before it opens.',
    capacity: 4,
    opensInMinutes: 10,
    waitlist: 'DRAW',
  },
  {
    title: "Volunteers' supper",
    description: 'In no list: you need its link.',
    capacity: 30,
    unlisted: true,
    externalId: 'supper',
  },
];

const products: SampleProduct[] = [
  {
    id: SAMPLE_PRODUCT_ID,
    name: 'Storm jacket',
    description: 'Waxed cotton with taped seams, in signal yellow.',
    skus: [
      { id: SAMPLE_SKU_ID, name: 'Medium', priceCents: 12_900, stock: 500, perUserLimit: 10 },
      { name: 'Large', priceCents: 12_900, stock: 300, perUserLimit: 10 },
      { name: 'Extra large', priceCents: 13_900, stock: 3, perUserLimit: 2 },
    ],
  },
  {
    name: 'Tide chart print',
    description: 'A year of tides on one sheet, numbered by the printer.',
    skus: [{ name: 'A2, edition of 50', priceCents: 4500, stock: 50, opensInMinutes: 10 }],
  },
  {
    name: 'Enamel mug',
    description: 'Holds 350 ml and survives being dropped on deck.',
    skus: [
      { name: 'Navy', priceCents: 1400, stock: 1000, perUserLimit: 6 },
      { name: 'White', priceCents: 1400, stock: 1000, perUserLimit: 6 },
    ],
  },
  {
    name: 'Deck shoes, first run',
    description: 'One pair each, in any size. A pair that is not paid for goes to the next in line.',
    perUserLimit: 1,
    externalId: 'deck-shoes',
    skus: ['40', '42', '44'].map((size) => ({
      name: `Size ${size}`,
      priceCents: 8900,
      stock: 2,
      waitlist: 'IN_ORDER',
    })),
  },
];

/** Fills a database that has no activity, product or series. Resolves to whether it did. */
export function addSampleData(orm: MikroORM): Promise<boolean> {
  return orm.em.fork().transactional(
    async (em) => {
      await em.execute(`select pg_advisory_xact_lock(hashtext('breakwater sample data'))`);
      const existing = await em.execute(
        'select from activity union all select from product union all select from series limit 1',
      );
      if (existing.length === 0) await insertSamples(em, Date.now());
      return existing.length === 0;
    },
    { isolationLevel: IsolationLevel.READ_COMMITTED },
  );
}

async function insertSamples(em: EntityManager, nowMs: number): Promise<void> {
  const inMinutes = (minutes: number): Date => new Date(nowMs + minutes * MINUTE_MS);
  const createdAt = (index: number): Date => inMinutes(-60 - index);

  const addLine = async (
    saleId: string,
    of: 'activityId' | 'skuId',
    mode?: Waitlist['mode'],
  ): Promise<void> => {
    if (mode)
      await em.insert(Waitlist, { saleId, [of]: saleId, mode, seed: mode === 'DRAW' ? newSeed() : null });
  };

  await em.insert(Series, { id: SERIES_ID, title: 'Saturday workshops', perUserLimit: 1 });
  for (const [index, sample] of activities.entries()) {
    const { id = randomUUID(), capacity, opensInMinutes = -60, waitlist, ...activity } = sample;
    await em.insert(Activity, {
      ...activity,
      id,
      opensAt: inMinutes(opensInMinutes),
      createdAt: createdAt(index),
    });
    await em.insert(ActivitySeats, { activityId: id, capacity, remaining: capacity });
    await addLine(id, 'activityId', waitlist);
  }
  for (const [index, { id: productId = randomUUID(), skus, ...product }] of products.entries()) {
    await em.insert(Product, { ...product, id: productId, createdAt: createdAt(index) });
    for (const sample of skus) {
      const { id = randomUUID(), stock, opensInMinutes = -60, waitlist, ...sku } = sample;
      await em.insert(Sku, { ...sku, id, productId, opensAt: inMinutes(opensInMinutes) });
      await em.insert(SkuStock, { skuId: id, total: stock, stock });
      await addLine(id, 'skuId', waitlist);
    }
  }
}
