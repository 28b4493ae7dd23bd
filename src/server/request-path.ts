// request → who is asking → rate limit → a kept answer? ──────────────────────────────────────┐
//                                        └ admit → for each operation:                        ├→ respond
//                                          persisted → document → method → cost → run → mask ─┘
import type { ServerResponse } from 'node:http';
import { type ExecutionResult, OperationTypeNode } from 'graphql';
import { type GraphQLParams, isAsyncIterable } from 'graphql-yoga';
import { andThen, type DivertibleRequest, type Engine, findOperation, postgresNow } from '../core/index.js';
import type { Tokens } from './auth/tokens.js';
import type { Documents } from './graphql/documents.js';
import { mask, type Report } from './graphql/errors.js';
import type { KeptAnswers } from './graphql/kept-answers.js';
import { type PersistedQueries, teaches } from './graphql/persisted-queries.js';
import {
  beginOperation,
  type Context,
  contextOf,
  type Hooks,
  METER,
  REQUEST,
  type Results,
  type Steps,
} from './graphql/steps.js';
import { readBody } from './http/body.js';
import { checked, checkMayMutate, queryOf, readParams } from './http/params.js';
import { GraphQLRequest } from './http/request.js';
import { respond } from './http/respond.js';
import { batchOf, type GraphQLResponse, refusalOf, responseOf, streamOf } from './http/response.js';
import type { Admission } from './limits/admission.js';
import { cutShort, lengthOf } from './limits/answer.js';
import { withinDeadline } from './limits/deadline.js';
import { enforce, maxOf } from './limits/limits.js';
import { outOfMemory } from './limits/memory.js';
import { createRateLimit } from './limits/rate-limit.js';
import type { Unread } from './limits/unread.js';
import type { Subscriptions } from './subscriptions/subscriptions.js';
import type { Tracing } from './observe/tracing.js';
import type { Traffic } from './observe/traffic.js';
import type { Settings } from './settings.js';

interface Parts {
  settings: Settings;
  tokens: Tokens;
  keptAnswers: KeptAnswers;
  admission: Admission;
  unread: Unread;
  persistedQueries: PersistedQueries;
  documents: Documents;
  subscriptions: Subscriptions;
  hooks: Hooks;
  engine: Engine;
  traffic: Traffic;
  report: Report;
  tracing: Tracing | undefined;
}

export interface RequestPath {
  receive(incoming: DivertibleRequest, outgoing: ServerResponse): void;
  operation(request: GraphQLRequest, params: GraphQLParams): Promise<GraphQLResponse>;
}

