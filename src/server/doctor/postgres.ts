import type { MikroORM } from '@mikro-orm/postgresql';
import type { ClientConfig } from 'pg';
import { driverOf } from '../../adapters/index.js';
import { type ConnectionFacts, isLocal, SetupError, verifyConnection } from '../../core/index.js';
import type { Feature } from '../features/feature.js';
import type { Settings } from '../settings.js';
import { connectDatabase } from '../stores/database.js';
import { OLDEST_POSTGRES } from '../migrations/migrate.js';
import { fail, type Finding, ok, runChecks, type Verdict, warn } from './finding.js';
import { rowsOf, schemaChecks } from './schema.js';

const CLOCK_WARN_MS = 250;

export async function examinePostgres(
  settings: Settings,
  features: readonly Feature[],
  instances: number,
): Promise<Finding[]> {
  let orm: MikroORM;
  try {
    orm = await connectDatabase(settings, features, async () => {});
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return [{ topic: 'Postgres', ...fail(`${error.message.replace(/\.?$/, '.')} See docs/postgres.md.`) }];
  }
  const { host = '' } = orm.config.get<'driverOptions', { connection: ClientConfig }>(
    'driverOptions',
  ).connection;
  const needed = instances * (settings.DATABASE_POOL_SIZE + 1);
  let pooler = false;
  const findings = await runChecks(settings, {
    Postgres: () => server(orm),
    async Connection() {
      const facts = await verifyConnection(driverOf({ orm }));
      pooler = facts.pooler;
      return [
        judgeTls(facts.tls, host),
        ok(pooler ? `Through a pooler. Give it ${needed} server connections for this role.` : 'Direct.'),
        ...(facts.readOnly ? [fail('default_transaction_read_only is on, so writes fail. Reset it.')] : []),
      ];
    },
    Standbys: () => standbys(orm),
    Pool: () => room(orm, { instances, needed, pooler }),
    Clock: () => clock(orm),
    ...schemaChecks(orm, features),
  });
  // Closing is not awaited, because it waits for every statement and a check may have given up on one.
  orm.close(true).catch(() => undefined);
  return findings;
}

async function server(orm: MikroORM): Promise<Verdict[]> {
  const [facts] = await rowsOf<{ major: number; version: string; standby: boolean; off: string[] | null }>(
    orm,
    `select current_setting('server_version_num')::int / 10000 as major, pg_is_in_recovery() as standby,
      split_part(current_setting('server_version'), ' ', 1) as version,
      (select json_agg(name) from pg_settings where name in ('fsync', 'autovacuum') and setting = 'off') as off`,
  );
  const { major, version, standby, off } = facts!;
  const verdicts = [
    major >= OLDEST_POSTGRES
      ? ok(`Version ${version}.`)
      : fail(`Version ${version} is too old. Use ${OLDEST_POSTGRES} or later.`),
    standby ? fail('It is a standby. DATABASE_URL must name the primary.') : ok('It is the primary.'),
  ];
  // This is only a warning, because Neon turns fsync off and keeps its commits by other means.
  if (off?.includes('fsync'))
    verdicts.push(
      warn(
        'fsync is off, so a power cut may lose sign-ups. Turn it on, unless your provider keeps commits otherwise.',
      ),
    );
  if (off?.includes('autovacuum'))
    verdicts.push(warn('autovacuum is off, so the change log will bloat and polls slow down. Turn it on.'));
  return verdicts;
}

async function standbys(orm: MikroORM): Promise<Verdict[]> {
  // Without pg_monitor a role sees that a standby is there, but not its state. The verdict then goes by the setting.
  const [row] = await rowsOf<{ count: number; synchronous: boolean; waits: boolean }>(
    orm,
    `select count(*)::int as count,
      coalesce(bool_or(sync_state in ('sync', 'quorum')), current_setting('synchronous_standby_names') <> '') as synchronous,
      current_setting('synchronous_commit') <> 'local' as waits
    from pg_stat_replication
    where state is distinct from 'backup'
      and not exists(select from pg_replication_slots where active_pid = pid and slot_type = 'logical')`,
  );
  const { count, synchronous, waits } = row!;
  if (count === 0) return [];
  if (synchronous && waits) return [ok(`It has ${count}, and commits wait for a synchronous one.`)];
  const remedy = synchronous ? 'Set synchronous_commit to on' : 'Name one in synchronous_standby_names';
  return [
    warn(
      `It has ${count}, and none is synchronous, so a failover may lose sign-ups and orders that were acknowledged. ${remedy}, unless you never fail over to them.`,
    ),
  ];
}

/** Off this machine, a connection is less than verified only if its sslmode asks for that. */
export function judgeTls(tls: ConnectionFacts['tls'], host: string): Verdict {
  if (tls === 'verified') return ok('TLS, with a trusted certificate.');
  if (isLocal(host)) return ok(`${tls === 'none' ? 'No TLS' : 'TLS'}, within this machine.`);
  const advice = 'Put sslmode=verify-full and sslrootcert in DATABASE_URL';
  if (tls === 'unverified') return warn(`TLS, but any certificate is accepted. ${advice}.`);
  return warn(`No TLS, as its sslmode allows. ${advice}, unless the network is your own.`);
}

async function room(
  orm: MikroORM,
  { instances, needed, pooler }: { instances: number; needed: number; pooler: boolean },
): Promise<Verdict> {
  const [limit] = await rowsOf<{ name: string; most: number }>(
    orm,
    `select 'max_connections' as name, sum(case name when 'max_connections' then 1 else -1 end * setting::int)::int as most
      from pg_settings where name in ('max_connections', 'superuser_reserved_connections', 'reserved_connections')
    union all select 'the role''s connection limit', rolconnlimit from pg_roles
      where rolname = session_user and rolconnlimit >= 0
    union all select 'the database''s connection limit', datconnlimit from pg_database
      where datname = current_database() and datconnlimit >= 0
    order by most limit 1`,
  );
  const { name, most } = limit!;
  const who = instances === 1 ? 'One instance needs' : `${instances} instances need`;
  const counts = `${who} ${needed} connections, and ${name} leaves ${most}`;
  if (needed <= most) return ok(`${counts}: room for ${Math.floor((most * instances) / needed)} in all.`);
  // A pooler makes its clients wait, where Postgres refuses them.
  return (pooler ? warn : fail)(`${counts}. Lower DATABASE_POOL_SIZE, or raise that limit.`);
}

async function clock(orm: MikroORM): Promise<Verdict> {
  const beforeMs = Date.now();
  const [row] = await rowsOf<{ ms: string }>(
    orm,
    'select (extract(epoch from clock_timestamp()) * 1000)::bigint::text as ms',
  );
  // Only the difference between the clocks that the round trip cannot explain counts.
  const apartMs = Math.max(0, beforeMs - Number(row!.ms), Number(row!.ms) - Date.now());
  if (apartMs <= CLOCK_WARN_MS) return ok("It agrees with Postgres's.");
  return warn(
    `It is ${(apartMs / 1000).toFixed(1)} s from Postgres's, so the times in its log and on its webhooks are off. Put both on NTP.`,
  );
}
