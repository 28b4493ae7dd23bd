// A database names the oldest version of Breakwater that may serve it, and Postgres itself holds instances to that.
import { SetupError } from '../../core/index.js';

/** Raise it in a release that adds a rule which the instances of the release before would break. */
export const OLDEST_VERSION = '0.3.0';

/** Runs a statement in the migrations' transaction, and gives its rows. */
export type Run = <Row = unknown>(sql: string) => Promise<Row[]>;

const numbers = (version: string): string => `string_to_array(${version}, '.')::int[]`;

/**
 * Every release compares `change_log_epoch.server` with a text at each poll, on each new connection, and through
 * a pooler in each transaction. So the column gets a type whose `=` raises an error for an instance that is too
 * old. This stops 0.1 and 0.2 as well, which check no version: their sessions have no `breakwater.version`.
 * A trigger on the sales' tables could not tell those sessions from psql.
 */
const FENCE_TYPE = `
  create domain change_log_server as text;
  create function change_log_server_equals(server change_log_server, expected text) returns boolean
  language plpgsql stable as $$
  declare version text := nullif(current_setting('breakwater.version', true), '');
  begin
    if version is null or ${numbers('version')} < ${numbers('oldest_server_version()')} then
      raise 'This database needs Breakwater % or later, and this instance is %. Upgrade it.',
        oldest_server_version(), coalesce(version, '0.2 or earlier');
    end if;
    return server::text = expected;
  end $$;
  grant execute on function change_log_server_equals to public;
  create operator = (leftarg = change_log_server, rightarg = text, function = change_log_server_equals)`;
const FENCE = 'alter table change_log_epoch alter column server type change_log_server';

/** A function and not a table, so that an instance's role needs no new grant and a poll reads no further row. */
const NAME_OLDEST = `
  create or replace function oldest_server_version() returns text
    language sql stable as $$ select '${OLDEST_VERSION}' $$;
  grant execute on function oldest_server_version to public`;

/** An older dump that is restored over an upgraded database replaces the table, and leaves the type behind. */
const INSTALLED = `select to_regtype('change_log_server') is not null as "hasType", exists (
    select from pg_attribute where attrelid = to_regclass('change_log_epoch') and atttypid = to_regtype('change_log_server')
  ) as "isFenced"`;

const COMPARED = `select oldest, version, ${numbers('oldest')} > ${numbers('version')} as "isTooNew",
    ${numbers('oldest')} < ${numbers(`'${OLDEST_VERSION}'`)} as "isBehind"
  from oldest_server_version() oldest, current_setting('breakwater.version') version`;

/**
 * Refuses a database that needs a later version than this one. Otherwise it gives the statements that shut out
 * the versions before `OLDEST_VERSION`, which are none if that has been done.
 */
export async function pendingFence(run: Run): Promise<string[]> {
  const [installed] = await run<{ hasType: boolean; isFenced: boolean }>(INSTALLED);
  if (!installed!.isFenced) return [NAME_OLDEST, ...(installed!.hasType ? [] : [FENCE_TYPE]), FENCE];
  const [row] = await run<{ oldest: string; version: string; isTooNew: boolean; isBehind: boolean }>(
    COMPARED,
  );
  const { oldest, version, isTooNew, isBehind } = row!;
  if (isTooNew) {
    throw new SetupError(
      `This database needs Breakwater ${oldest} or later, and this is ${version}. ` +
        'Install a later version, or restore a backup from before the upgrade.',
    );
  }
  return isBehind ? [NAME_OLDEST] : [];
}
