// For the layers above: the package's entry point, and what only the server and the test kit need.
export * from './public.js';
export { driverOf } from './driver.js';
export { useExecution } from './yoga/plugins.js';
