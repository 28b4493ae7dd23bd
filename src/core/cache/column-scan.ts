import sql, { empty, raw } from 'sql-template-tag';
import type { Database } from '../postgres/database.js';
import { quoteName } from '../sql/names.js';
import { type ColumnScan, Unfilterable } from './id-filter.js';
import type { ReadsColumn } from './loader.js';

/** A few milliseconds of hashing, which is how long requests then wait for the event loop. */
const CHUNK_ROWS = 5000;

/** Reads a column by keyset, through the gate, so that no statement or snapshot lasts long. */
export function columnScan(database: Database, { table, by }: ReadsColumn): ColumnScan {
  const [from, column] = [raw(quoteName(table)), raw(quoteName(by))];
  // Asked with every chunk, as row-level security may be turned on during a scan.
  const obstacle = sql`select case
      when row_security_active(oid) then 'row-level security hides rows of the table from its scan'
      when relkind <> 'r' or exists (select from pg_inherits where inhparent = oid)
        then 'a partition or a child table can bring rows that no trigger has seen'
    end from pg_class where oid = ${quoteName(table)}::regclass`;
  return {
    async estimateCount() {
      // A table that was never analysed has no row count, so its size stands in.
      const [row] = await database.read((session) =>
        session.query<{ count: number }>(sql`select /* background */
          case when reltuples > 0 then reltuples else pg_relation_size(oid) / 150 end::float8 as count
          from pg_class where oid = ${quoteName(table)}::regclass`),
      );
      return row?.count ?? 0;
    },

    async *values() {
      let chunk: string[] = [];
      do {
        const after = chunk.length > 0 ? sql`and ${column} > ${chunk.at(-1)}` : empty;
        const [row] = await database.read((session) =>
          session.query<{ chunk: string[] | null; obstacle: string | null }>(sql`select /* background */
            (${obstacle}) as obstacle, json_agg(value::text order by value) as chunk from (
              select ${column} as value from ${from} where ${column} is not null ${after}
              order by 1 limit ${CHUNK_ROWS}
            ) page`),
        );
        if (row?.obstacle) throw new Unfilterable(row.obstacle);
        chunk = row?.chunk ?? [];
        yield chunk;
      } while (chunk.length === CHUNK_ROWS);
    },
  };
}
