import type { MaybePromise } from '@whatwg-node/promise-helpers';
import type { ExecutionArgs, ExecutionResult } from 'graphql';
import type { GraphQLParams } from 'graphql-yoga';
import {
  andThen,
  awaitFinished,
  type Caller,
  type Engine,
  findKept,
  findOperation,
  type FinishedResponses,
  type Operation,
  OwnAnswers,
  PRIVATE,
  type Publication,
  publish,
  validityOf,
} from '../../core/index.js';
import { fill, Filled } from '../holes/fill.js';
import { makeTemplate } from '../holes/make-template.js';
import { fits, join, joinedBytes, type Template, type Texts, withFramesOf } from '../holes/template.js';
import type { GraphQLRequest } from '../http/request.js';
import type { GraphQLResponse } from '../http/response.js';
import { Meter } from '../limits/meter.js';
import { type Context, METER, REQUEST } from './context.js';
import type { Executor } from './metered.js';
import { teaches } from './persisted-queries.js';

const TEXT_BYTES = 32;

type Found = GraphQLResponse | undefined;
type Args = Omit<ExecutionArgs, 'contextValue'> & { contextValue: Context };

/** They are for one token, not one user: another of the user's tokens may have other roles. */
interface OwnTexts extends Texts {
  caller: Caller;
}

const ownKey = (framesSerial: number, { id }: Caller): string => `${framesSerial} ${id}`;

export const joinedResponse = (template: Template, texts: Texts, cacheControl: string): GraphQLResponse => ({
  body: join(template, texts),
  byteLength: joinedBytes(template, texts),
  cacheControl,
});

/** The answers that the server keeps under the text of their request: whole ones, and templates with holes. */
export class KeptAnswers {
  /** Undefined with a `partition`, which comes from the context: the request's text alone then names no answer. */
  readonly #byText: FinishedResponses | undefined;
  /** What the holes last gave each caller who has come back. A change to public fields leaves these as they are. */
  readonly #own: OwnAnswers<OwnTexts>;

  constructor(
    private readonly engine: Engine,
    private readonly executor: Executor,
    maxOwnBytes: number,
  ) {
    this.#own = new OwnAnswers(engine.services.follower.changes, engine.services.clock, maxOwnBytes);
    this.#byText = engine.options.partition ? undefined : engine.responses;
  }

  /** An answer for which nothing has to run. It never waits. */
  find(request: GraphQLRequest): Found {
    const { responseKey, wantsExecution, permit } = request;
    const responses = this.#byText;
    if (!responses || !responseKey || wantsExecution || !this.engine.services.follower.isConfirmed)
      return undefined;
    const found = responses.find(responseKey) ?? this.#joinOwn(request, responses);
    if (found) permit?.noteKept();
    else request.remakes = responses.claim(responseKey);
    return found;
  }

