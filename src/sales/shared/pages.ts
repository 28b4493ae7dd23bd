import {
  defineLoader,
  groupBy,
  join,
  type Loader,
  type Query,
  raw,
  type Sql,
  sql,
} from '../../adapters/public.js';
import type { Position } from './cursor.js';

export interface PageKey<Filter = never> {
  limit: number;
  after: Position | null;
  /** For the pages within one user, activity or SKU: its id. */
  within: string;
  filter?: Filter;
}

export type PageLoader<Filter = never> = Loader<PageKey<Filter>, PageKey<Filter>, Position[]>;

/** Which rows a list has, and their order. By default the newest come first. */
export interface Listed {
  /** A table, or a subquery, with the column `id`. */
  from: Sql;
  where: Sql[];
  /** A row must also meet one of these, and none meets two. Unlike the arms of an `or`, each can use its own index. */
  oneOf?: Sql[];
  by?: 'created_at' | 'opens_at' | 'ends_at';
  ascending?: boolean;
}

/** Pages of a whole table. */
export const pagesOf = <Filter = never>(
  name: string,
  table: string,
  where: (filter?: Filter) => Sql[] = () => [],
): PageLoader<Filter> =>
  defineLoader({
    name,
    shared: true,
    version: 3,
    reads: { table, list: true },
    load: (pages: PageKey<Filter>[], _em, query) =>
      loadPages(query, pages, ({ filter }) => ({ from: raw(table), where: where(filter) })),
  });

/** Pages of one user's rows in a table. */
export const pagesOfUser = (name: string, table: string): PageLoader =>
  defineLoader({
    name,
    shared: true,
    personal: true,
    reads: { table, by: 'user_id', key: 'text', of: (page: PageKey) => page.within },
    load: (pages: PageKey[], _em, query) =>
      loadPages(query, pages, ({ within }) => ({ from: raw(table), where: [sql`user_id = ${within}`] })),
  });

export const allOf = (conditions: Sql[]): Sql =>
  conditions.length > 0 ? join(conditions, ' and ') : raw('true');

/**
 * One statement, with a branch for each page. A lateral join would be shorter, but Postgres cannot see
 * through its limit, and plans for a tenth of the table.
 */
export async function loadPages<Key extends PageKey<unknown>>(
  query: Query,
  pages: Key[],
  listed: (page: Key) => Listed,
): Promise<Map<Key, Position[]>> {
  const branches = pages.map((page, index) => {
    const { from, where, oneOf, by = 'created_at', ascending = false } = listed(page);
    const { after, limit } = page;
    const [beyond, order] = ascending ? ['>', `${by}, id`] : ['<', `${by} desc, id desc`];
    const rest =
      after && sql`(${raw(by)}, id) ${raw(beyond)} (${new Date(after.sortKey).toISOString()}, ${after.id})`;
    const first = (source: Sql, conditions: Sql[]): Sql =>
      sql`(select id, ${raw(by)} from ${source} where ${allOf(conditions)} order by ${raw(order)} limit ${limit})`;
    const common = rest ? [...where, rest] : where;
    const arms = oneOf?.map((condition) => first(from, [...common, condition]));
    const found = arms ? first(sql`(${join(arms, ' union all ')}) as arms`, []) : first(from, common);
    return sql`(select ${index}::int as page, row_number() over (order by ${raw(order)}) as position, id, ${raw(by)} as time
      from ${found} as found)`;
  });
  const rows = await query<Position & { page: number }>(sql`
    select page, id, (extract(epoch from time) * 1000)::float8 as "sortKey"
    from (${join(branches, ' union all ')}) as pages order by position`);
  const byPage = groupBy(rows, (row) => row.page);
  return new Map(
    pages.map((key, index) => [key, (byPage.get(index) ?? []).map(({ id, sortKey }) => ({ id, sortKey }))]),
  );
}
