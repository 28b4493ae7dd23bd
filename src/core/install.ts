import { changeLogSql } from './freshness/schema.js';
import { recordsSql } from './idempotency/schema.js';

/** For a migration: creates the tables that Breakwater itself needs. */
export const installSql = (): string[] => [...changeLogSql(), ...recordsSql()];

/** Those tables. Give them to MikroORM's `schemaGenerator.skipTables`, or it will offer to drop them. */
export const breakwaterTables: readonly string[] = ['change_log', 'change_log_epoch', 'idempotency_record'];
