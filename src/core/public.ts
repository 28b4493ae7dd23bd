// The engine's part of the entry point `breakwater`. What is exported here keeps working in every later release.
export { default as sql, join, raw, type Sql } from 'sql-template-tag';
export type { FinishedResponse } from './cache/finished-responses.js';
export { canonicalUuid } from './cache/keys.js';
export { defineLoader, groupBy, indexBy } from './cache/loader.js';
export type {
  AnyLoader,
  BatchFunction,
  EntityLoader,
  Loader,
  Loaders,
  RequestLoader,
} from './cache/loader.js';
export { badInput, forbidden, rateLimited, SetupError, unauthenticated, unavailable } from './errors.js';
export { trackTableSql } from './sql/change-log.js';
export type { TrackedTable } from './sql/triggers.js';
export type { Command, Commands } from './idempotency/command.js';
export { type Decision, type ClaimHandler, Requeue } from './idempotency/claim-handler.js';
export { defineLock, type Lock } from './idempotency/locks.js';
export { inGroups, inTurn, type Turn } from './idempotency/queueing.js';
export { breakwaterTables, upgradeSql } from './sql/upgrade.js';
export { directiveTypeDefs } from './directives/type-defs.js';
export { live } from './operation/live.js';
export type { BreakwaterContext, BreakwaterServerContext } from './operation/context.js';
export type { Caller, MutationEvent, MutationFailure } from './engine/options.js';
export type { Query } from './postgres/database.js';
export type { PostgresChoices } from './postgres/options.js';
export { connectRedis, type RedisTarget } from './redis/connect.js';
export type { Stats } from './stats.js';
export { type Clock, postgresNow } from './support/clock.js';
export type { Logger } from './support/logger.js';
export { isStorableText, type Plain } from './support/plain.js';
export { createPool } from './pool/create-pool.js';
export { adaptPrisma } from './pool/prisma.js';
export type { BreakwaterHandle } from './engine/handle.js';
export { forgetKeys } from './idempotency/records.js';
