// The package's entry point `breakwater/server`. What is exported here keeps working in every later release.
export { ifVisible, isAdmin, signedIn } from './auth/access.js';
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
export type { Route } from './pages/page.js';
export { readSettings, type Settings } from './settings.js';
export { type RunningServer, type ServerOptions, startServer } from './start.js';
export type { ConcurrentIndex } from './migrations/indexes.js';
export { migrate } from './migrations/migrate.js';
