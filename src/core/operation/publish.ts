import type { ExecutionResult } from 'graphql';
import type { FinishedResponse, FinishedResponses } from '../cache/finished-responses.js';
import type { Engine } from '../engine/engine.js';
import type { Caller } from '../engine/options.js';
import type { Freshness } from '../freshness/follower.js';
import type { Operation } from './operation.js';

export interface Publication {
  cacheControl: string;
  /** When the clock makes a public answer wrong. */
  changesAt?: number;
  /** Set when the answer may be given again. */
  finished?: FinishedResponse;
}

/**
 * Says who may keep an operation's answer, and with `finishedResponses` keeps a public one under its key.
 * Under an empty key it gets its ETag, and is not kept.
 */
export function publish(operation: Operation, result: ExecutionResult, key: string | undefined): Publication {
  const { engine, dependencies, tenants, trace, wrote, kept } = operation;
  if (kept) return { cacheControl: kept.cacheControl, changesAt: kept.changesAt, finished: kept };
  const { lookedAtCaller, freshUntil, changesAt } = dependencies;
  if (result.errors?.length || dependencies.stale || dependencies.loadFailed || trace || wrote) {
    return { cacheControl: lookedAtCaller ? 'private, no-store' : 'no-store' };
  }
  if (lookedAtCaller) {
    const { caller } = operation;
    if (!engine.ownResponses || !caller || !key) return { cacheControl: PRIVATE };
    const finished = keep(engine.ownResponses, ownKey(caller, key), operation, result, PRIVATE);
    return { cacheControl: PRIVATE, finished };
  }
  if (dependencies.uncached) return { cacheControl: 'no-cache' };

  const { responses, options } = engine;
  // A shared cache cannot tell one partition's request from another's.
  const { prefix } = tenants.shared;
  const cdnMs = prefix ? 0 : (options.cdnMaxAgeSeconds ?? 0) * 1000;
  const forCdn = cdnMs > 0 && freshUntil < Infinity;
  const cacheControl = forCdn
    ? `public, max-age=0, s-maxage=${cdnMs / 1000}, must-revalidate`
    : prefix
      ? PRIVATE
      : 'no-cache';
  if (!responses || key === undefined) return { cacheControl, changesAt };
  return { cacheControl, changesAt, finished: keep(responses, key, operation, result, cacheControl) };
}

export const PRIVATE = 'private, no-cache';

/** The same user may come back with other roles. Id and roles are named apart, since JSON leaves getters out. */
const ownKey = (caller: Caller, key: string): string =>
  JSON.stringify([caller.id, caller.roles, caller]) + key;

/** The answer that is kept for this caller, if it is confirmed current. */
export const findOwn = (
  { ownResponses, services }: Engine,
  caller: Caller | null,
  key: string,
  prefix = '',
): FinishedResponse | undefined =>
  caller && services.follower.isConfirmed ? ownResponses?.find(prefix + ownKey(caller, key)) : undefined;

/** Keeps a result that has no error, if all that it read can be watched. */
export function keep(
  responses: FinishedResponses,
  key: string,
  { engine, dependencies, tenants }: Operation,
  { data, extensions }: ExecutionResult,
  cacheControl: string,
): FinishedResponse | undefined {
  const { stamp, tags, freshUntil, changesAt, unkeepable, uncached, served } = dependencies;
  const expiresAt = Math.min(freshUntil, changesAt);
  if (
    unkeepable ||
    uncached ||
    extensions ||
    freshUntil === Infinity ||
    engine.services.clock.now() >= expiresAt
  )
    return undefined;
  return responses.keep(key && tenants.shared.prefix + key, JSON.stringify({ data }), cacheControl, {
    stamp,
    tags: [...tags],
    expiresAt,
    changesAt,
    served,
  });
}

/** With a `partition`, a kept answer can be looked for only once the operation has begun, in place of executing. */
export function findKept(operation: Operation, key: string | undefined): ExecutionResult | undefined {
  const { engine, tenants, freshness, trace } = operation;
  if (!key || trace || freshness !== 'confirmed') return undefined;
  const { prefix } = tenants.shared;
  operation.kept = engine.responses?.find(prefix + key) ?? findOwn(engine, operation.caller, key, prefix);
  return operation.kept && (JSON.parse(operation.kept.body) as ExecutionResult);
}

/** Whether the event that a subscription has just made is the state for everyone, by the rule for finished responses. */
export const isSharedState = (
  { engine, isLive, trace, dependencies }: Operation,
  { extensions = {} }: ExecutionResult,
): boolean =>
  isLive &&
  engine.responses !== undefined &&
  !(trace || dependencies.lookedAtCaller || dependencies.uncached) &&
  Object.keys(extensions).every((name) => name === 'cache');

/** None until the document is known: a later plugin may find it by an id that Breakwater knows nothing of. */
export const responseKeyOf = ({
  query,
  operationName,
  variables,
}: {
  query?: string;
  operationName?: string;
  variables?: object;
}): string | undefined =>
  typeof query === 'string' ? JSON.stringify([query, operationName, variables]) : undefined;

export const asksForNoCache = (cacheControl: string | null | undefined): boolean =>
  /(^|,)\s*no-cache\s*(,|$)/i.test(cacheControl ?? '');

/** A finished response that could not be confirmed has no ETag. */
type Found = Omit<FinishedResponse, 'etag'> & { etag?: string };

/**
 * The response that is kept under this key. It is when the process is busiest that polls are late, so waiting
 * for one beats executing. In an outage the response may be all that is left: its values were not asked for.
 */
export function awaitFinished(engine: Engine, key: string): Found | undefined | Promise<Found | undefined> {
  const { responses, services } = engine;
  if (!responses || services.follower.pollAgeMs === Infinity) return undefined;
  const find = (freshness: Freshness): Found | undefined => {
    const finished = freshness === 'unusable' ? undefined : responses.find(key, freshness === 'stale');
    if (!finished || freshness === 'confirmed') return finished;
    engine.staleAnswers++;
    const body = `${finished.body.slice(0, -1)},"extensions":{"cache":{"stale":true}}}`;
    return {
      body,
      byteLength: Buffer.byteLength(body),
      cacheControl: 'no-store',
      changesAt: finished.changesAt,
    };
  };
  const freshness = services.follower.freshness();
  return typeof freshness === 'string' ? find(freshness) : freshness.then(find);
}
