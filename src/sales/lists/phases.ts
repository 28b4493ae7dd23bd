import { type BatchFunction, raw, type Sql, sql } from '../../adapters/public.js';
import type { Phase } from '../generated/types.js';
import { ENDS_AT, inPhase } from '../inventory/window.js';
import type { Position } from '../shared/cursor.js';
import { allOf, type Listed, loadPages, type PageKey } from '../shared/pages.js';
import { conditions, type Filter } from './filter.js';

export interface PhasePage {
  positions: Position[];
  /** When the next sale opens or closes. */
  endsAtMs: number | null;
}

type Order = Pick<Listed, 'by' | 'ascending'>;

const ORDERS: Record<Phase, Order> = {
  UPCOMING: { by: 'opens_at', ascending: true },
  CURRENT: { by: 'opens_at' },
  PAST: { by: 'ends_at' },
};

type InPhase = (phase: Phase, now: string, filter?: Filter) => Omit<Listed, keyof Order>;

export const activitiesIn: InPhase = (phase, now, filter) => ({
  from: sql`(select *, ${ENDS_AT} as ends_at from activity) as activity`,
  where: [inPhase(phase, now), ...conditions('title', filter)],
});

/** A product is listed by the one SKU that no sibling outranks, so that the SKUs' indexes give the order. */
export const productsIn: InPhase = (phase, now, filter) => {
  const current = inPhase('CURRENT', now);
  const outranks = {
    CURRENT: sql`${current} and (opens_at, id) > (own.opens_at, own.id)`,
    UPCOMING: sql`(${current}) or (${inPhase('UPCOMING', now)} and (opens_at, id) < (own.opens_at, own.id))`,
    PAST: sql`${ENDS_AT} is null or (${ENDS_AT}, id) > (least(own.closes_at, own.called_off_at), own.id)`,
  }[phase];
  return {
    from: sql`(select product_id as id, opens_at, ${ENDS_AT} as ends_at from sku own
      where ${inPhase(phase, now)}
        and not exists(select from sku where product_id = own.product_id and (${outranks}))
        and product_id in (select id from product where ${allOf(conditions('name', filter))})) as listed`,
    where: [],
  };
};

/** Phases go by Postgres's clock, as statuses do. `windows` is the table with the opening and closing times. */
export const loadPhases =
  (windows: 'activity' | 'sku', listed: InPhase): BatchFunction<PageKey<Filter>, PhasePage> =>
  async (keys, _em, query) => {
    const next = (time: Sql): Sql =>
      sql`(select min(${time}) from ${raw(windows)} where ${time} > statement_timestamp())`;
    const [times] = await query<Pick<PhasePage, 'endsAtMs'> & { now: string }>(
      sql`select statement_timestamp()::text as now,
        (extract(epoch from least(${next(sql`opens_at`)}, ${next(ENDS_AT)})) * 1000)::float8 as "endsAtMs"`,
    );
    const { now, endsAtMs } = times!;
    const pages = await loadPages(query, keys, ({ filter }) => ({
      ...listed(filter!.phase!, now, filter),
      ...ORDERS[filter!.phase!],
    }));
    return new Map(Array.from(pages, ([key, positions]) => [key, { positions, endsAtMs }]));
  };
