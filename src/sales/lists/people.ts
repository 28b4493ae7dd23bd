// Finds people in sales. The indexes hold the start of each name and email in UTF-8, with only ASCII in lower
// case, as Postgres can do no more in every locale. So a search tries each way to spell its text, a byte at a
// time, and follows only the spellings that the index has.
import { z } from 'zod';
import { groupBy, type Query, raw, type Sql, sql } from '../../adapters/public.js';
import { checked, text } from '../shared/input.js';
import type { PageKey } from '../shared/pages.js';
import { plain, spellingsIn, startsWith } from './search.js';

/** As long as a user's id may be. */
const MAX_SEARCH_LENGTH = 255;
/** How many bytes `breakwater_search_key` keeps. */
const KEY_BYTES = 48;
/** With more candidates than this, a page fills sooner by going down the list than by sorting them all. */
const MAX_CANDIDATES = 5000;
/**
 * Planning a search costs far more than running it in a sale where few match, so sales share a statement. This many
 * stay within the statement timeout even when each has all the candidates that it may.
 */
const SALES_PER_STATEMENT = 20;

/** One of these bytes begins each accent that is stored apart from its letter. */
const ACCENT_BYTES = ['cc', 'cd'];

const searchText = text(MAX_SEARCH_LENGTH, z.string().trim());

/** A blank search is none. The text stays as it was typed, because a user's id is neither trimmed nor composed. */
export const checkedSearch = (given: string | null | undefined): string | undefined =>
  given && checked(searchText, given, 'search') ? given : undefined;

/**
 * A byte, in hex, that may come next in a match. A place is the number of the search's letters that are matched, and
 * within a character also its bytes so far. So the dozens of ways to write an `o` cost a few looks at the index.
 */
interface Step {
  from: string;
  byte: string;
  /** The walk ends at `match`, or at `maybe`, where `startsWith` must judge each row. */
  to: string;
}

/** The walk cannot go past the bytes that the index keeps, or past an accent that is stored apart from its letter. */
function stepsOf(search: string): Step[] {
  const letters = plain(search);
  const spellings = [...spellingsIn(letters), ...Array.from(new Set(letters), (own) => [own, own] as const)];
  const steps = new Map<string, Step>();
  const add = (step: Step): unknown => steps.set(`${step.from} ${step.byte} ${step.to}`, step);
  function addCharacter(at: number, character: string, next: number): void {
    const bytes = Buffer.from(character).toString('hex').match(/../g)!;
    const place = (count: number): string => [at, ...bytes.slice(0, count)].join(' ');
    const end = next >= letters.length ? 'match' : next >= KEY_BYTES ? 'maybe' : String(next);
    bytes.forEach((byte, count) =>
      add({ from: place(count), byte, to: count + 1 < bytes.length ? place(count + 1) : end }),
    );
  }
  for (let at = 0; at < Math.min(letters.length, KEY_BYTES); at++) {
    const rest = letters.slice(at);
    for (const [character, spelling] of spellings) {
      if (spelling === ' ' && letters[at - 1] === ' ') addCharacter(at, character, at);
      else if (spelling && (rest.startsWith(spelling) || spelling.startsWith(rest)))
        addCharacter(at, character, at + spelling.length);
    }
    for (const byte of ACCENT_BYTES) add({ from: String(at), byte, to: 'maybe' });
  }
  return [...steps.values()];
}

export interface People {
  table: string;
  saleColumn: string;
}

