import { EVERYTHING } from '../freshness/tags.js';
import { atHome, MAY_CREATE, type Step } from './step.js';

const LOCK_WAIT_MS = 150;
const TRIES = 10;

/**
 * All writers queue behind a statement that waits for the log, so this waits briefly and tries again. A caller whose
 * own `lock_timeout` is as short does the retrying itself.
 */
const LOCK = `do $lock$
  declare before int := (select setting from pg_settings where name = 'lock_timeout');
  begin
    set local lock_timeout = ${LOCK_WAIT_MS};
    for try in 1..${TRIES} loop
      begin
        lock table change_log_epoch in share row exclusive mode;
        lock table change_log;
        exit;
      exception when lock_not_available then
        if try = ${TRIES} or before between 1 and ${LOCK_WAIT_MS} then raise; end if;
        perform pg_sleep(0.25);
      end;
    end loop;
    perform set_config('lock_timeout', before::text, true);
  end $lock$`;

/**
 * A crash empties an unlogged table, and voids every stamp, so the rows are not missed. But a prepared transaction
 * outlives it and commits later, without its tags. So the first epoch after a crash logs everything in its name.
 */
const PREPARED = `create or replace function %1$I.change_log_prepared() returns trigger
  language plpgsql security definer set search_path = %1$I, pg_temp as $$
  begin
    insert into change_log (xid, tag) select running, '${EVERYTHING}' from pg_snapshot_xip(new.horizon) running
    where running::xid in (select transaction from pg_prepared_xacts where database = current_database());
    return null;
  end $$;
  create or replace trigger change_log_prepared after insert on change_log_epoch
    for each row execute function %1$I.change_log_prepared()`;

/**
 * The log has no key, so a subscriber scans its whole copy for each row that is pruned. A key would need a column
 * that the subscriber lacks, and its rows mean nothing on another server anyway. No publication has an unlogged
 * table. Changing that copies the table and ends the epoch, so it is emptied first.
 */
export const unpublishedLog: Step = `select
    concat(
      'change_log can be published, and pruning it would stall a subscriber',
      ' (first drop it from the publication ' || publications || ')'
    ) as problem,
    ${atHome(`${LOCK}; ${PREPARED}; truncate change_log; alter table change_log set unlogged`)} as statement,
    pg_has_role(relowner, 'usage') and ${MAY_CREATE} and publications is null as allowed
  from pg_class, lateral (
    select string_agg(pubname, ' and ') as publications
    from pg_publication_rel join pg_publication on pg_publication.oid = prpubid where prrelid = pg_class.oid
  ) named
  where oid = to_regclass('change_log') and relpersistence = 'p' and current_setting('wal_level') = 'logical'`;
