import { defineLoader, raw, type Sql, sql } from '../../adapters/public.js';
import { loadPages, type PageKey, type PageLoader } from '../shared/pages.js';
import { checkedSearch, findPeople, type People } from './people.js';

export interface PeopleFilter<Status> {
  status?: Status;
  search?: string;
}

export function peopleFilter<Status>(args: {
  status?: Status | null;
  search?: string | null;
}): PeopleFilter<Status> {
  const search = checkedSearch(args.search);
  return { ...(args.status && { status: args.status }), ...(search && { search }) };
}

/** Pages of a sale's registrations or orders, newest first. `waysToBe` gives the `oneOf` of a status. */
export const peoplePages = <Status>(
  name: string,
  { table, saleColumn }: People,
  waysToBe: (status: Status) => Sql[],
): PageLoader<PeopleFilter<Status>> =>
  defineLoader({
    name,
    shared: true,
    personal: true,
    reads: { table, by: saleColumn, key: 'uuid', of: (page: PageKey<PeopleFilter<Status>>) => page.within },
    async load(pages: PageKey<PeopleFilter<Status>>[], _em, query) {
      const found = await findPeople(query, { table, saleColumn }, pages);
      return loadPages(query, pages, (page) => ({
        from: found.get(page)?.rows ?? raw(table),
        where: [sql`${raw(saleColumn)} = ${page.within}`],
        oneOf: page.filter?.status ? waysToBe(page.filter.status) : undefined,
      }));
    },
  });
