// For a server without plugins. Each operation goes: persisted → document → method → cost → run → mask.
import type { MaybePromise } from '@whatwg-node/promise-helpers';
import { type ExecutionResult, OperationTypeNode } from 'graphql';
import { type GraphQLParams, isAsyncIterable, type YogaInitialContext } from 'graphql-yoga';
import { andThen } from '../../core/index.js';
import { Filled } from '../holes/fill.js';
import { lazyFetchRequest } from '../http/fetch-request.js';
import { checked, queryOf, readParams } from '../http/params.js';
import type { GraphQLRequest } from '../http/request.js';
import { batchOf, type GraphQLResponse, responseOf, streamOf } from '../http/response.js';
import { withinDeadline } from '../limits/deadline.js';
import { type Context, contextOf, REQUEST, type Results } from './context.js';
import { begin, conclude, type FrontEnd, type Parts } from './front-end.js';
import { joinedResponse } from './kept-answers.js';
import { teaches } from './persisted-queries.js';

export interface OwnFrontEnd extends FrontEnd {
  /** Never rejects: in a batch, one operation's failure must not hide that another has committed. */
  operation(request: GraphQLRequest, params: GraphQLParams): Promise<GraphQLResponse>;
}

export function createOwnFrontEnd(parts: Parts): OwnFrontEnd {
  const { schema, settings, logger, documents, executor, keptAnswers, persistedQueries, subscriptions } =
    parts;
  const waitUntil = (work: unknown): void =>
    void Promise.resolve(work).catch((err: unknown) => logger.error({ err }, 'waitUntil failed'));

  function answer(request: GraphQLRequest): Promise<GraphQLResponse> {
    const params = readParams(request, request.incoming.url!, request.body);
    if (!Array.isArray(params)) return operation(request, params);
    return Promise.all(params.map((each) => operation(request, each))).then(batchOf);
  }

  async function operation(request: GraphQLRequest, given: GraphQLParams): Promise<GraphQLResponse> {
    const context = contextOf(request);
    const keep = keptAnswers.begin(request, given, context);
    const responseTo = (raw: ExecutionResult): GraphQLResponse => {
      const result = conclude(parts, raw, context);
      const publication = keep(result);
      return result instanceof Filled
        ? joinedResponse(result.template, result.texts, publication.cacheControl)
        : responseOf(request, result, publication);
    };
    try {
      const found = persistedQueries.find(checked(given));
      const params = found instanceof Promise ? await found : found;
      const results = await withinDeadline(run(params, context), settings);
      if (teaches(given)) await persistedQueries.learn(given);
      return isAsyncIterable(results)
        ? streamOf(subscriptions.attach(context, results))
        : responseTo(results);
    } catch (error) {
      return responseTo({ errors: [error as never] });
    }
  }

  function run(params: GraphQLParams, context: Context & Partial<YogaInitialContext>): MaybePromise<Results> {
    const request = context[REQUEST];
    const { variables, operationName } = params;
    const document = documents.parse(queryOf(params));
    const known = documents.operation(schema, document, operationName);
    const errors = documents.validate(schema, document);
    if (errors.length > 0) return { errors };

    // Resolvers and `partition` get what Yoga would give them, so that a first plugin changes nothing for them.
    context.request = lazyFetchRequest(request);
    context.params = params;
    context.waitUntil = waitUntil;
    const args = { schema, document, operationName, variableValues: variables, contextValue: context };
    return andThen(begin(parts, known, args, params), () =>
      known.type === OperationTypeNode.QUERY
        ? keptAnswers.query(args)
        : known.type === OperationTypeNode.MUTATION
          ? executor.execute(args)
          : executor.subscribeWithHoles(args),
    );
  }

  return { answer, operation, dispose: () => Promise.resolve() };
}
