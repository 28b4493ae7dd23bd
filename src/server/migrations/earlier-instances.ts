// Finds the instances of an earlier release before an upgrade, whatever their role, name or pooler.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Logger, SetupError } from '../../core/index.js';
import { OLDEST_VERSION, type Run } from './oldest-version.js';

const LOOK_AGAIN_MS = 25;
/** A running instance polls five times in this. */
const WATCH_MS = 500;
/** Versions 0.1 and 0.2 take no connection from their pool that is over 20 s old. */
const CONNECTION_LIFETIME_MS = 21_000;

interface Session {
  pid: number;
  role: string;
  polls: boolean | null;
  mayBePaused: boolean | null;
}

/**
 * A running instance soon waits for our lock on the epoch, and a paused one has a poll as its last statement.
 * But Postgres hides another role's statements and ages, and a pooler's idle connections keep their last client's
 * name. So some sessions can be neither recognised nor ruled out. Those that wait for the migrations' advisory
 * lock are instances that start together with this one.
 */
const SESSIONS = `
  select pid, usename as role,
    starts_with(ltrim(query, ' ' || chr(10)), 'select /* background */ pg_current_snapshot()') or pid in (
      select pid from pg_locks where not granted and database = datid and relation = 'change_log_epoch'::regclass
    ) as polls,
    case when backend_start is null
      then application_name = 'breakwater' or not rolsuper and has_table_privilege(usesysid, 'change_log_epoch', 'update')
      else application_name = 'breakwater' and backend_start > clock_timestamp() - interval '${CONNECTION_LIFETIME_MS} ms'
    end as "mayBePaused"
  from pg_stat_activity join pg_roles on pg_roles.oid = usesysid
  where datname = current_database() and pid <> pg_backend_pid()
    and pid not in (select pid from pg_locks where locktype = 'advisory' and not granted)`;

/**
 * Throws if an instance is connected. Otherwise none can use the database before this transaction ends, because
 * a new connection must first read the epoch, which stays locked. A paused instance could wake and write on a
 * connection that it already has, so a session that may be such a one is waited for until it is too old to use.
 */
export async function refuseEarlierInstances(run: Run, logger?: Logger): Promise<void> {
  await run('lock table change_log_epoch');
  const beganMs = performance.now();
  for (let hasTold = false; ; await sleep(LOOK_AGAIN_MS)) {
    const waitedMs = performance.now() - beganMs;
    // Postgres keeps its first answer about sessions for the whole transaction.
    await run('select pg_stat_clear_snapshot()');
    const sessions = await run<Session>(SESSIONS);
    const polling = sessions.find(({ polls }) => polls);
    if (polling) {
      throw new SetupError(
        `An instance of a release before ${OLDEST_VERSION} is connected to the database, as role ${polling.role} ` +
          `(Postgres process ${polling.pid}). Nothing was changed. Stop every such instance, then run ` +
          '`breakwater migrate`, then start the new ones.',
      );
    }
    if (waitedMs < WATCH_MS) continue;
    const pids = sessions.filter(({ mayBePaused }) => mayBePaused).map(({ pid }) => pid);
    if (pids.length === 0 || waitedMs > CONNECTION_LIFETIME_MS) return;
    if (!hasTold)
      logger?.warn({ pids }, 'Waiting up to 21 s, in case these sessions are of a paused instance');
    hasTold = true;
  }
}
