import { Migration } from '@mikro-orm/migrations';

type Row = { id: string } & Record<string, unknown>;

const PAGE_ROWS = 1000;

/** The columns that hold what people typed. User ids, email addresses and idempotency keys are not among them. */
const TYPED = {
  series: ['title'],
  activity: ['title', 'description', 'questions'],
  product: ['name', 'description'],
  sku: ['name'],
  registration: ['name', 'answers'],
  sku_order: ['name', 'reference'],
  waitlist_entry: ['name', 'answers'],
};

function composed(value: unknown): unknown {
  if (typeof value === 'string') return value.normalize();
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const items = value.map(composed);
    // Two questions whose keys differ only in form must stay apart, as must their answers.
    return keyCount(items) === keyCount(value) ? items : value;
  }
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, composed(inner)]));
}

const keyCount = (items: unknown[]): number =>
  new Set(items.map((item) => (item as { key?: unknown } | null)?.key)).size;

/** Puts stored text into Unicode's composed form, NFC. Postgres's `normalize` works only in a UTF8 database. */
export class ComposedText extends Migration {
  override async up(): Promise<void> {
    for (const [table, columns] of Object.entries(TYPED)) {
      const assignments = columns.map((column) => `${column} = clean.${column}`).join(', ');
      for await (const rows of this.#changedRows(table, columns)) {
        await this.execute(
          `update ${table} set ${assignments} from json_populate_recordset(null::${table}, ?) clean
          where ${table}.id = clean.id`,
          [JSON.stringify(rows)],
        );
      }
    }
    // These are unique, so of two that differ only in form, one keeps the form that it has.
    for (const table of ['activity', 'product']) {
      for await (const rows of this.#changedRows(table, ['external_id'])) {
        for (const { id, external_id: clean } of rows) {
          await this.execute(
            `update ${table} set external_id = ?
            where id = ? and not exists(select from ${table} where external_id = ?)`,
            [clean, id, clean],
          );
        }
      }
    }
  }

  /** The rows that composing changes, in their new form, a page at a time. */
  async *#changedRows(table: string, columns: string[]): AsyncGenerator<Row[]> {
    for (let after: string | null = null; ;) {
      const rows = (await this.execute(
        `select id, ${columns.join(', ')} from ${table}
        where (?::uuid is null or id > ?) and concat(${columns.join(', ')}) collate "C" ~ '[^[:ascii:]]'
        order by id limit ${PAGE_ROWS} for no key update`,
        [after, after],
      )) as Row[];
      const changed = rows.flatMap((row) => {
        const clean = composed(row) as Row;
        return JSON.stringify(clean) === JSON.stringify(row) ? [] : [clean];
      });
      if (changed.length > 0) yield changed;
      if (rows.length < PAGE_ROWS) return;
      after = rows.at(-1)!.id;
    }
  }
}
