import { setTimeout as sleep } from 'node:timers/promises';
import type { MikroORM } from '@mikro-orm/postgresql';
import pg, { type Client } from 'pg';
import { type Logger, SetupError } from '../../core/index.js';
import { withOwnConnection } from '../stores/database.js';

/** An index that a migration lists in `static indexes`. It is built afterwards, while writers carry on. */
export interface ConcurrentIndex {
  name: string;
  table: string;
  /** What follows the table in `create index`, as in `(user_id, created_at) where status = 'HELD'`. */
  definition: string;
}

const LOOK_AGAIN_MS = 100;
const REPORT_MS = 10_000;
const GIVE_UP_MS = 3_600_000;

/** A build outlives an instance that crashed, so an invalid index may yet become valid. */
const STATE = `select /* background */ indisvalid as valid, indexrelid::regclass::text as name,
    exists (select from pg_stat_progress_create_index where datname = current_database() and relid = $1::regclass) as building
  from (select) one left join (pg_index join pg_class on oid = indexrelid) on indrelid = $1::regclass and relname = $2`;

const PROGRESS = `select /* background */ phase, nullif(current_locker_pid, 0) as "waitingForPid"
  from pg_stat_progress_create_index where datname = current_database()`;

interface State {
  valid: boolean | null;
  name: string | null;
  building: boolean;
}

const stateOf = async (client: Client, { table, name }: ConcurrentIndex): Promise<State> =>
  (await client.query<State>(STATE, [table, name])).rows[0]!;

export const listedIndexes = (orm: MikroORM): ConcurrentIndex[] =>
  (orm.config.get('migrations').migrationsList ?? []).flatMap(
    (migration) =>
      ('class' in migration && (migration.class as { indexes?: ConcurrentIndex[] }).indexes) || [],
  );

/** Resolves when every listed index is valid, whichever instance built it. */
export async function buildIndexes(orm: MikroORM, logger?: Logger, stopped?: AbortSignal): Promise<void> {
  const listed = listedIndexes(orm);
  if (listed.length === 0) return;
  const signal = AbortSignal.any([AbortSignal.timeout(GIVE_UP_MS), ...(stopped ? [stopped] : [])]);
  await withOwnConnection(orm, signal, async (guard) => {
    for (const index of listed) {
      const report = ({ rows }: pg.QueryResult): void =>
        logger?.warn({ index: index.name, builds: rows }, 'An index is still being built');
      // This also keeps the guard's transaction from timing out.
      const reporting = setInterval(
        () => void guard.query(PROGRESS).then(report, () => undefined),
        REPORT_MS,
      );
      try {
        while (!(await stateOf(guard, index)).valid) {
          if (!(await tryToBuild(orm, guard, index, signal))) await sleep(LOOK_AGAIN_MS, null, { signal });
        }
      } catch (cause) {
        const reason = signal.aborted ? 'It was stopped, or took over an hour.' : (cause as Error).message;
        throw new SetupError(`The index ${index.name} could not be built: ${reason}`, { cause });
      } finally {
        clearInterval(reporting);
      }
    }
  });
}

/**
 * Two builds on one table would deadlock, so `guard` holds a lock meanwhile: in a transaction, which a pooler
 * respects. A build waits for every older snapshot, so nobody waits for that lock in a statement, and the guard
 * sends none with parameters, whose portal would keep its snapshot.
 */
async function tryToBuild(
  orm: MikroORM,
  guard: Client,
  index: ConcurrentIndex,
  signal: AbortSignal,
): Promise<boolean> {
  await guard.query(`begin isolation level read committed;
    set local idle_in_transaction_session_timeout = ${REPORT_MS * 6}`);
  const { rows } = await guard.query<{ locked: boolean }>(
    `select pg_try_advisory_xact_lock(hashtext('breakwater indexes')) as locked`,
  );
  const built = rows[0]!.locked && (await withOwnConnection(orm, signal, (client) => build(client, index)));
  await guard.query('rollback');
  return built;
}

async function build(client: Client, index: ConcurrentIndex): Promise<boolean> {
  const { valid, name, building } = await stateOf(client, index);
  if (valid || building) return false;
  // Only a backend that is ours alone may keep a setting. Through a pooler, the role's own timeouts apply.
  await client.query(
    `select set_config(name, '0', false) from unnest(array['statement_timeout', 'lock_timeout']) name
      where pg_backend_pid() = $1`,
    [(client as Client & { processID: number }).processID],
  );
  if (name) await client.query(`drop index concurrently if exists ${name}`);
  await client.query(
    `create index concurrently ${pg.escapeIdentifier(index.name)} on ${index.table} ${index.definition}`,
  );
  // Postgres cuts a long name short, and it would then never be found.
  if (!(await stateOf(client, index)).valid) throw new Error('Its name must be at most 63 bytes long.');
  return true;
}
