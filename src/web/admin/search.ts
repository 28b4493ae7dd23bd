// Finds people in every sale. The API searches one sale at a time, so this walks through the sales, newest first.
import { read } from './desk.js';
import * as Api from './generated.js';

/** Of each list, in one step. */
const PAGES_AT_ONCE = 10;

export interface Found {
  userId: string;
  name: string | null;
  email: string | null;
  /** The names of the sales that they are in, by their addresses at the desk. */
  sales: Record<string, string>;
}

export interface Findings {
  search: string;
  people: Found[];
  /** Some sale has more matches than were asked for. */
  cut: boolean;
  /** Where each list of sales goes on: null at its start, and undefined after its end. */
  next: { activities: string | null | undefined; products: string | null | undefined };
}

interface Matches {
  nodes: readonly Omit<Found, 'sales'>[];
  pageInfo: { hasNextPage: boolean };
}

export const startSearch = (search: string): Findings => ({
  search,
  people: [],
  cut: false,
  next: { activities: null, products: null },
});

export const isComplete = ({ next }: Findings): boolean =>
  next.activities === undefined && next.products === undefined;

const cursorOf = ({ hasNextPage, endCursor }: Api.PageFragment): string | undefined =>
  hasNextPage ? endCursor! : undefined;

/** Adds what the next sales hold. */
export async function searchOn(before: Findings): Promise<Findings> {
  const findings = structuredClone(before);
  const { search, people, next } = findings;

  function add(address: string, sale: string, lists: (Matches | null)[]): void {
    for (const list of lists) {
      findings.cut ||= list?.pageInfo.hasNextPage ?? false;
      for (const match of list?.nodes ?? []) {
        if (!people.some(({ userId }) => userId === match.userId)) people.push({ ...match, sales: {} });
        const person = people.find(({ userId }) => userId === match.userId)!;
        person.name ??= match.name;
        person.email ??= match.email;
        person.sales[address] = sale;
      }
    }
  }

  for (let page = 0; page < PAGES_AT_ONCE && next.activities !== undefined; page++) {
    const { activities } = await read(Api.SearchActivitiesDocument, { search, after: next.activities });
    for (const { id, title, registrations, waitlist } of activities.nodes)
      add(`?activity=${id}`, title, [registrations, waitlist.entries]);
    next.activities = cursorOf(activities.pageInfo);
  }
  for (let page = 0; page < PAGES_AT_ONCE && next.products !== undefined; page++) {
    const { products } = await read(Api.SearchProductsDocument, { search, after: next.products });
    for (const product of products.nodes)
      for (const { id, name, orders, waitlist } of product.skus)
        add(`?product=${product.id}&size=${id}`, `${product.name}, ${name}`, [orders, waitlist.entries]);
    next.products = cursorOf(products.pageInfo);
  }
  return findings;
}
