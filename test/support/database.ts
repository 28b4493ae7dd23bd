/** A database of a test's own on the shared Postgres. */
import { onCleanup } from './cleanup.js';
import { shared } from './environment.js';
import { queryOnce, sqlFor, uniqueName, withDatabase, type Sql } from './sql.js';
import { statementsOf, type Statements } from './statements.js';

export interface Database extends Sql {
  name: string;
  statements: Statements;
  drop(): Promise<void>;
}

/** Migrated and without rows; or, with `empty`, without any table. Dropped on cleanup. */
export async function createDatabase({ empty = false } = {}): Promise<Database> {
  const { adminUrl } = shared();
  const name = uniqueName();
  await queryOnce(adminUrl, `create database ${name} template ${empty ? 'template0' : 'breakwater'}`);

  const { close, ...sql } = sqlFor(withDatabase(adminUrl, name));
  const drop = async () => {
    await close();
    await queryOnce(adminUrl, `drop database if exists ${name} with (force)`);
  };
  onCleanup(drop);
  return { ...sql, name, statements: statementsOf(sql.url), drop };
}
