/** The suites of transports, limits and errors, against the front end of a server with plugins. */
import { frontEnd } from './front-end.js';

frontEnd.isYoga = true;
await import('./http.test.js');
await import('./limits.test.js');
await import('./persisted-queries.test.js');
await import('./request-path.test.js');
await import('./meter.test.js');
await import('./feeds.test.js');
