/** Everything depends on this tag. `TRUNCATE` and `invalidate_all()` write it. */
export const EVERYTHING = '*';

/** What a column's value is appended to: `activity:` for ids, `sku.product_id:` for other columns. */
export const columnPrefix = (table: string, column: string): string =>
  column === 'id' ? `${table}:` : `${table}.${column}:`;

export const listTag = (table: string): string => `${table}:list`;

/** For what any change to a table outdates. No trigger writes it, and with no colon it is like no other tag. */
export const anyTag = (table: string): string => `${table} any`;

/** Whether a tag may be the table's. For a table that is named like a schema it may say yes wrongly, which is safe. */
export const isTagOf = (table: string, tag: string): boolean =>
  tag.startsWith(table) && /[:. ]/.test(tag.charAt(table.length));

/** Adds the `anyTag` of each table that the tags name. */
export function withAnyTags(
  changes: ReadonlyMap<string, readonly number[]>,
): ReadonlyMap<string, readonly number[]> {
  const byTable = new Map<string, Set<number>>();
  const note = (table: string, xids: readonly number[]): void => {
    let known = byTable.get(table);
    if (!known) byTable.set(table, (known = new Set(changes.get(anyTag(table)))));
    for (const xid of xids) known.add(xid);
  };
  for (const [tag, xids] of changes) {
    const colonAt = tag.indexOf(':');
    if (colonAt < 0) continue;
    // `a.b:` is column b of table a, or the ids of table b in schema a. To note both is safe.
    const dotAt = tag.lastIndexOf('.', colonAt);
    note(tag.slice(0, colonAt), xids);
    if (dotAt > 0) note(tag.slice(0, dotAt), xids);
  }
  if (byTable.size === 0) return changes;
  const all = new Map(changes);
  for (const [table, xids] of byTable) all.set(anyTag(table), [...xids]);
  return all;
}
