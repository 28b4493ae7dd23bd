import type { GraphQLParams } from 'graphql-yoga';
import { contextOf } from '../graphql/context.js';
import type { Parts } from '../graphql/front-end.js';
import { teaches } from '../graphql/persisted-queries.js';
import { checked, queryOf, readParams } from '../http/params.js';
import { withinDeadline } from '../limits/deadline.js';
import { type Around, EXCHANGE, type OperationContext, PENDING } from './exchange.js';

/** Ends the first pass of an operation that came as a hash, which no plugin has turned into a query. */
class OnlyAHash extends Error {
  constructor(readonly params: GraphQLParams) {
    super();
  }
}

/** Reads a request's operations within the limits, and gives each its context, its deadline and its query. */
export function useParams({ settings, keptAnswers, persistedQueries }: Parts): Around {
  return {
    before: {
      onRequestParse({ serverContext, setRequestParser, endResponse, fetchAPI }) {
        const request = serverContext[EXCHANGE]?.request;
        // Yoga takes any URL that ends in /graphql for its own, and this one has passed no token check or limit.
        if (!request) return endResponse(new fetchAPI.Response(null, { status: 404 }));
        setRequestParser(async (fetched) => readParams(request, fetched.url, await fetched.text()));
      },
      instrumentation: {
        operation({ context }, run) {
          const { request, operations } = context[EXCHANGE];
          operations.push((context[PENDING] = { context: Object.assign(context, contextOf(request)) }));
          return withinDeadline(run(), settings);
        },
      },
      onParams({ params, context, setParams }) {
        const { [PENDING]: pending, [EXCHANGE]: exchange } = context as unknown as OperationContext;
        if (pending.found) return setParams(pending.found);
        pending.given = checked(params);
        pending.keep = keptAnswers.begin(exchange.request, params, context);
      },
    },

    // A hash is first the plugins' to look up, as they may have a list of persisted operations. If it is left to
    // our automatic persisted queries, `onParams` runs again, or a hash would slip past a check on the query.
    after: {
      onParams({ params: { query, operationName, variables, extensions }, context, setParams }) {
        // A plugin may have had a use for the other properties, and Yoga would refuse them.
        const params = { query, operationName, variables, extensions };
        setParams(params);
        const pending = (context as unknown as OperationContext)[PENDING];
        if (query == null && extensions?.persistedQuery != null && !pending.found)
          throw new OnlyAHash(params);
        pending.teaches = queryOf(params) === pending.given!.query && teaches(pending.given!);
        // This throws if the hash is not the query's.
        if (pending.teaches) void persistedQueries.find(pending.given!);
      },
      instrumentation: {
        async operation({ context: { [PENDING]: pending } }, run) {
          try {
            await run();
          } catch (error) {
            if (!(error instanceof OnlyAHash)) throw error;
            pending.found = await persistedQueries.find({
              ...pending.given,
              extensions: error.params.extensions,
            });
            await run();
          }
          if (pending.teaches) await persistedQueries.learn(pending.given!);
        },
      },
    },
  };
}
