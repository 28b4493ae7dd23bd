import { badInput, type RequestLoader } from '../../adapters/public.js';
import { MAX_PAGE_SIZE } from '../../server/public.js';
import type { PageInfo } from '../generated/types.js';
import type { Cursors, Position } from './cursor.js';
import type { PageKey } from './pages.js';

export interface Connection<Row> {
  edges: { cursor: string; node: Row }[];
  nodes: Row[];
  pageInfo: PageInfo;
}

export interface PageArgs {
  first: number;
  after?: string | null;
}

interface Source<Row, Filter> {
  cursors: Cursors;
  pages: Pick<RequestLoader<PageKey<Filter>, readonly Position[]>, 'load'>;
  rows: RequestLoader<string, Row>;
  within?: string;
  filter?: Filter;
}

/** Loads the rows here, not in a resolver for `nodes`, so that they fall under the connection field's `@cache`. */
export async function connection<Row, Filter>(
  { first, after }: PageArgs,
  source: Source<Row, Filter>,
): Promise<Connection<Row>> {
  const { pages, rows, within = '', filter } = source;
  if (first < 1 || first > MAX_PAGE_SIZE) throw badInput(`first must be from 1 to ${MAX_PAGE_SIZE}.`);
  const start = typeof after === 'string' ? source.cursors.read(after) : null;
  // One more than was asked for tells whether there is a next page.
  const found =
    (await pages.load({ limit: first + 1, after: start, within, ...(filter && { filter }) })) ?? [];
  const positions = found.slice(0, first);
  const cursors = positions.map((position) => source.cursors.write(position));
  const loaded = await rows.loadMany(positions.map(({ id }) => id));
  const edges = loaded.flatMap((node, index) => (node ? [{ cursor: cursors[index]!, node }] : []));
  return {
    edges,
    nodes: edges.map(({ node }) => node),
    pageInfo: {
      hasNextPage: found.length > first,
      hasPreviousPage: start !== null,
      // These come from the positions and not the edges, because paging must go on even if every row here has just been deleted.
      startCursor: cursors[0] ?? null,
      endCursor: cursors.at(-1) ?? null,
    },
  };
}
