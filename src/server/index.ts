// For the layers above: the package's entry point, and what only our own features and commands need.
export * from './public.js';
export { authorize, hasRole } from './auth/access.js';
export { audiencesOf, isUserId, roleNamesOf } from './auth/claims.js';
export { keysSetting } from './auth/provider.js';
export { examine } from './doctor/index.js';
export { MAX_PAGE_SIZE } from './limits/limits.js';
export { createLogger } from './observe/log.js';
export type { Traffic } from './observe/traffic.js';
export { packageFile, pageRoutes, publicFile, publicFolder } from './pages/assets.js';
export { type Development, tokensFor } from './pages/development.js';
export { parameter, writeJson, writeText } from './pages/page.js';
export { connectDatabase } from './stores/database.js';
