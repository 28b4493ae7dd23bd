import { setTimeout as sleep } from 'node:timers/promises';
import type { GraphQLResolveInfo } from 'graphql';
import { type Deferred, deferred } from '../support/waiting.js';
import { eventOf, type Operation, operationOf } from './operation.js';

export const MIN_EVENT_GAP_MS = 100;
const RETRY_MS = 1000;
const MAX_TIMER_MS = 2 ** 31 - 1;

type Resolve<Args, Context, Result> = (
  parent: unknown,
  args: Args,
  context: Context,
  info: GraphQLResolveInfo,
) => Result;

/**
 * A subscription field that sends its current state at once, and again whenever anything that its selection
 * read has changed.
 */
export function live<Args, Context, Result>(
  resolve: Resolve<Args, Context, Result>,
): { subscribe: Resolve<Args, Context, AsyncIterable<unknown>>; resolve: Resolve<Args, Context, Result> } {
  return { subscribe: (_parent, _args, context) => ticks(operationOf(context as object)), resolve };
}

/**
 * Nothing is queued: each tick waits until the last event has been taken, so a slow subscriber gets the
 * newest state. This is not a generator, because a generator that is waiting cannot be ended.
 */
function ticks(operation: Operation): AsyncIterableIterator<unknown> {
  operation.isLive = true;
  let state: 'new' | 'open' | 'ended' = 'new';
  let change: Deferred<void> | undefined;
  return {
    [Symbol.asyncIterator]() {
      return this;
    },
    async next() {
      // The next event may be hours away, so the loads are dropped now. Where results are marked, `marked` drops them.
      if (!operation.isMarked) operation.forgetLoads(operation.freshness);
      if (state === 'open') await nextChange(operation, (change = deferred()));
      const gapMs = operation.dependencies.beganAt + MIN_EVENT_GAP_MS - operation.engine.services.clock.now();
      if (state === 'open' && gapMs > 0) await sleep(Math.min(gapMs, MIN_EVENT_GAP_MS));
      if (state === 'open') await operation.engine.pacer.wait();
      if (state === 'new') state = 'open';
      return { done: state === 'ended', value: eventOf(operation) } as IteratorResult<unknown>;
    },
    return() {
      state = 'ended';
      change?.resolve();
      return Promise.resolve({ done: true, value: undefined });
    },
  };
}

async function nextChange(operation: Operation, { promise, resolve }: Deferred<void>): Promise<void> {
  const stop = onChange(operation, resolve);
  if (stop) await promise;
  stop?.();
}

/**
 * Calls `wake` whenever what the operation has read may have changed, until the function that it gives is called.
 * It gives none if there has been a change already, while the operation ran or its event was sent.
 */
export function onChange(
  { engine: { watchers, services }, dependencies, freshness }: Operation,
  wake: () => void,
): (() => void) | undefined {
  const { follower, clock } = services;
  if (!follower.changes.isCurrent(dependencies.stamp, dependencies.tags)) return undefined;
  // An outage is noticed before the last poll's window ends, so the event that it causes is not yet marked stale.
  const doubtful = follower.isDown
    ? freshness === 'confirmed'
    : dependencies.loadFailed || dependencies.stale;
  // A timer can fire a millisecond early.
  const waitMs = Math.min(dependencies.changesAt + 2 - clock.now(), doubtful ? RETRY_MS : Infinity);
  const timer = waitMs < Infinity ? setTimeout(wake, Math.min(Math.max(waitMs, 0), MAX_TIMER_MS)) : undefined;
  const unwatch = watchers.watch([...dependencies.tags], wake);
  return () => {
    unwatch();
    clearTimeout(timer);
  };
}
