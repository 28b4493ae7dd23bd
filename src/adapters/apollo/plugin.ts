import type {
  ExecutionResult,
  FormattedExecutionResult,
  GraphQLSchema,
  OperationDefinitionNode,
} from 'graphql';
import {
  asksForNoCache,
  beginOperation,
  findKept,
  type FirstFields,
  isPromise,
  type Operation,
  publish,
  SetupError,
} from '../../core/index.js';

// The parts of Apollo Server's types that are used here, so that no host needs its package to compile.
interface RequestContext<Http> {
  contextValue: object;
  /** The SHA-256 hash of the document's text. */
  queryHash: string;
  operation?: OperationDefinitionNode;
  request: {
    operationName?: string;
    variables?: Record<string, unknown>;
    http?: { headers: ReadonlyMap<string, string> };
  };
  response: { http: Http };
}

/** On Node 20 each new promise runs the hooks of `AsyncLocalStorage`, which a kept answer would feel. */
const DONE = Promise.resolve();

type Single = { kind: 'single'; singleResult: FormattedExecutionResult };

export interface ApolloPlugin {
  serverWillStart(server: { schema: GraphQLSchema }): Promise<void>;
  requestDidStart(): Promise<{
    responseForOperation<Http>(request: RequestContext<Http>): Promise<{ http: Http; body: Single } | null>;
    willSendResponse(request: { response: { body: Single | { kind: 'incremental' } } }): Promise<void>;
  }>;
}

/** Keeps whole answers to public queries, and gives them to Apollo Server in place of executing. */
export const apolloPlugin = (firstFields: FirstFields, wrapped: WeakSet<GraphQLSchema>): ApolloPlugin => ({
  serverWillStart({ schema }) {
    if (!firstFields.engine.responses)
      return Promise.reject(new SetupError('apolloPlugin needs the option finishedResponses.'));
    // Breakwater cannot see middleware around its schema read the user, and a kept answer would skip it.
    if (!wrapped.has(schema))
      return Promise.reject(
        new SetupError(
          'apolloPlugin needs the very schema that wrapSchema gave. Apply any middleware before it.',
        ),
      );
    return Promise.resolve();
  },

  requestDidStart() {
    let executed: { operation: Operation; key: string | undefined } | undefined;
    return Promise.resolve({
      async responseForOperation({ contextValue, queryHash, operation: node, request, response }) {
        if ((node?.operation as string | undefined) !== 'query') return null;
        const noCache = asksForNoCache(request.http?.headers.get('cache-control'));
        let operation: Operation;
        try {
          const begun = beginOperation(firstFields.engine, { args: { contextValue }, noCache });
          operation = isPromise(begun) ? await begun : begun;
        } catch (error) {
          // Thrown from here, it would reach the client as a bare internal error.
          firstFields.adopt(contextValue, { error });
          return null;
        }
        const key = queryHash + JSON.stringify([request.operationName, request.variables]);
        const singleResult = findKept(operation, key);
        if (singleResult) return { http: response.http, body: { kind: 'single', singleResult } };
        // Apollo Server copies the context for each operation, also within a batch.
        firstFields.adopt(contextValue, { operation });
        executed = { operation, key };
        return null;
      },

      willSendResponse({ response: { body } }) {
        if (executed && body.kind === 'single')
          publish(executed.operation, body.singleResult as ExecutionResult, executed.key);
        return DONE;
      },
    });
  },
});
