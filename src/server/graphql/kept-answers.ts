import type { MaybePromise } from '@whatwg-node/promise-helpers';
import type { ExecutionArgs, ExecutionResult } from 'graphql';
import type { GraphQLParams } from 'graphql-yoga';
import {
  andThen,
  awaitFinished,
  type Engine,
  findKept,
  findOperation,
  type FinishedResponses,
  type Publication,
  publish,
  validityOf,
} from '../../core/index.js';
import { fill } from '../holes/fill.js';
import { makeTemplate } from '../holes/make-template.js';
import type { Template } from '../holes/template.js';
import type { GraphQLRequest } from '../http/request.js';
import type { GraphQLResponse } from '../http/response.js';
import { Meter } from '../limits/meter.js';
import { type Context, METER, REQUEST } from './context.js';
import type { Executor } from './metered.js';
import { teaches } from './persisted-queries.js';

type Found = GraphQLResponse | undefined;
type Args = ExecutionArgs & { contextValue: Context };

/** The answers that the server keeps under the text of their request: whole ones, and templates with holes. */
export class KeptAnswers {
  /** Undefined with a `partition`, which comes from the context: the request's text alone then names no answer. */
  readonly #byText: FinishedResponses | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly executor: Executor,
  ) {
    this.#byText = engine.options.partition ? undefined : engine.responses;
  }

  /** A whole answer, without waiting. */
  find(request: GraphQLRequest): Found {
    const { responseKey, wantsExecution, permit } = request;
    const responses = this.#byText;
    if (!responses || !responseKey || wantsExecution || !this.engine.services.follower.isConfirmed)
      return undefined;
    const found = responses.find(responseKey);
    if (found) permit?.noteKept();
    else request.remakes = responses.claim(responseKey);
    return found;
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
    // A request that teaches a persisted query must get as far as the lesson each time, so its answer is not kept.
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
    const context: Context = args.contextValue;
    const request = context[REQUEST];
    const { responses } = this.engine;
    const { tenants, freshness } = findOperation(context)!;
    if (!responses || !request.responseKey || request.wantsExecution || freshness === 'unusable')
      return this.executor.execute(args);

    const key = tenants.shared.prefix + request.responseKey;
    const template = responses.findTemplate(key, freshness === 'stale');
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
      const { template, operation } = made;
      const validity = validityOf(operation);
      end(validity && { template, validity });
      return template;
    });
  }

  #fill(args: Args, template: Template, isStale: boolean): MaybePromise<ExecutionResult> {
    const operation = findOperation(args.contextValue as Context)!;
    const { dependencies } = operation;
    // The operation knows only what its holes read, so nothing may keep its answer on that evidence.
    dependencies.uncached = true;
    dependencies.stale = isStale;
    return fill(args, template, meterOf(args), operation);
  }

  #execute(args: Args, responses: FinishedResponses, key: string): MaybePromise<ExecutionResult> {
    return andThen(this.executor.execute(args), (result) => {
      const { lookedAtCaller, uncached } = findOperation(args.contextValue as Context)!.dependencies;
      if (lookedAtCaller || uncached) responses.noteVarying(key);
      return result;
    });
  }
}

const meterOf = ({ contextValue }: Args): Meter => ((contextValue as Context)[METER] ??= new Meter());
