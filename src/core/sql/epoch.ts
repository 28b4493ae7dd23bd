import sql, { raw, type Sql } from 'sql-template-tag';

/**
 * Differs after a restart, a copy of the database, a logical restore, and a `TRUNCATE` of the log itself.
 * A crash or a promotion need change none of these, but empties the unlogged table instead.
 */
const SERVER = `concat_ws('/', extract(epoch from pg_postmaster_start_time()),
  (select oid from pg_database where datname = current_database()),
  'change_log'::regclass::oid, pg_relation_filenode('change_log'))`;

/** Follows `FROM`. It has no row when the epoch has ended. On a standby it is an error, as it should be. */
export const CURRENT_EPOCH = `change_log_epoch where server = ${SERVER}`;

/** Starts an epoch, unless another instance just has. `ended` is an epoch to end even if it looks current. */
export const renewEpoch = (
  ended: string | null,
): Sql => sql`insert into change_log_epoch as old (id, server, horizon, next, shifted_at)
  values (gen_random_uuid(), ${raw(SERVER)}, pg_current_snapshot(), pg_current_snapshot(), now())
  on conflict (only_row) do update
  set (id, server, horizon, next, shifted_at) =
    (excluded.id, excluded.server, excluded.horizon, excluded.next, excluded.shifted_at)
  where old.server <> excluded.server or old.id::text = ${ended}`;
