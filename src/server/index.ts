// For the commands: the package's entry point, and what only they need.
export * from './public.js';
export { audiencesOf, roleNamesOf } from './auth/claims.js';
export { keysSetting } from './auth/provider.js';
export { examine } from './doctor/index.js';
export { createLogger } from './observe/log.js';
