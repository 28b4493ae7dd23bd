import type { Caller, RequestLoader } from '../../adapters/public.js';
import type { ListFilter } from '../generated/types.js';
import { type Connection, connection, type PageArgs } from '../shared/connection.js';
import { cursorsOf, type Position } from '../shared/cursor.js';
import type { PageKey } from '../shared/pages.js';
import { checkedFilter, type Filter } from './filter.js';

interface Source<Row> {
  kind: 'activity' | 'product';
  newest: RequestLoader<PageKey<Filter>, readonly Position[]>;
  inPhase: RequestLoader<PageKey<Filter>, { readonly positions: readonly Position[] }>;
  rows: RequestLoader<string, Row>;
}

/** The connection of all activities or all products. Each phase has its own order, and so its own cursors. */
export function list<Row>(
  page: PageArgs & { filter?: ListFilter | null },
  caller: () => Caller | null,
  { kind, newest, inPhase, rows }: Source<Row>,
): Promise<Connection<Row>> {
  const filter = checkedFilter(page.filter, caller);
  if (!filter?.phase) return connection(page, { cursors: cursorsOf(kind), pages: newest, rows, filter });
  return connection(page, {
    cursors: cursorsOf(`${kind}:${filter.phase}`),
    pages: { load: async (key) => (await inPhase.load(key))?.positions ?? null },
    rows,
    filter,
  });
}
