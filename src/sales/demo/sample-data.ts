import { randomUUID } from 'node:crypto';
import { type EntityManager, IsolationLevel, type MikroORM } from '@mikro-orm/postgresql';
import { Activity, ActivitySeats } from '../model/activities.js';
import { Product, Sku, SkuStock } from '../model/catalog.js';
import { Series } from '../model/series.js';
import { Waitlist } from '../model/waitlists.js';
import { newSeed } from '../inventory/line-mode.js';
import { Code } from '../model/codes.js';
import { digestOf } from '../shared/code.js';

/** The newest activity. It is open, and never closes. */
export const SAMPLE_ACTIVITY_ID = 'ac710000-0000-4000-8000-000000000001';
/** The newest product. */
export const SAMPLE_PRODUCT_ID = 'b0070000-0000-4000-8000-000000000001';
/** Its first SKU. It is open, and never closes. */
export const SAMPLE_SKU_ID = '5c000000-0000-4000-8000-000000000001';

const SERIES_ID = '5e210000-0000-4000-8000-000000000001';

const CONFERENCE_ID = 'b0070000-0000-4000-8000-000000000002';

const MINUTE_MS = 60_000;

interface SampleSale {
  opensInMinutes?: number;
  waitlist?: Waitlist['mode'];
  /** A sale that has one requires it. */
  code?: Pick<Code, 'code' | 'uses'>;
  isCalledOff?: boolean;
}

interface Sample extends Partial<Pick<Sku, 'id' | 'requiresRole' | 'requiresProductId'>> {
  sale?: SampleSale;
}

interface SampleActivity
  extends
    Sample,
    Pick<Activity, 'title' | 'description'>,
    Partial<Pick<Activity, 'questions' | 'formerQuestions' | 'seriesId' | 'unlisted' | 'externalId'>> {
  capacity: number;
}

interface SampleSku extends Sample, Pick<Sku, 'name' | 'priceCents'> {
  stock: number;
  perUserLimit?: number;
}

interface SampleProduct
  extends
    Pick<Product, 'name' | 'description'>,
    Partial<
      Pick<Product, 'id' | 'perUserLimit' | 'externalId' | 'capacity' | 'entriesPerUser' | 'questions'>
    > {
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
    sale: { opensInMinutes: 10 },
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
    sale: { waitlist: 'IN_ORDER' },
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
    formerQuestions: [{ key: 'pencil', label: 'Do you need a pencil?', required: false, choices: [] }],
  },
  {
    title: 'A night on the lightship',
    description: 'Four bunks, given out by a draw. Enter before it opens.',
    capacity: 4,
    sale: { opensInMinutes: 10, waitlist: 'DRAW' },
  },
  {
    title: "Volunteers' supper",
    description: 'In no list: you need its link.',
    capacity: 30,
    unlisted: true,
    externalId: 'supper',
  },
  {
    title: 'Tour of the dry dock',
    description: 'For those who have paid for a ticket to the Tides conference.',
    capacity: 25,
    requiresProductId: CONFERENCE_ID,
  },
  {
    title: 'Midwinter swim',
    description: 'Called off because of ice.',
    capacity: 60,
    sale: { isCalledOff: true },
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
    skus: [{ name: 'A2, edition of 50', priceCents: 4500, stock: 50, sale: { opensInMinutes: 10 } }],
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
      sale: { waitlist: 'IN_ORDER' },
    })),
  },
  {
    id: CONFERENCE_ID,
    name: 'Tides conference',
    description: 'Three kinds of ticket share one hall of 600 seats.',
    capacity: 600,
    questions: [{ key: 'diet', label: 'Diet', required: true, choices: ['Anything', 'Vegetarian', 'Vegan'] }],
    skus: [
      { name: 'Standard', priceCents: 24_900, stock: 600 },
      { name: 'Member', priceCents: 19_900, stock: 600, requiresRole: 'member' },
      {
        name: 'Student, with a code',
        priceCents: 4900,
        stock: 100,
        sale: { code: { code: 'LOW-TIDE', uses: 100 } },
      },
    ],
  },
  {
    name: 'Sea boots, numbered pairs',
    description: 'Given out by a draw. Enter for one size only, before it opens.',
    perUserLimit: 1,
    entriesPerUser: 1,
    skus: ['41', '43', '45'].map((size) => ({
      name: `Size ${size}`,
      priceCents: 15_900,
      stock: 3,
      sale: { opensInMinutes: 10, waitlist: 'DRAW' },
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

  const columnsOf = ({
    opensInMinutes = -60,
    code,
    isCalledOff,
  }: SampleSale): Pick<Sku, 'opensAt' | 'requiresCode' | 'calledOffAt'> => ({
    opensAt: inMinutes(opensInMinutes),
    requiresCode: code !== undefined,
    calledOffAt: isCalledOff ? inMinutes(-30) : null,
  });

  async function addLineAndCode(
    saleId: string,
    of: 'activityId' | 'skuId',
    { waitlist: mode, code }: SampleSale,
  ): Promise<void> {
    const sale = { saleId, [of]: saleId };
    if (mode) await em.insert(Waitlist, { ...sale, mode, seed: mode === 'DRAW' ? newSeed() : null });
    if (code) await em.insert(Code, { ...sale, ...code, digest: Buffer.from(digestOf(code.code), 'hex') });
  }

  await em.insert(Series, { id: SERIES_ID, title: 'Saturday workshops', perUserLimit: 1 });
  for (const [index, { id = randomUUID(), capacity, sale = {}, ...activity }] of activities.entries()) {
    await em.insert(Activity, { ...activity, ...columnsOf(sale), id, createdAt: createdAt(index) });
    await em.insert(ActivitySeats, { activityId: id, capacity, remaining: capacity });
    await addLineAndCode(id, 'activityId', sale);
  }
  for (const [index, { id: productId = randomUUID(), skus, ...product }] of products.entries()) {
    await em.insert(Product, { ...product, id: productId, createdAt: createdAt(index) });
    for (const { id = randomUUID(), stock, sale = {}, ...sku } of skus) {
      await em.insert(Sku, { ...sku, ...columnsOf(sale), id, productId });
      await em.insert(SkuStock, { skuId: id, total: stock, stock });
      await addLineAndCode(id, 'skuId', sale);
    }
  }
}
