import { type AlsoReads, type DeclaredLoader, readsOf } from '../cache/loader.js';
import { columnPrefix, listTag } from '../freshness/tags.js';
import { taggedAs, tagsDeclared, type Tracking } from '../sql/tracking.js';

/** What a loader needs of the change log. */
export type Need = Exclude<Extract<AlsoReads<unknown>, { table: string }>, { changesWithFirst: true }>;

export const needsOf = (loader: DeclaredLoader): Need[] =>
  readsOf(loader).filter((reads): reads is Need => 'table' in reads && !('changesWithFirst' in reads));

/** How the table's row trigger falls short of the need, in words that follow "Loader x". */
export function shortfall(need: Need, tracking: Tracking): string | undefined {
  const { table } = need;
  if ('any' in need) {
    return taggedAs(tracking)
      ? undefined
      : `reads any row of table ${table}, but not every write to it is in the change log. ` +
          `Run trackTableSql({ table: '${table}', by: [...] }) in a migration, with a column that is NOT NULL.`;
  }
  const [tag, columns] =
    'by' in need
      ? [columnPrefix(table, need.by), `by: ['${need.by}']`]
      : [listTag(table), 'list: [its sort columns]'];
  if (!tagsDeclared(tracking).includes(tag)) {
    return (
      `reads table ${table}, which is not under the change log for that. ` +
      `Run trackTableSql({ table: '${table}', ${columns} }) in a migration, with any columns ` +
      `already tracked, or declare reads: { cachedByTimeAlone: true }.`
    );
  }
  if ('by' in need || need.list === true) return undefined;
  const { by = [], list = [] } = tracking.tracks ?? {};
  const missing = need.list.filter((column) => !list.includes(column));
  if (missing.length === 0) return undefined;
  const quoted = (names: readonly string[]): string => `[${names.map((name) => `'${name}'`).join(', ')}]`;
  return (
    `lists table ${table} by ${missing.join(', ')}, which its trigger does not track for lists. In a new migration, run ` +
    `trackSql or trackTableSql({ table: '${table}', by: ${quoted(by)}, list: ${quoted([...list, ...missing])} }).`
  );
}
