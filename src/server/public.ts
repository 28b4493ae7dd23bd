// The package's entry point `breakwater/server`. What is exported here keeps working in every later release.
export { hasRole, ifVisible, isAdmin, signedIn } from './auth/access.js';
export { audit, type Difference } from './stores/audit.js';
export { type Api, combineFeatures } from './features/combine.js';
export {
  type Configured,
  defineFeature,
  type Feature,
  type Instance,
  type Job,
  type LoadersOf,
} from './features/feature.js';
export type { FeatureMetric } from './observe/metrics.js';
export type { GraphiqlTab } from './pages/graphiql.js';
export { fileRoute, pageRoutes } from './pages/assets.js';
export { type Development, developmentFor } from './pages/development.js';
export { parameter, type Route, writeJson, writeText } from './pages/page.js';
export { requireRole } from './pages/require-role.js';
export { readSettings, type Settings } from './settings.js';
export { type RunningServer, type ServerOptions, startServer } from './start.js';
export type { ConcurrentIndex } from './migrations/indexes.js';
export { migrate } from './migrations/migrate.js';
export { isUserId } from './auth/claims.js';
export { MAX_PAGE_SIZE } from './limits/limits.js';
export { queryDatabase } from './stores/database.js';
