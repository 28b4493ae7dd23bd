import { defineLoader, indexBy, raw, sql } from '../../adapters/public.js';
import type { CodeValue } from '../model/values.js';
import type { Position } from '../shared/cursor.js';
import { loadPages, type PageKey } from '../shared/pages.js';

// Under the change log, each use of a code would cost every instance a row to read. So no field may cache these
// loaders. They are `personal` as well, which keeps their values out of Redis under any policy.

const of = ({ within }: PageKey): string => within;

export const codesOfSale = defineLoader<PageKey, Position[]>({
  name: 'codesOfSale',
  shared: true,
  personal: true,
  // A code changes only together with its sale's counter, so a subscription follows that.
  reads: [
    { cachedByTimeAlone: true },
    { table: 'activity_seats', by: 'activity_id', key: 'uuid', of },
    { table: 'sku_stock', by: 'sku_id', key: 'uuid', of },
  ],
  load: (pages: PageKey[], _em, query) =>
    loadPages(query, pages, ({ within }) => ({ from: raw('sale_code'), where: [sql`sale_id = ${within}`] })),
});

export const code = defineLoader({
  name: 'code',
  shared: true,
  personal: true,
  reads: { cachedByTimeAlone: true },
  async load(ids: string[], _em, query) {
    const rows = await query<CodeValue>(
      sql`select id, code, uses, used from sale_code where id = any(${ids}::uuid[])`,
    );
    return indexBy(rows, ({ id }) => id);
  },
});