/** Selects each row of the sale `searched` whose column may begin with the search, and where its walk ended. */
function candidates({ table, saleColumn }: People, column: 'name' | 'email'): Sql {
  const key = raw(`breakwater_search_key(${column})`);
  // No byte of UTF-8 is ff. The order keeps the plan on this index, whatever statistics from before the rush say.
  // The limit is a subquery to hide it from the planner, which would otherwise fetch all that match and sort them.
  const beginningWith = (prefix: Sql, limit: number): Sql => sql`select id, name, email from ${raw(table)}
    where ${raw(saleColumn)} = searched and ${key} >= ${prefix} and ${key} < ${prefix} || decode('ff', 'hex')
    order by ${key} limit (select ${limit}::int)`;
  return sql`(with recursive walk (prefix, reached) as (
      select ''::bytea, '0'::text
      union
      select longer, case when length(longer) < ${KEY_BYTES}::int or "to" = 'match' then "to" else 'maybe' end
      from walk join step on "from" = reached, lateral (select prefix || decode(byte, 'hex') as longer) as next,
        lateral (${beginningWith(sql`longer`, 1)}) as first
    )
    select found.*, reached from walk, lateral (${beginningWith(sql`prefix`, MAX_CANDIDATES + 1)}) as found
    where reached in ('match', 'maybe'))`;
}

export interface Found {
  /** All who match, unless they are too many. */
  ids: string[] | null;
  /** Whether a row of the table matches. */
  condition: Sql;
  /** The rows that match, under the table's own name, to stand in a `from`. They may be of other sales too. */
  rows: Sql;
}

interface Search {
  /** Selects the `ids` found in each of these sales, in their order. */
  statement(saleIds: string[]): Sql;
  found(ids: Found['ids']): Found;
}

/** Working out the spellings of a text takes about 10 ms, so it is done once for all the sales. */
function prepareSearch(people: People, typed: string): Search {
  const { table, saleColumn } = people;
  const search = typed.trim();
  const steps = JSON.stringify(stepsOf(search));
  const userIds = [typed, search, search.toLowerCase(), search.toUpperCase(), search.normalize()];
  const isUser = sql`user_id = any(${userIds}::text[])`;
  const isNamed = sql`(${startsWith('name', search)} or ${startsWith('email', search)})`;
  return {
    // `is true` keeps the plan on the index by user.
    statement: (saleIds) => sql`with step as materialized (
      select * from json_to_recordset(${steps}::json) as step ("from" text, byte text, "to" text)
    )
    select (
      with named as materialized (
        ${candidates(people, 'name')} union all ${candidates(people, 'email')} limit ${MAX_CANDIDATES + 1}
      ), own as materialized (
        select id from ${raw(table)} where ${isUser} and (${raw(saleColumn)} = searched) is true limit ${MAX_CANDIDATES + 1}
      )
      select case when (select count(*) from named) + (select count(*) from own) <= ${MAX_CANDIDATES}
        then to_json(array(select id from named where reached = 'match' or ${isNamed} union select id from own)) end
    ) as ids
    from unnest(${saleIds}::uuid[]) with ordinality as sales (searched, position) order by position`,
    found(ids) {
      // The planner expects half of all rows to pass a `coalesce`, so it goes down the list and does not sort.
      const condition = ids ? sql`id = any(${ids}::uuid[])` : sql`coalesce(${isUser} or ${isNamed}, false)`;
      // `offset 0` has a few rows fetched by their ids, where the plan might otherwise go down the whole list.
      const rows = sql`(select * from ${raw(table)} where ${condition} ${raw(ids ? 'offset 0' : '')}) as ${raw(table)}`;
      return { ids, condition, rows };
    },
  };
}

/**
 * Whom each page that has a search finds in its sale: by a user's id, or by the start of a name or an email, whatever
 * its letter case, accents and spaces.
 */
export async function findPeople<Page extends PageKey<{ search?: string }>>(
  query: Query,
  people: People,
  pages: Page[],
): Promise<Map<Page, Found>> {
  const foundBy = new Map<Page, Found>();
  for (const [typed, alike] of groupBy(pages, ({ filter }) => filter?.search)) {
    if (!typed) continue;
    const search = prepareSearch(people, typed);
    for (let start = 0; start < alike.length; start += SALES_PER_STATEMENT) {
      const some = alike.slice(start, start + SALES_PER_STATEMENT);
      const sales = await query<Pick<Found, 'ids'>>(search.statement(some.map(({ within }) => within)));
      some.forEach((page, index) => foundBy.set(page, search.found(sales[index]!.ids)));
    }
  }
  return foundBy;
}
