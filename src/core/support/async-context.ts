import { AsyncResource } from 'node:async_hooks';

// A host may keep its user or tenant in AsyncLocalStorage. A function that waits in a queue is called by the request
// that makes room for it, and would see that request's store. Neither function here turns async hooks on.

/** Made as the module loads, which is before any request. */
const beforeRequests = new AsyncResource('breakwater');

/** For work that serves many requests, and so must see the AsyncLocalStorage of none. */
export const outsideRequests = <T>(work: () => T): T => beforeRequests.runInAsyncScope(work);

/** Makes `work` see the AsyncLocalStorage of this moment, whoever calls it. `AsyncResource.bind` is far slower. */
export function inThisContext<A extends unknown[], T>(work: (...args: A) => T): (...args: A) => T {
  const context = new AsyncResource('breakwater');
  return (...args) => context.runInAsyncScope(work, undefined, ...args);
}
