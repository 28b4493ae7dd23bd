import { quoteName } from './names.js';
import { catalogTable } from './catalog-table.js';
import { checkColumnsSql, guardFunctions } from './guard.js';
import { closedTables, closedTriggersOf } from './privileges.js';
import { runSql } from './step.js';
import { triggerFunction } from './trigger-function.js';
import { EVERYTHING } from '../freshness/tags.js';
import {
  attachSql,
  fixSearchPath,
  functionOf,
  listColumns,
  type TrackedTable,
  TRIGGER_NAME,
} from './triggers.js';

/** Databases have these as they are here, so a change to them is a new step of `upgradeSql`. */
export const changeLogSql = (): string[] => [
  `create table change_log (xid xid8 not null default pg_current_xact_id(), tag text not null)`,
  `create index change_log_xid_index on change_log (xid)`,
  // Without a replica identity, a publication of all tables would make Postgres refuse to prune.
  `alter table change_log replica identity full`,
  // Unlogged on purpose: a crash or a promotion empties it, and that is how a new epoch is noticed.
  `create unlogged table change_log_epoch (
    only_row boolean primary key default true check (only_row),
    id uuid not null,
    server text not null,
    horizon pg_snapshot not null,
    next pg_snapshot not null,
    shifted_at timestamptz not null
  )`,
  `create function invalidate_all() returns void language sql security definer
    as $$ insert into change_log (tag) values ('${EVERYTHING}') $$`,
  fixSearchPath('invalidate_all()'),
];

/** For a migration: puts a table under the change log. Running it again replaces the earlier columns. */
export function trackTableSql(tracked: TrackedTable): string[] {
  const triggers = attachSql(tracked);
  const { by = ['id'], list } = tracked;
  const table = quoteName(tracked.table);
  const columns = [...by, ...(list ?? [])];
  columns.forEach(quoteName);
  const tracks = { table: tracked.table, by, list: list && listColumns(tracked) };
  return [
    // The trigger needs these, and would fail every write in a database that `upgradeSql` has not yet reached.
    runSql(guardFunctions),
    runSql(catalogTable),
    runSql(closedTables(['change_log_catalog'], { toPublic: false })),
    checkColumnsSql(table, columns),
    runSql(triggerFunction(functionOf(tracked.table), table, tracks)),
    ...triggers,
    runSql(closedTriggersOf([table], `tgname = '${TRIGGER_NAME}'`)),
  ];
}
