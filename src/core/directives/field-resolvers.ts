import type { Policy } from '../cache/policy.js';
import { forbidden, rateLimited } from '../errors.js';
import type { Engine } from '../engine/engine.js';
import type { CallerWithRoles } from '../engine/options.js';
import type { Resolver } from './idempotent-field.js';
import { withoutSecrets } from './secret-arguments.js';
import { contextWith, findOperation, operationOf } from '../operation/operation.js';
import { andThen, isPromise } from '../support/waiting.js';

export const cached =
  (resolve: Resolver, policy: Policy): Resolver =>
  (parent, args, context, info) =>
    resolve(parent, args, operationOf(context).contextUnder(policy, context), info);

/** Nothing is known of what such a resolver reads, so no answer that it had a part in may be kept. */
export const uncached =
  (resolve: Resolver): Resolver =>
  (parent, args, context, info) => {
    const operation = findOperation(context);
    if (operation) operation.dependencies.uncached = true;
    return resolve(parent, args, context, info);
  };

export const mutation =
  (resolve: Resolver, { options }: Engine): Resolver =>
  (parent, args, context, info) => {
    operationOf(context).wrote = true;
    const report = (error: unknown): never => {
      options.onMutationError?.({ field: info.fieldName, args: withoutSecrets(args, info), error });
      throw error;
    };
    // graphql treats a returned error as a thrown one, and graphql-shield refuses by returning one.
    const check = (value: unknown): unknown => (value instanceof Error ? report(value) : value);
    let result: unknown;
    try {
      result = resolve(parent, args, context, info);
    } catch (error) {
      return report(error);
    }
    return isPromise(result) ? result.then(check, report) : check(result);
  };

/** For a host's mutation without `@idempotent`, whose writes must also show at once on this instance. */
export const caughtUpAfter =
  (resolve: Resolver, { services: { follower } }: Engine): Resolver =>
  async (parent, args, context, info) => {
    try {
      return await resolve(parent, args, context, info);
    } finally {
      operationOf(context).forgetLoads(await follower.confirm({ urgent: true }));
    }
  };

/** For a subscription's root field, which runs once for each event: no loader may outlive one. */
export const perEvent =
  (resolve: Resolver, { services: { follower } }: Engine): Resolver =>
  (parent, args, context, info) =>
    andThen(follower.freshness(), (freshness) => {
      operationOf(context).beginAgain(freshness);
      return resolve(parent, args, context, info);
    });

export const authorized =
  (
    resolve: Resolver,
    { options: { authorize }, ownResponses }: Engine,
    directive: Record<string, unknown>,
  ): Resolver =>
  (parent, args, context, info) => {
    const { caller, dependencies } = operationOf(context);
    // The answer is private even where the host enforces `@auth`, because a kept answer would skip that check.
    dependencies.lookedAtCaller = true;
    // A host's check may look at more than the caller, such as a permission that has since been taken away.
    if (ownResponses) dependencies.unkeepable = true;
    if (typeof authorize !== 'function') return resolve(parent, args, context, info);
    // A function that refuses by throwing returns undefined for "yes". But `caller?.roles?.includes(role)`
    // returns it for "no", if there is no caller or no list. So it always gets a list, and needs a caller.
    const withRoles = (
      caller && !caller.roles ? contextWith(caller, { roles: [] }) : caller
    ) as CallerWithRoles | null;
    return andThen<unknown, unknown>(authorize(withRoles, directive), (verdict) => {
      if (verdict instanceof Error) throw verdict;
      if (verdict === undefined ? !caller : !verdict)
        throw forbidden(`You may not use ${info.parentType.name}.${info.fieldName}.`);
      return resolve(parent, args, context, info);
    });
  };

export const limited =
  (
    resolve: Resolver,
    { limiter, options }: Engine,
    { max, windowSeconds }: { max: number; windowSeconds: number },
  ): Resolver =>
  async (parent, args, context, info) => {
    const { caller, dependencies, tenants } = operationOf(context);
    // A kept answer would be served without being counted.
    dependencies.uncached = true;
    const who = caller ? `user:${caller.id}` : `address:${options.address?.(context as never) ?? ''}`;
    const key = `${tenants.shared.prefix}${info.parentType.name}.${info.fieldName}:${who}`;
    const { calls, remainingMs } = await limiter.count(key, max, windowSeconds * 1000);
    if (calls > max) {
      throw rateLimited(`${info.fieldName} allows ${max} calls in ${windowSeconds} seconds.`, remainingMs);
    }
    return resolve(parent, args, context, info);
  };
