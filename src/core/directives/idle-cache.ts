// `@cache` keeps what loaders load. On a field that loads nothing it keeps nothing, and a developer should hear so.
import type { GraphQLResolveInfo, ResponsePath } from 'graphql';
import { contextWith, findOperation, operationOf } from '../operation/operation.js';
import type { WarnOnce } from '../support/logger.js';
import { andThen } from '../support/waiting.js';
import type { Resolver } from './idempotent-field.js';

/** A field that is always null never shows whether it loads, so the watch ends after this many calls. */
const MAX_TRIES = 100;

const isWithin = (path: ResponsePath | undefined, outer: ResponsePath): boolean =>
  path !== undefined && (path === outer || isWithin(path.prev, outer));

/** Gives a resolver under a suspect field a context that clears the suspect when its loaders are reached for. */
export const clearingSuspects =
  (resolve: Resolver): Resolver =>
  (parent, args, context, info) =>
    resolve(parent, args, watched(context, info), info);

function watched(context: object, { path }: GraphQLResolveInfo): object {
  const above = findOperation(context)?.suspects?.filter((suspect) => isWithin(path, suspect.path));
  if (!above?.length) return context;
  const copy = contextWith(context, {});
  // A resolver that asks for the time may load only at other times, as a sale's status does once it is open.
  for (const name of ['loaders', 'now'] as const) {
    const get = (): unknown => (above.forEach((suspect) => suspect.clear()), Reflect.get(context, name));
    Object.defineProperty(copy, name, { get });
  }
  return copy;
}

/** Watches a `@cache` field until it, or a field under it, has been seen to load, or it has been warned of. */
export function suspected(resolve: Resolver, coordinate: string, warnOnce: WarnOnce): Resolver {
  let triesLeft = MAX_TRIES;
  return (parent, args, context, info) => {
    if (triesLeft <= 0) return resolve(parent, args, context, info);
    triesLeft--;
    let [isCleared, hadValue] = [false, false];
    (operationOf(context).suspects ??= []).push({
      path: info.path,
      clear: () => void ([isCleared, triesLeft] = [true, 0]),
      judge() {
        if (isCleared || !hadValue) return;
        triesLeft = 0;
        warnOnce(
          { field: coordinate },
          `${coordinate} has @cache, but neither it nor a field under it used a loader. Only what loaders load is cached.`,
        );
      },
    });
    return andThen(resolve(parent, args, context, info), (value) => {
      hadValue = value !== null && value !== undefined && !(Array.isArray(value) && value.length === 0);
      return value;
    });
  };
}