export function createRequestPath(parts: Parts): RequestPath {
  const { settings, tokens, keptAnswers, admission, persistedQueries, documents, subscriptions } = parts;
  const { hooks, engine, traffic, report, tracing, unread } = parts;
  const rateLimit = createRateLimit(settings);

  /** A kept answer for a known token makes no promise and parses nothing on its way through. */
  function receive(incoming: DivertibleRequest, outgoing: ServerResponse): void {
    const request = new GraphQLRequest(incoming, outgoing, settings);
    request.span = tracing?.beginRequest(incoming);
    readBody(request, admission, (refusal) => {
      if (refusal) return finish(request, refuse(request, refusal));
      // Who is asking. To verify a new token is work, so that waits to be admitted.
      const { authorization } = incoming.headers;
      if (authorization) request.token = tokens.known(authorization, postgresNow());
      if (authorization && !request.token && !tokens.isKnownGuest(authorization, postgresNow()))
        return admit(request, verifyAndAnswer);
      request.returns = true;
      const response = limitOrKept(request);
      if (response) finish(request, response);
      else admit(request, answer);
    });
  }

  async function verifyAndAnswer(request: GraphQLRequest): Promise<GraphQLResponse> {
    try {
      const token = tokens.identify(request.incoming.headers.authorization!);
      request.token = token instanceof Promise ? await token : token;
    } catch (error) {
      throw rateLimit(request) ?? error;
    }
    return limitOrKept(request) ?? (await answer(request));
  }

  function limitOrKept(request: GraphQLRequest): GraphQLResponse | undefined {
    const refusal = rateLimit(request);
    return refusal ? refuse(request, refusal) : keptAnswers.find(request);
  }

  function admit(request: GraphQLRequest, work: typeof answer): void {
    const refused = (error: unknown): void => finish(request, refuse(request, error));
    const answered = (response: GraphQLResponse): void =>
      response.isShed
        ? admission.refusals.add(request, () => finish(request, response))
        : finish(request, response);
    admission.submit(request, refused, (place) => {
      request.place = place;
      return work(request).then(answered, refused);
    });
  }

  async function answer(request: GraphQLRequest): Promise<GraphQLResponse> {
    // In a burst on one page, the first of those that waited has often made the answer for the rest.
    const awaited = keptAnswers.wait(request);
    const kept = awaited instanceof Promise ? await awaited : awaited;
    if (kept) return kept;
    request.identify();
    const params = readParams(request);
    if (!Array.isArray(params)) return await operation(request, params);
    return batchOf(await Promise.all(params.map((each) => operation(request, each))));
  }

  /** Never rejects: in a batch, one operation's failure must not hide that another has committed. */
  async function operation(request: GraphQLRequest, given: GraphQLParams): Promise<GraphQLResponse> {
    const context = contextOf(request);
    const keep = keptAnswers.begin(request, given, context);
    const responseTo = (raw: ExecutionResult): GraphQLResponse => {
      const result = conclude(raw, context);
      return responseOf(request, result, keep(result));
    };
    try {
      const found = persistedQueries.find(checked(given));
      const params = found instanceof Promise ? await found : found;
      const results = await withinDeadline(hooks.around(run, params, context), settings);
      if (teaches(given)) await persistedQueries.learn(given);
      return isAsyncIterable(results)
        ? streamOf(subscriptions.attach(context, results))
        : responseTo(results);
    } catch (error) {
      return responseTo({ errors: [error as never] });
    }
  }

  function run(steps: Steps, params: GraphQLParams, context: Context): Results | Promise<Results> {
    const request = context[REQUEST];
    const { schema } = steps;
    const { variables, operationName } = params;

    // Document.
    const document = steps.parse(queryOf(params));
    const { type, cost } = documents.operation(schema, document, operationName);
    const errors = steps.validate(schema, document);
    if (errors.length > 0) return { errors };

    // Method.
    const mutates = type === OperationTypeNode.MUTATION;
    if (mutates) checkMayMutate(request);

    // Cost. A batch gets no more than one operation would.
    const fields = cost(variables);
    enforce('cost', (request.cost += fields));
    context[METER] = request.place?.meter(fields, mutates);
    request.mutates ||= mutates;

    // Run.
    const streams = type === OperationTypeNode.SUBSCRIPTION;
    if (streams) subscriptions.open(request, params, document, context, (event) => conclude(event, context));
    const args = { schema, document, operationName, variableValues: variables, contextValue: context };
    return andThen(steps.contextFactory(), () =>
      andThen(beginOperation(engine, args), () =>
        streams
          ? steps.subscribe(args)
          : (keptAnswers.findInPartition(request, context) ?? steps.execute(args)),
      ),
    );
  }

  /** Mask. */
  function conclude(result: ExecutionResult, context: Context): ExecutionResult {
    const operation = findOperation(context);
    let shown = mask(result);
    // A plugin may have put another executor in place of ours, which then has counted nothing.
    if (!context[METER]?.values && lengthOf(shown.data) > maxOf('answer'))
      shown = cutShort(shown, 'answer', operation?.wrote ?? false);
    return report(operation?.marked(shown) ?? shown, context[REQUEST]);
  }

  function refuse(request: GraphQLRequest, error: unknown): GraphQLResponse {
    request.identify();
    return refusalOf(report(mask({ errors: [error as never] }), request));
  }

  function finish(request: GraphQLRequest, given: GraphQLResponse): void {
    const fits = unread.holdAnswer(request.outgoing, given.byteLength, request.mutates);
    const response = fits ? given : refuse(request, outOfMemory('answers'));
    respond(request, response);
    // A request gets an id only when it is not given a kept answer.
    const answeredBy = response.refused ? 'refused' : request.id ? 'executed' : 'finished';
    traffic.requests[answeredBy].record(performance.now() - request.startedAtMs);
    if (request.span) tracing!.endRequest(request.span, response.status ?? 200, answeredBy);
  }

  return { receive, operation };
}
