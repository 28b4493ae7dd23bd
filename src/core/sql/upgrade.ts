import { changeLogSql } from './change-log.js';
import { recordsSql } from './records.js';
import { quoteName } from './names.js';
import { catalogTable } from './catalog-table.js';
import { guardFunctions } from './guard.js';
import { closedLogFunctions, closedTables, closedTriggersOf } from './privileges.js';
import { atHome, MAY_CREATE, runSql, type Step } from './step.js';
import { currentTriggerFunctions } from './trigger-function.js';
import { unpublishedLog } from './unpublished-log.js';

/** Breakwater's own. Give them to MikroORM's `schemaGenerator.skipTables`, or it will offer to drop them. */
export const breakwaterTables: readonly string[] = [
  'change_log',
  'change_log_catalog',
  'change_log_epoch',
  'idempotency_record',
  'job_lease',
];

/**
 * The check comes first: `if not exists` would still lock the log, and stop every writer behind a reader. It looks
 * along the whole search path, because a second log would hide the one that the triggers write to.
 */
const install = `do $install$ begin
  if to_regclass('change_log_epoch') is not null then return; end if;
  ${[...changeLogSql(), ...recordsSql()].map((statement) => `execute $statement$${statement}$statement$;`).join('\n')}
end $install$`;

const leases: Step = `select 'the table job_lease is missing' as problem,
  ${atHome('create table %1$I.job_lease (name text primary key, holder uuid not null, expires_at timestamptz not null)')} as statement,
  ${MAY_CREATE} as allowed
  where to_regclass('job_lease') is null`;

/** Each does nothing where it has been done. A step that makes an object comes before the step that closes it. */
export const upgradeSteps: readonly Step[] = [
  leases,
  catalogTable,
  guardFunctions,
  currentTriggerFunctions,
  unpublishedLog,
  closedTables(breakwaterTables, { toPublic: true }),
  closedLogFunctions,
];

/**
 * For a migration, as often as you like: brings an empty database, or one that any release has installed or
 * tracked tables in, up to this release. With nothing to do, it locks no table and needs no privilege.
 */
export const upgradeSql = (): string[] => [install, ...upgradeSteps.map(runSql)];

/** For tables that only a server should reach: closes them, and their triggers' functions, to the web's roles. */
export function privateTableSteps(tables: readonly string[]): Step[] {
  const names = tables.map(quoteName);
  return [closedTables(names, { toPublic: false }), closedTriggersOf(names)];
}

export const privateTablesSql = (tables: readonly string[]): string[] =>
  privateTableSteps(tables).map(runSql);
