import { defineLoader, join, raw, type Sql, sql } from '../../adapters/public.js';
import { EVENT_COLUMNS, FEED } from './statements.js';
import type { EventValue } from '../model/values.js';

export interface EventPageKey {
  /** An event's number, or 0 for the start. */
  after: number;
  limit: number;
  ordersOnly: boolean;
}

export interface EventPage {
  events: readonly EventValue[];
  /** The last pruned event that this reader may read. */
  prunedThrough: number;
  numberedThrough: number;
  /** Of the event that has the number `after`, while it is kept. */
  afterId: string | null;
}

/** From one snapshot, or a page could begin past a gap that the pruner had not yet owned up to. */
const page = ({ after, limit, ordersOnly }: EventPageKey, index: number): Sql => sql`
  select ${index}::int as index, json_build_object(
    'prunedThrough', ${raw(ordersOnly ? 'orders_pruned_through' : 'pruned_through')},
    'numberedThrough', numbered_through,
    'afterId', (select id from sale_event where number = ${after}),
    'events', (select coalesce(json_agg(found order by number), '[]') from (
      select ${EVENT_COLUMNS} from sale_event
      where number > ${after} ${raw(ordersOnly ? `and type like 'order.%'` : '')}
      order by number limit ${limit}
    ) found)
  ) as page from ${FEED}`;

/** Under the change log, each event would cost every instance a row to read. So no field may cache this. */
export const eventPage = defineLoader({
  name: 'eventPage',
  shared: true,
  personal: true,
  reads: { cachedByTimeAlone: true },
  async load(keys: EventPageKey[], _em, query) {
    const rows = await query<{ index: number; page: EventPage }>(join(keys.map(page), ' union all '));
    return new Map(rows.map((row) => [keys[row.index]!, row.page]));
  },
});
