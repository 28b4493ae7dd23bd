/** Everything depends on this tag. `TRUNCATE` and `invalidate_all()` write it. */
export const EVERYTHING = '*';

/** What a column's value is appended to: `activity:` for ids, `sku.product_id:` for other columns. */
export const columnPrefix = (table: string, column: string): string =>
  column === 'id' ? `${table}:` : `${table}.${column}:`;

export const listTag = (table: string): string => `${table}:list`;
