import sql, { empty, join, raw, type Sql } from 'sql-template-tag';
import type { KeyType } from '../cache/keys.js';
import { SetupError } from '../errors.js';
import type { Tenant } from '../postgres/tenant.js';
import { quoteName } from '../sql/names.js';

/** A table whose rows are locked by a unique column. */
export interface LockedTable {
  table: string;
  by: string;
  key: KeyType;
  /** Locks are taken by rank, then by table, then by id. Default 0, which is for counters. */
  rank?: number;
}

/** The lock on one row. */
export interface Lock {
  /** Equal for all locks on this row. It names the row's queue. */
  readonly name: string;
  readonly id: string;
  readonly of: LockedTable;
}

/** Why a lock was not had: another transaction has it, or there is no such row. */
export type Missing = Map<string, 'busy' | 'absent'>;

const SQL_TYPES: Record<KeyType, string> = {
  uuid: 'uuid',
  integer: 'bigint',
  bigint: 'bigint',
  text: 'text',
};

/** Gives a function from an id, in its canonical form, to the lock on that row. */
export function defineLock(of: LockedTable): (id: string) => Lock {
  [of.table, of.by].forEach(quoteName);
  if (!Object.hasOwn(SQL_TYPES, of.key))
    throw new SetupError(
      `The lock on ${of.table}: key must be uuid, integer, bigint or text, got ${of.key}.`,
    );
  return (id) => ({ name: `${of.table}:${id}`, id, of });
}

export const subjectOf = ({ of, id }: Lock): string => `${of.table} ${id}`;

/** The one order in which every instance takes locks. */
export const inLockOrder = (a: Lock, b: Lock): number =>
  (a.of.rank ?? 0) - (b.of.rank ?? 0) || (a.name < b.name ? -1 : a.name > b.name ? 1 : 0);

/** Sorts a write's locks, and names them by tenant: tenants may share ids, and must not share a queue. */
export function locksWithin({ prefix }: Tenant, locks: Lock[]): Lock[] {
  const own = prefix ? locks.map((lock) => ({ ...lock, name: prefix + lock.name })) : locks;
  return own.length > 1 ? own.toSorted(inLockOrder) : own;
}

export interface Locking {
  statement: Sql;
  missing(rows: object[]): Missing;
}

/** One statement that waits for the first `waitFor` of these locks, in order, and skips any other that is busy. */
export function locking(locks: readonly Lock[], waitFor: number): Locking {
  const parts: Sql[] = [];
  for (let from = 0, to = 1; from < locks.length; to++) {
    if (to !== waitFor && locks[to]?.of === locks[from]!.of) continue;
    parts.push(lockRows(locks.slice(from, to), from, from < waitFor));
    from = to;
  }
  return {
    statement: parts.length > 0 ? join(parts, ' union all ') : sql`select where false`,
    missing: (rows) =>
      new Map(
        (rows as { index: number; present: boolean }[]).map(({ index, present }) => [
          locks[index]!.name,
          // After a wait, a row that was there and was not had has been deleted.
          present && index >= waitFor ? 'busy' : 'absent',
        ]),
      ),
  };
}

/** Locks each row in a subquery of its own, which keeps their order whatever the plan. Gives the rows it missed. */
function lockRows(locks: readonly Lock[], offset: number, wait: boolean): Sql {
  const { table, by, key } = locks[0]!.of;
  const row = raw(`select true from ${quoteName(table)} where ${quoteName(by)} = asked.id`);
  return sql`select (${offset}::int + position - 1)::int as index, exists(${row}) as present
    from unnest(${locks.map(({ id }) => id)}::${raw(SQL_TYPES[key])}[]) with ordinality asked (id, position)
    where (${row} for update ${wait ? empty : raw('skip locked')}) is null`;
}
