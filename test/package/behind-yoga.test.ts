/** The suites of transports, limits and errors, against the front end of a server with plugins. */
import { frontEnd } from '../server/front-end.js';

frontEnd.isYoga = true;
await import('../server/http.test.js');
await import('../server/limits.test.js');
await import('../server/persisted-queries.test.js');
await import('../server/request-path.test.js');
await import('../server/meter.test.js');
await import('../server/feeds.test.js');
