import type { ExecutionResult } from 'graphql';
import type { FinishedResponse, Validity } from '../cache/finished-responses.js';
import type { Engine } from '../engine/engine.js';
import type { Caller } from '../engine/options.js';
import type { Freshness } from '../freshness/follower.js';
import type { Operation } from './operation.js';

export const PRIVATE = 'private, no-cache';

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
  const { responses, options } = engine;
  const { prefix } = tenants.shared;
  if (lookedAtCaller) {
    if (engine.ownResponses && key) keepOwn(operation, result, prefix + key);
    return { cacheControl: PRIVATE };
  }
  if (dependencies.uncached) return { cacheControl: 'no-cache' };

  // A shared cache cannot tell one partition's request from another's.
  const cdnSeconds = freshUntil < Infinity ? (options.cdnMaxAgeSeconds ?? 0) : 0;
  const cacheControl = prefix
    ? PRIVATE
    : cdnSeconds > 0
      ? `public, max-age=0, s-maxage=${cdnSeconds}, must-revalidate`
      : 'no-cache';
  const validity = responses && key !== undefined && !result.extensions && validityOf(operation);
  if (!validity) return { cacheControl, changesAt };
  const finished = responses.keep(key && prefix + key, bodyOf(result), cacheControl, validity);
  return { cacheControl, changesAt, finished };
}

const bodyOf = ({ data }: ExecutionResult): string => JSON.stringify({ data });

/** What outdates the operation's answer. Undefined unless all that it read can be watched, and it is still current. */
export function validityOf({ engine, dependencies }: Operation): Validity | undefined {
  const { stamp, tags, freshUntil, changesAt, unkeepable, uncached, served } = dependencies;
  const expiresAt = Math.min(freshUntil, changesAt);
  if (unkeepable || uncached || freshUntil === Infinity || engine.services.clock.now() >= expiresAt)
    return undefined;
  return { stamp, tags: [...tags], expiresAt, changesAt, served };
}

/** The same user may come back with other roles. Id and roles are named apart, since JSON leaves getters out. */
function ownKey(serial: number, caller: Caller): string {
  const isIdAlone = Object.getPrototypeOf(caller) === Object.prototype && Object.keys(caller).length === 1;
  return isIdAlone && typeof caller.id === 'string' && !caller.roles
    ? `${serial} ${caller.id}`
    : serial + JSON.stringify([caller.id, caller.roles, caller]);
}

function keepOwn(operation: Operation, result: ExecutionResult, key: string): void {
  const { engine, caller } = operation;
  const validity = caller && !result.extensions && validityOf(operation);
  if (!validity) return;
  engine.responses!.noteVarying(key);
  const serial = engine.responses!.serialOf(key);
  if (serial === undefined) return;
  const body = bodyOf(result);
  const byteLength = Buffer.byteLength(body);
  const response = { body, byteLength, etag: '', cacheControl: PRIVATE, changesAt: validity.changesAt };
  engine.ownResponses!.keep(ownKey(serial, caller), response, byteLength, validity);
}

/** Under `perUser`: the answer that is kept for this caller, if it is confirmed current. */
export function findOwn(
  { ownResponses, responses, services }: Engine,
  caller: Caller | null,
  key: string,
): FinishedResponse | undefined {
  const serial = ownResponses && caller ? responses!.serialOf(key) : undefined;
  return serial !== undefined && services.follower.isConfirmed
    ? ownResponses!.find(ownKey(serial, caller!))
    : undefined;
}

/**
 * Looks for a kept answer once the operation has begun, in place of executing it. With a `partition` that is the first
 * moment at which one can be looked for. `only: 'own'` is for a request that has already missed the public ones.
 */
export function findKept(
  operation: Operation,
  requestKey: string | undefined,
  only?: 'own',
): ExecutionResult | undefined {
  const { engine, tenants, caller, freshness, trace } = operation;
  const { responses } = engine;
  if (!responses || !requestKey || trace || freshness !== 'confirmed') return undefined;
  const key = tenants.shared.prefix + requestKey;
  operation.kept = (only ? undefined : responses.find(key)) ?? findOwn(engine, caller, key);
  if (!operation.kept) responses.claim(key);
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

/** There is no key until the document is known: a later plugin may find it by an id that Breakwater knows nothing of. */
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
  cacheControl ? /(^|,)\s*no-cache\s*(,|$)/i.test(cacheControl) : false;

/** A finished response that could not be confirmed has no ETag. */
type Found = Omit<FinishedResponse, 'etag'> & { etag?: string };

/**
 * The response that is kept under this key, after a wait for the poll if that is late. Polls are late when the process
 * is busiest, so waiting beats executing. In an outage the response may be all that is left, because nobody has asked
 * for its values since it was made.
 */
export function awaitFinished(engine: Engine, key: string): Found | undefined | Promise<Found | undefined> {
  const { responses, services } = engine;
  const { follower } = services;
  if (follower.isConfirmed) return responses?.find(key);
  if (!responses || follower.pollAgeMs === Infinity) return undefined;
  const find = (freshness: Freshness): Found | undefined => {
    const finished = freshness === 'unusable' ? undefined : responses.find(key, freshness === 'stale');
    if (!finished || freshness === 'confirmed') return finished;
    engine.staleAnswers++;
    const body = `${finished.body.slice(0, -1)},"extensions":{"cache":{"stale":true}}}`;
    const { changesAt } = finished;
    return { body, byteLength: Buffer.byteLength(body), cacheControl: 'no-store', changesAt };
  };
  const freshness = follower.freshness();
  return typeof freshness === 'string' ? find(freshness) : freshness.then(find);
}
