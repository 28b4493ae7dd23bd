/**
 * Counts one database's statements in Postgres itself. pg_stat_statements counts a statement when it
 * ends well, and files those that differ only in comments or constants under the first text it saw.
 */
import { queryOnce, withDatabase } from './sql.js';

const DATA_TABLES = 'activity|activity_seats|registration|product|sku|sku_stock|sku_order';
const READS_DATA = new RegExp(
  String.raw`(?:(?<!delete\s+)\bfrom|\bjoin)[\s(]+(?:"?\w+"?\.)?"?(?:${DATA_TABLES})\b(?!"?\.)`,
  'i',
);
const OID = '(select oid from pg_database where datname = $1)';

export interface Statement {
  query: string;
  calls: number;
}

export interface Statements {
  reset(): Promise<void>;
  /** Calls since the reset that name a data table after FROM or JOIN, leaving out background work. */
  dataReads(): Promise<number>;
  /** Calls of every statement since the reset, background work included; or of those that match. */
  count(matching?: RegExp): Promise<number>;
  /** The statements themselves, to explain a count. */
  list(): Promise<Statement[]>;
}

export function isDataRead(query: string): boolean {
  return READS_DATA.test(query) && !query.includes('/* background */');
}

export function statementsOf(url: string): Statements {
  const name = new URL(url).pathname.slice(1);
  const ask = (sql: string) => queryOnce<Statement>(withDatabase(url, 'postgres'), sql, [name]);
  const list = () =>
    ask(`select query, calls::int from pg_stat_statements where dbid = ${OID} order by 2 desc`);
  const sum = async (wanted: (query: string) => boolean) =>
    (await list()).reduce((total, { query, calls }) => total + (wanted(query) ? calls : 0), 0);
  return {
    reset: async () => void (await ask(`select pg_stat_statements_reset(0, ${OID}, 0)`)),
    dataReads: () => sum(isDataRead),
    count: (matching) => sum((query) => !matching || query.search(matching) >= 0),
    list,
  };
}
