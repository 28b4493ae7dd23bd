import type { MaybePromise } from '@whatwg-node/promise-helpers';
import type { GraphQLError } from 'graphql';
import { isAsyncIterable } from 'graphql-yoga';
import { isPromise, unavailable, withDeadline } from '../../core/index.js';
import type { Settings } from '../settings.js';

export const outOfTime = (): GraphQLError =>
  unavailable(
    'The operation ran out of time. A mutation may have taken effect: send it again with the same key.',
  );

/** Nothing can stop a resolver or a plugin that never ends, but its operation is answered and gives up its permit. */
export function withinDeadline<T>(work: MaybePromise<T>, settings: Settings, extraMs = 0): MaybePromise<T> {
  if (!isPromise(work)) return work;
  return withDeadline(work, settings.OPERATION_TIMEOUT_SECONDS * 1000 + extraMs, () => {
    // A stream that opens after all would otherwise hold on to its source.
    work
      .then((late) => (isAsyncIterable(late) ? late[Symbol.asyncIterator]().return?.() : undefined))
      .catch(() => undefined);
    return outOfTime();
  });
}
