import type { ExecutionResult } from 'graphql';
import type { GraphQLParams } from 'graphql-yoga';
import {
  awaitFinished,
  type BreakwaterHandle,
  type Engine,
  findKept,
  findOperation,
  FinishedResponses,
  keep,
  PRIVATE,
  type Publication,
  publish,
} from '../../core/index.js';
import type { GraphQLRequest } from '../http/request.js';
import type { GraphQLResponse } from '../http/response.js';
import { teaches } from './persisted-queries.js';

type Found = GraphQLResponse | undefined;

/** By the token, not the user: another of the user's tokens may have other roles. Signed out is one caller. */
const ownKey = ({ token, responseKey }: GraphQLRequest): string => `${token?.serial ?? 0} ${responseKey}`;

/** The library's finished responses, kept under the text of the request. */
export class KeptAnswers {
  /** Those that read the caller. Apart, so that a crowd's own pages do not push out the public ones. */
  readonly #own: FinishedResponses | undefined;
  /** With a `partition`, which comes from the context, the request's text alone names no answer. */
  readonly #comesFirst: boolean;

  constructor(
    private readonly breakwater: BreakwaterHandle,
    private readonly engine: Engine,
    maxPrivateBytes: number,
  ) {
    const { follower, clock } = engine.services;
    this.#comesFirst = !engine.options.partition;
    this.#own = this.#comesFirst
      ? engine.responses &&
        new FinishedResponses(follower.changes, clock, engine.audit, maxPrivateBytes, true)
      : undefined;
  }

  find(request: GraphQLRequest): Found {
    const { responseKey, wantsExecution, returns, permit } = request;
    if (!responseKey || wantsExecution || !this.#comesFirst) return undefined;
    let found = this.breakwater.finished(responseKey);
    if (!found && returns && this.engine.services.follower.isConfirmed)
      found = this.#own?.find(ownKey(request));
    if (found) permit?.noteKept();
    return found;
  }

  /** Like `find`, but waits for a late poll, or for another request that is making the answer anew. */
  wait(request: GraphQLRequest): Found | Promise<Found> {
    const { responseKey: key, wantsExecution } = request;
    if (!key || wantsExecution || !this.#comesFirst || !this.engine.responses?.has(key)) return undefined;
    const orJoin = (found: Found): Found | Promise<Found> => found ?? this.breakwater.finishing(key);
    const found = this.find(request) ?? awaitFinished(this.engine, key);
    return found instanceof Promise ? found.then(orJoin) : orJoin(found);
  }

  /** With a `partition`: the answer that is kept for an operation that has begun. */
  findInPartition(
    { responseKey, wantsExecution }: GraphQLRequest,
    context: object,
  ): ExecutionResult | undefined {
    return this.#comesFirst || wantsExecution ? undefined : findKept(findOperation(context)!, responseKey);
  }

  /** Gives the function that says who may keep the operation's result, and keeps it if all may. */
  begin(
    request: GraphQLRequest,
    params: GraphQLParams,
    context: object,
  ): (result: ExecutionResult) => Publication {
    // A request that teaches a persisted query must get that far each time.
    const key = teaches(params) ? '' : request.responseKey;
    const endRevalidation =
      key && !request.wantsExecution && this.#comesFirst
        ? this.engine.responses?.beginRevalidation(key)
        : undefined;
    return (result) => {
      const operation = findOperation(context);
      const publication: Publication = operation
        ? publish(operation, result, key)
        : { cacheControl: 'no-store' };
      endRevalidation?.(publication.finished);
      // Not on a first visit: most of a crowd do not come back before the page has changed.
      if (publication.cacheControl !== PRIVATE || !key || !request.returns || !this.#own) return publication;
      return { ...publication, finished: keep(this.#own, ownKey(request), operation!, result, PRIVATE) };
    };
  }
}