  #joinOwn(request: GraphQLRequest, responses: FinishedResponses): Found {
    const key = request.responseKey;
    const last = request.returns ? (responses.lastTemplate(key) as Template | undefined) : undefined;
    const own = last && this.#findOwn(request, last);
    return own && responses.findTemplate(key, false) ? joinedResponse(last, own, PRIVATE) : undefined;
  }

  #findOwn({ token, returns }: GraphQLRequest, template: Template): Texts | undefined {
    if (!returns || !token) return undefined;
    const own = this.#own.find(ownKey(template.framesSerial, token.caller));
    return own?.caller === token.caller && fits(template, own) ? own : undefined;
  }

  /** Like `find`, but waits for a late poll, or for another request that is making the answer anew. */
  wait(request: GraphQLRequest): Found | Promise<Found> {
    const { responseKey: key, wantsExecution, remakes, permit } = request;
    const responses = this.#byText;
    if (!key || wantsExecution || remakes || !responses?.has(key)) return undefined;
    return andThen(awaitFinished(this.engine, key), (found) => {
      if (found) permit?.noteKept();
      return (
        found ?? (this.engine.services.follower.isConfirmed ? responses.joinRevalidation(key) : undefined)
      );
    });
  }

  /** With a `partition`: the whole answer that is kept for an operation that has begun. */
  findInPartition(
    { responseKey, wantsExecution }: GraphQLRequest,
    context: object,
  ): ExecutionResult | undefined {
    return this.#byText || wantsExecution ? undefined : findKept(findOperation(context)!, responseKey);
  }

  /** Gives the function that says who may keep the operation's result, and keeps it if all may. */
  begin(
    request: GraphQLRequest,
    params: GraphQLParams,
    context: object,
  ): (result: ExecutionResult) => Publication {
    // A request that registers a persisted query must do so each time it comes, so its answer is not kept.
    const key = teaches(params) ? '' : request.responseKey;
    const endRevalidation = key && !request.wantsExecution ? this.#byText?.beginRevalidation(key) : undefined;
    return (result) => {
      const operation = findOperation(context);
      const publication = operation ? publish(operation, result, key) : { cacheControl: 'no-store' };
      endRevalidation?.(publication.finished);
      return publication;
    };
  }

  /**
   * Answers a query that has begun, in the cheapest way that is right: from a template, from one that is being made,
   * from one that this request makes, or by executing all of it.
   */
  query(args: Args): MaybePromise<ExecutionResult> {
    const context = args.contextValue;
    const request = context[REQUEST];
    const { responses } = this.engine;
    const { tenants, freshness } = findOperation(context)!;
    if (!responses || !request.responseKey || request.wantsExecution || freshness === 'unusable')
      return this.executor.execute(args);

    const key = tenants.shared.prefix + request.responseKey;
    const template = request.remakes ? undefined : responses.findTemplate(key, freshness === 'stale');
    if (template) return this.#fill(args, template as Template, freshness === 'stale');
    if (freshness === 'stale') return this.executor.execute(args);
    const whole = this.findInPartition(request, context);
    if (whole) return whole;

    const making = responses.joinTemplate(key) ?? this.#make(args, responses, key);
    return andThen(making, (made) =>
      made ? this.#fill(args, made as Template, false) : this.#execute(args, responses, key),
    );
  }

  #make(args: Args, responses: FinishedResponses, key: string): Promise<Template | undefined> | undefined {
    const end = responses.beginTemplate(key);
    if (!end) return undefined;
    return makeTemplate(args, meterOf(args)).then((made) => {
      if (made.kind !== 'template') return void end();
      const template = withFramesOf(made.template, responses.lastTemplate(key) as Template | undefined);
      const validity = validityOf(made.operation);
      end(validity && { template, validity });
      return template;
    });
  }

  #fill(args: Args, template: Template, isStale: boolean): MaybePromise<ExecutionResult> {
    const operation = findOperation(args.contextValue)!;
    const { dependencies } = operation;
    const request = args.contextValue[REQUEST];
    // `find` passes a returning caller on while the template is outdated. That caller's own texts may still be current.
    const own = isStale ? undefined : this.#findOwn(request, template);
    if (own) {
      dependencies.lookedAtCaller = dependencies.uncached = true;
      return new Filled(template, own);
    }
    dependencies.stale = isStale;
    return andThen(fill(args, template, meterOf(args), operation), (result) => {
      if (result instanceof Filled) this.#keepOwn(request, operation, result.texts);
      // The operation knows only what its holes read, so nothing may keep the whole answer on that evidence.
      dependencies.uncached = true;
      return result;
    });
  }

  #keepOwn({ returns, asFetchRequest }: GraphQLRequest, operation: Operation, texts: Texts): void {
    const { caller, dependencies } = operation;
    // Most first visits are not followed by a second. A hole that looked at the request may depend on any header.
    if (!this.#byText || !returns || !caller || asFetchRequest) return;
    const validity = dependencies.lookedAtCaller && !dependencies.loadFailed && validityOf(operation);
    if (!validity) return;
    const { framesSerial, values, length } = texts;
    const own = { framesSerial, texts: texts.texts, values, length, caller };
    const bytes = texts.texts.reduce((sum, text) => sum + TEXT_BYTES + 2 * text.length, 0);
    this.#own.keep(ownKey(framesSerial, caller), own, bytes, validity);
  }

  #execute(args: Args, responses: FinishedResponses, key: string): MaybePromise<ExecutionResult> {
    return andThen(this.executor.execute(args), (result) => {
      const { lookedAtCaller, uncached } = findOperation(args.contextValue)!.dependencies;
      if (lookedAtCaller || uncached) responses.noteVarying(key);
      return result;
    });
  }
}

const meterOf = ({ contextValue }: Args): Meter => (contextValue[METER] ??= new Meter());
