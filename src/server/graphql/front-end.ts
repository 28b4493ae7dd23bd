// What the two front ends are, and the steps that both take with an operation.
import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import type { MaybePromise } from '@whatwg-node/promise-helpers';
import { type ExecutionArgs, type ExecutionResult, type GraphQLSchema, OperationTypeNode } from 'graphql';
import type { GraphQLParams } from 'graphql-yoga';
import { andThen, beginOperation, type Engine, findOperation, type Logger } from '../../core/index.js';
import { checkMayMutate } from '../http/params.js';
import type { GraphQLRequest } from '../http/request.js';
import type { GraphQLResponse } from '../http/response.js';
import { enforce } from '../limits/limits.js';
import type { Unread } from '../limits/unread.js';
import type { Settings } from '../settings.js';
import type { Subscriptions } from '../subscriptions/subscriptions.js';
import { type Context, METER, REQUEST } from './context.js';
import type { Documents, KnownOperation } from '../documents/documents.js';
import { mask, type Report } from './errors.js';
import type { KeptAnswers } from './kept-answers.js';
import type { Executor } from './metered.js';
import type { PersistedQueries } from './persisted-queries.js';

/** Answers the requests that have passed the token check, the rate limit and admission. */
export interface FrontEnd {
  /** What it throws refuses the whole request. */
  answer(request: GraphQLRequest): Promise<GraphQLResponse>;
  /** What a plugin serves for a GET of another path than /graphql. */
  page?(request: IncomingMessage): Promise<Page | undefined>;
  dispose(): Promise<void>;
}

export interface Page {
  status: number;
  headers: OutgoingHttpHeaders;
  body: Buffer;
}

export interface Parts {
  schema: GraphQLSchema;
  engine: Engine;
  settings: Settings;
  logger: Logger;
  documents: Documents;
  executor: Executor;
  keptAnswers: KeptAnswers;
  persistedQueries: PersistedQueries;
  subscriptions: Subscriptions;
  unread: Unread;
  report: Report;
}

/** Checks a valid operation's method and cost, and gives its context a meter, the loaders and the caller. */
export function begin(
  parts: Parts,
  { type, cost }: KnownOperation,
  args: ExecutionArgs & { contextValue: Context },
  params: GraphQLParams,
): MaybePromise<void> {
  const context: Context = args.contextValue;
  const request = context[REQUEST];
  const mutates = type === OperationTypeNode.MUTATION;
  if (mutates) checkMayMutate(request);

  // A batch gets no more than one operation would.
  const fields = cost(params.variables);
  enforce('cost', (request.cost += fields));
  context[METER] = request.permit?.meter(fields, mutates);
  request.mutates ||= mutates;

  if (type === OperationTypeNode.SUBSCRIPTION)
    parts.subscriptions.open(request, params, args.document, context, (event, of = context) =>
      conclude(parts, event, of as Context),
    );
  const { token, noCache, wantsTrace } = request;
  return andThen(
    beginOperation(parts.engine, { args, caller: token?.caller ?? null, noCache, wantsTrace }),
    (operation) => void Object.assign(context, operation.additions()),
  );
}

/** Masks a result, marks it if it is stale, and reports its errors. */
export function conclude({ report }: Parts, result: ExecutionResult, context: Context): ExecutionResult {
  const shown = mask(result);
  return report(findOperation(context)?.marked(shown) ?? shown, context[REQUEST]);
}
