// For the layers above: the public names, and what only the adapters, the server and the test kit need.
export * from './public.js';
export type { EndRevalidation, FinishedResponses } from './cache/finished-responses.js';
export {
  type Declared,
  type DeclaredLoader,
  type ReadsAny,
  type ReadsColumn,
  readsOf,
  resolveLoaders,
} from './cache/loader.js';
export { OwnAnswers } from './cache/own-answers.js';
export { registerLoaders } from './cache/registered-loader.js';
export { withDirectives } from './directives/apply.js';
export { PER_REQUEST_EXTENSION, runsPerRequest } from './directives/per-request.js';
export { wrapSchema } from './directives/wrap-schema.js';
export { Engine } from './engine/engine.js';
export { isUnavailable, withoutStack } from './errors.js';
export { Follower } from './freshness/follower.js';
export type { Poll } from './freshness/known-changes.js';
export { parseSnapshot, type Snapshot } from './freshness/snapshot.js';
export { EVERYTHING } from './freshness/tags.js';
export { verifyTracking } from './change-log/verify.js';
export type { AnyClaimHandler } from './idempotency/claim-handler.js';
export * from './idempotency/record-store.js';
export { privateTablesSql } from './sql/upgrade.js';
export {
  asResolveInfo,
  asVariableValues,
  coerceVariables,
  defaultOf,
  IS_GRAPHQL_17,
  sourceEventStream,
} from './internals/graphql-versions.js';
export { DivertibleRequest } from './internals/node-request.js';
export { writeWhole } from './internals/node-response.js';
export { ON_WAIT, REQUEST_SPAN } from './operation/context.js';
export { FirstFields } from './operation/first-field.js';
export { MIN_EVENT_GAP_MS, onChange } from './operation/live.js';
export { callerOf, contextWith, findOperation, Operation } from './operation/operation.js';
export {
  asksForNoCache,
  awaitFinished,
  findKept,
  findOwn,
  isSharedState,
  PRIVATE,
  type Publication,
  publish,
  responseKeyOf,
  validityOf,
} from './operation/publish.js';
export { beginOperation } from './operation/start.js';
export { Trace, TRACE_HEADER } from './operation/trace.js';
export type { Session } from './postgres/database.js';
export { MIGRATION_SETTINGS, routeOf } from './postgres/settings.js';
export { type ConnectionFacts, verifyConnection } from './postgres/verify-connection.js';
export type { Lane } from './protection/gate.js';
export { type Count, WindowCounter } from './support/window-counter.js';
export { inspectRedis, type RedisFacts } from './redis/inspect.js';
export type * from './redis/store.js';
export { boundedMap } from './support/bounded-map.js';
export { throttled } from './support/logger.js';
export { andThen, isPromise, withDeadline } from './support/waiting.js';
export { type Finding, inspectDatabase } from './change-log/inspect.js';
export type { Span } from './support/telemetry.js';
export { TOO_BUSY } from './protection/gate.js';
export { isLocal } from './support/loopback.js';
export { createEngine } from './engine/create-engine.js';
export type { EngineOptions } from './engine/options.js';
export { type Driver, queryOutsideGate } from './postgres/driver.js';
export type { Orm, OrmInstance } from './postgres/orm.js';
export { hasEnded } from './internals/pg-connection.js';
export { connectionFor } from './postgres/options.js';
export { quoteName } from './sql/names.js';
export type { KeyType } from './cache/keys.js';
export { poolDriver } from './pool/create-pool.js';
export { untilChange } from './support/cdn.js';
