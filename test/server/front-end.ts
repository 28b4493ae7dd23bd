import { ROOT } from '../support/index.js';

/** `test/package/behind-yoga.test.ts` turns it on, and then runs the other files' suites again. */
export const frontEnd = { isYoga: false };

/** For `startInstance`. */
export const binOf = () => (frontEnd.isYoga ? `${ROOT}/test/server/yoga-host.js` : undefined);

/** In place of `test`, for a test of what plugins do. */
export const withPlugins = (test) => (title, body) => frontEnd.isYoga && test(title, body);
