import { SetupError } from '../errors.js';
import { quoteName } from './names.js';
import { columnPrefix, listTag } from '../freshness/tags.js';

export const TRIGGER_NAME = 'change_log';

/** A definer's function must not resolve names through its caller's path, or through `pg_temp` first. */
export const fixSearchPath = (signature: string): string =>
  `do $$ begin
    execute format('alter function ${signature} set search_path = %I, pg_temp', current_schema());
  end $$`;

export interface TrackedTable {
  table: string;
  /** Every column that a loader reads it by. Default `['id']`. */
  by?: readonly string[];
  /** For list loaders: every column that their pages are sorted or filtered by. */
  list?: readonly string[];
}

export const functionOf = (table: string): string => `${quoteName(`${table}_change_log`)}()`;

/** The columns whose change moves a row in a list. A list holds ids, so it also changes when a row gets another. */
export const listColumns = ({ by = ['id'], list = [] }: TrackedTable): string[] => [
  ...new Set([...list, ...by.filter((column) => column === 'id')]),
];

/** Puts a table's two triggers on it. Their function must be there. */
export function attachSql({ table, by = ['id'], list }: TrackedTable): string[] {
  if (by.length === 0 && !list)
    throw new SetupError(`Table ${table}: give at least one column in by, or list.`);
  const name = quoteName(table);
  const trigger = functionOf(table);
  // The function ignores its arguments. They let an instance check its loaders against the catalog.
  const declared = [...by.map((column) => columnPrefix(table, column)), ...(list ? [listTag(table)] : [])];
  return [
    `create or replace trigger ${TRIGGER_NAME} after insert or update or delete on ${name}
      for each row execute function ${trigger.slice(0, -1)}'${declared.join("', '")}')`,
    `create or replace trigger ${TRIGGER_NAME}_truncate after truncate on ${name} execute function ${trigger}`,
    // ALWAYS: they must also fire for logical replication, and under session_replication_role = replica.
    `alter table ${name} enable always trigger ${TRIGGER_NAME}, enable always trigger ${TRIGGER_NAME}_truncate`,
  ];
}
