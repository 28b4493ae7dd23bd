// Finds people in sales. The indexes hold the start of each name and email in UTF-8, with only ASCII in lower
// case, as Postgres can do no more in every locale. So a search tries each way to spell its text, a character at a
// time, and follows only the spellings that the index has.
import { z } from 'zod';
import { groupBy, type Query, raw, type Sql, sql } from '../../adapters/public.js';
import { checked, text } from '../shared/input.js';
import { fold } from '../shared/fold.js';
import type { PageKey } from '../shared/pages.js';
import { spellingsIn, startsWith } from './search.js';

/** As long as a user's id may be. */
const MAX_SEARCH_LENGTH = 255;
/** How many bytes `breakwater_search_key` keeps. */
const KEY_BYTES = raw('48');
/** With more candidates than this, a page fills sooner by going down the list than by sorting them all. */
const MAX_CANDIDATES = 5000;
/**
 * Planning a search costs far more than running it in a sale where few match, so sales share a statement. This many
 * stay within the statement timeout even when each has all the candidates that it may.
 */
const SALES_PER_STATEMENT = 20;

const ACCENTS = /[\u0300-\u036f]/g;
/** One of these bytes begins each of those accents. */
const ACCENT_BYTES = ['cc', 'cd'];

const searchText = text(MAX_SEARCH_LENGTH, z.string().trim());

/** A blank search is none. The text stays as it was typed, because a user's id is neither trimmed nor composed. */
export const checkedSearch = (given: string | null | undefined): string | undefined =>
  given && checked(searchText, given, 'search') ? given : undefined;

/** The bytes, in hex, that may stand for the search's letters from one offset up to another. */
interface Step {
  from: number;
  bytes: string;
  /** Null ends the walk. */
  to: number | null;
}

/** It disregards accents, and stops at one that is stored apart from its letter. `startsWith` judges what it finds. */
function stepsOf(search: string): Step[] {
  const folded = fold(search);
  const letters = folded.replace(ACCENTS, '');
  if (!letters) return ACCENT_BYTES.map((bytes) => ({ from: 0, bytes, to: null }));
  const spellings = [...spellingsIn(folded), ...Array.from(new Set(letters), (own) => [own, own] as const)];
  const steps: Step[] = [];
  for (let from = 0; from < letters.length; from++) {
    const rest = letters.slice(from);
    for (const [character, spelling] of spellings) {
      const part = spelling.replace(ACCENTS, '');
      if (!part || !(rest.startsWith(part) || part.startsWith(rest))) continue;
      const to = part.length < rest.length ? from + part.length : null;
      steps.push({ from, bytes: Buffer.from(character).toString('hex'), to });
    }
    for (const bytes of ACCENT_BYTES) steps.push({ from, bytes, to: null });
  }
  return steps;
}

export interface People {
  table: string;
  saleColumn: string;
}

/** Selects the `id`, `name` and `email` of each row of the sale `searched` whose column may begin with the search. */
function candidates({ table, saleColumn }: People, column: 'name' | 'email'): Sql {
  const key = raw(`breakwater_search_key(${column})`);
  // No byte of UTF-8 is ff. The order keeps the plan on this index, whatever statistics from before the rush say.
  // The limit is a subquery to hide it from the planner, which would otherwise fetch all that match and sort them.
  const beginningWith = (prefix: Sql, limit: number): Sql => sql`select id, name, email from ${raw(table)}
    where ${raw(saleColumn)} = searched and ${key} >= ${prefix} and ${key} < ${prefix} || decode('ff', 'hex')
    order by ${key} limit (select ${limit}::int)`;
  return sql`(with recursive walk (prefix, reached) as (
      select ''::bytea, 0
      union
      select longer, case when length(longer) < ${KEY_BYTES} then "to" end
      from walk join step on "from" = reached, substr(prefix || decode(bytes, 'hex'), 1, ${KEY_BYTES}) as longer,
        lateral (${beginningWith(sql`longer`, 1)}) as first
    )
    select found.* from walk, lateral (${beginningWith(sql`prefix`, MAX_CANDIDATES + 1)}) as found
    where reached is null)`;
}

export interface Found {
  /** All who match, unless they are too many. */
  ids: string[] | null;
  /** Whether a row of the table matches. */
  condition: Sql;
  /** The rows that match, under the table's own name, to stand in a `from`. They may be of other sales too. */
  rows: Sql;
}

/** What the search finds in each of these sales, in their order. */
async function findInSales(query: Query, people: People, saleIds: string[], typed: string): Promise<Found[]> {
  const { table, saleColumn } = people;
  const search = typed.trim();
  const userIds = [typed, search, search.toLowerCase(), search.toUpperCase(), search.normalize()];
  const isUser = sql`user_id = any(${userIds}::text[])`;
  const isNamed = sql`(${startsWith('name', search)} or ${startsWith('email', search)})`;
  // `is true` keeps the plan on the index by user.
  const sales = await query<Pick<Found, 'ids'>>(sql`with step as materialized (
      select * from json_to_recordset(${JSON.stringify(stepsOf(search))}::json) as step ("from" int, bytes text, "to" int)
    )
    select (
      with named as materialized (
        ${candidates(people, 'name')} union all ${candidates(people, 'email')} limit ${MAX_CANDIDATES + 1}
      ), own as materialized (
        select id from ${raw(table)} where ${isUser} and (${raw(saleColumn)} = searched) is true limit ${MAX_CANDIDATES + 1}
      )
      select case when (select count(*) from named) + (select count(*) from own) <= ${MAX_CANDIDATES}
        then to_json(array(select id from named where ${isNamed} union select id from own)) end
    ) as ids
    from unnest(${saleIds}::uuid[]) with ordinality as sales (searched, position) order by position`);
  return sales.map(({ ids }) => {
    // The planner expects half of all rows to pass a `coalesce`, so it goes down the list and does not sort.
    const condition = ids ? sql`id = any(${ids}::uuid[])` : sql`coalesce(${isUser} or ${isNamed}, false)`;
    // `offset 0` has a few rows fetched by their ids, where the plan might otherwise go down the whole list.
    const rows = sql`(select * from ${raw(table)} where ${condition} ${raw(ids ? 'offset 0' : '')}) as ${raw(table)}`;
    return { ids, condition, rows };
  });
}

/**
 * Whom each page that has a search finds in its sale: by a user's id, or by the start of a name or an email, in any
 * letter case and any Unicode form.
 */
export async function findPeople<Page extends PageKey<{ search?: string }>>(
  query: Query,
  people: People,
  pages: Page[],
): Promise<Map<Page, Found>> {
  const foundBy = new Map<Page, Found>();
  for (const [search, alike] of groupBy(pages, ({ filter }) => filter?.search)) {
    if (!search) continue;
    for (let start = 0; start < alike.length; start += SALES_PER_STATEMENT) {
      const some = alike.slice(start, start + SALES_PER_STATEMENT);
      const saleIds = some.map(({ within }) => within);
      const found = await findInSales(query, people, saleIds, search);
      some.forEach((page, index) => foundBy.set(page, found[index]!));
    }
  }
  return foundBy;
}
