import { join, raw, type Sql, sql } from '../../adapters/public.js';
import { autocommit, type Store } from '../shared/autocommit.js';
import type { Answer } from '../model/questions.js';
import { type Cell, toCsv } from './csv.js';
import { headingsOf } from './headings.js';
import type { Outline, Sheet } from './sheets.js';

/** A page ends with the row that reaches either. That is about ten milliseconds of the event loop. */
const [PAGE_ROWS, PAGE_BYTES] = [500, 256 * 1024];
/** For a step that only looks at the keys of answers, and so sends little. */
const SCAN_ROWS = 1000;

/** A row's values in the sheet's `order`. JSON's form of an instant does not depend on the session, and is exact. */
interface Cursor {
  cursor: (string | number)[];
}

type Row = Record<string, Cell> & Cursor & { answers: string; bytes: number };

const orderOf = ({ order }: Sheet, prefix = '', suffix = ''): Sql =>
  join(Object.keys(order).map((column) => raw(prefix + column + suffix)));

const valuesOf = ({ order }: Sheet, last: Cursor | undefined): Sql | undefined =>
  last && join(Object.values(order).map((type, at) => sql`${last.cursor[at]}::${raw(type)}`));

/** By the index and with no other condition, so that each step costs the same however rare a status is. */
const rowsAfter = (sheet: Sheet, saleId: string, values: Sql | undefined): Sql =>
  sql`from ${raw(sheet.table)} where ${raw(sheet.saleColumn)} = ${saleId}
    ${values ? sql`and (${orderOf(sheet)}) > (${values})` : raw('')} order by ${orderOf(sheet)}`;

/**
 * It goes row by row, because only a recursive query can stop at a running total. A row's stored size would not
 * do for that total: answers are compressed, at times a hundredfold.
 */
function page(sheet: Sheet, saleId: string, last: Cursor | undefined): Sql {
  const selected = Object.entries(sheet.columns).map(
    ([heading, value]) => sql`${value} as "${raw(heading)}"`,
  );
  const keys = Object.keys(sheet.order).map((column) => raw(`${column} as by_${column}`));
  const next = (values: Sql | undefined): Sql => sql`(
    select ${join(selected)}, ${join(keys)}, answers::text ${rowsAfter(sheet, saleId, values)} limit 1) as next`;
  const bytes = raw('octet_length(concat(next."userId", next.name, next.email, next.answers))');
  return sql`with recursive page as (
      select next.*, 1 as n, ${bytes} as bytes from ${next(valuesOf(sheet, last))}
      union all
      select next.*, n + 1, bytes + ${bytes} from page, lateral ${next(orderOf(sheet, 'page.by_'))}
      where n < ${PAGE_ROWS} and bytes < ${PAGE_BYTES}
    )
    select ${join(Object.keys(sheet.columns).map((heading) => raw(`"${heading}"`)))}, answers, bytes,
      json_build_array(${orderOf(sheet, 'by_')}) as cursor
    from page order by n`;
}

/**
 * The keys that a sale's rows have answers to, a step at a time. The limit is a subquery to hide it from the planner.
 * With statistics from before a rush, it would expect fewer rows than the limit, and sort all that are left at each step.
 */
async function* answeredKeys(store: Store, sheet: Sheet, saleId: string): AsyncGenerator<string[]> {
  let last: Cursor | undefined;
  for (;;) {
    const [step] = await autocommit<Cursor & { keys: string[] }>(
      store,
      sql`with step as (select ${orderOf(sheet)}, answers ${rowsAfter(sheet, saleId, valuesOf(sheet, last))}
          limit (select ${SCAN_ROWS}::int))
        select json_build_array(${orderOf(sheet)}) as cursor,
          array(select distinct answer ->> 'key' from step, jsonb_array_elements(answers) as answer) as keys
        from step order by ${orderOf(sheet, '', ' desc')} limit 1`,
    );
    if (!step) return;
    yield step.keys;
    last = step;
  }
}

/** The file, a page at a time. Each is read when it is asked for, by a statement of its own. */
export async function* csvOf(
  store: Store,
  sheet: Sheet,
  outline: Outline,
  status: string | undefined,
): AsyncGenerator<string> {
  // A former question has a column if anyone answered it, so all answers are looked at before the headings are written.
  const answered = new Set<string>();
  for (const saleId of outline.saleIds) {
    for await (const keys of answeredKeys(store, sheet, saleId)) {
      for (const key of keys) answered.add(key);
      // This lets the export end here if its client has left.
      yield '';
    }
  }
  const questions = [...outline.questions, ...outline.formerQuestions.filter(({ key }) => answered.has(key))];
  // Of a question that plain SQL or release 0.2 removed, only the key is left.
  for (const key of [...answered].sort())
    if (!questions.some((question) => question.key === key)) questions.push({ key, label: key });

  const own = Object.keys(sheet.columns);
  yield toCsv([headingsOf(own, questions)], { bom: true });

  function cellsOf(row: Row): Cell[] {
    const answers = JSON.parse(row.answers) as Answer[];
    return [
      ...own.map((name) => row[name]!),
      ...questions.map(({ key }) => answers.find((answer) => answer.key === key)?.value ?? null),
    ];
  }
  for (const saleId of outline.saleIds) {
    let rows: Row[] = [];
    do {
      rows = await autocommit<Row>(store, page(sheet, saleId, rows.at(-1)));
      yield toCsv(rows.filter((row) => !status || row.status === status).map(cellsOf));
    } while (rows.length === PAGE_ROWS || (rows.at(-1)?.bytes ?? 0) >= PAGE_BYTES);
  }
}
