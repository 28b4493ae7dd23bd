import { join, raw, type Sql, sql } from '../../adapters/public.js';
import { autocommit, type Store } from '../shared/autocommit.js';
import type { Answer } from '../model/questions.js';
import { type Cell, toCsv } from './csv.js';
import type { Outline, Sheet } from './sheets.js';

/** A page ends with the row that reaches either. That is about ten milliseconds of the event loop. */
const [PAGE_ROWS, PAGE_BYTES] = [500, 256 * 1024];
/** For a step that only looks at the keys of answers, and so sends little. */
const SCAN_ROWS = 1000;

/** A row's place in the order of the file. JSON's form of an instant does not depend on the session, and is exact. */
interface Cursor {
  id: string;
  place: string;
}

type Row = Record<string, Cell> & Cursor & { answers: string; bytes: number };

const cursorOf = ({ place, id }: Cursor): Sql => sql`${place}::timestamptz, ${id}::uuid`;

/** By the index and with no other condition, so that each step costs the same however rare a status is. */
const rowsAfter = ({ table, saleColumn }: Sheet, saleId: string, cursor: Sql | undefined): Sql =>
  sql`from ${raw(table)} where ${raw(saleColumn)} = ${saleId}
    ${cursor ? sql`and (created_at, id) > (${cursor})` : raw('')} order by created_at, id`;

/**
 * It goes row by row, because only a recursive query can stop at a running total. A row's stored size would not
 * do for that total: answers are compressed, at times a hundredfold.
 */
function page(sheet: Sheet, saleId: string, last: Cursor | undefined): Sql {
  const selected = Object.entries(sheet.columns).map(([header, value]) => sql`${value} as "${raw(header)}"`);
  const next = (cursor: Sql | undefined): Sql => sql`(
    select ${join(selected)}, created_at, ${raw(sheet.hasAnswers ? 'answers' : `'[]'`)}::text as answers
    ${rowsAfter(sheet, saleId, cursor)} limit 1) as next`;
  const bytes = raw('octet_length(concat(next."userId", next.name, next.email, next.answers))');
  return sql`with recursive page as (
      select next.*, 1 as n, ${bytes} as bytes from ${next(last && cursorOf(last))}
      union all
      select next.*, n + 1, bytes + ${bytes} from page, lateral ${next(raw('page.created_at, page.id'))}
      where n < ${PAGE_ROWS} and bytes < ${PAGE_BYTES}
    )
    select ${join(Object.keys(sheet.columns).map((header) => raw(`"${header}"`)))}, answers, bytes,
      to_json(created_at) as place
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
      sql`with step as (select id, created_at, answers ${rowsAfter(sheet, saleId, last && cursorOf(last))}
          limit (select ${SCAN_ROWS}::int))
        select id, to_json(created_at) as place,
          array(select distinct answer ->> 'key' from step, jsonb_array_elements(answers) as answer) as keys
        from step order by created_at desc, id desc limit 1`,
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
  // Only its answers remember a question that was removed, so they are all looked at before the header is written.
  const answered = new Set<string>();
  for (const saleId of sheet.hasAnswers ? outline.saleIds : []) {
    for await (const keys of answeredKeys(store, sheet, saleId)) {
      for (const key of keys) answered.add(key);
      // This lets the export end here if its client has left.
      yield '';
    }
  }
  const questions = [...new Set([...outline.questions, ...[...answered].sort()])];

  const own = Object.keys(sheet.columns);
  // A question keeps its key, and a program that goes by the header must not find two columns of one name.
  const header = own.map((name) => (questions.includes(name) ? `${sheet.table} ${name}` : name));
  yield toCsv([[...header, ...questions]], { bom: true });

  function cellsOf(row: Row): Cell[] {
    const answers = JSON.parse(row.answers) as Answer[];
    return [
      ...own.map((name) => row[name]!),
      ...questions.map((key) => answers.find((answer) => answer.key === key)?.value ?? null),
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
