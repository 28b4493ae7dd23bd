import { useGraphQlJit } from '@envelop/graphql-jit';
import DataLoader from 'dataloader';
import { createSchema, createYoga } from 'graphql-yoga';
import { callerOf } from './auth.js';
import { listen } from './listen.js';
import { createResolvers } from './resolvers.js';
import { typeDefs } from './schema.js';
import { loadActivities } from './store.js';

export function serveYoga({ activities = loadActivities, plugins, ...hooks } = {}) {
  serveSchema({
    schema: createSchema({ typeDefs, resolvers: createResolvers(hooks) }),
    context: ({ req }) => ({
      caller: callerOf(req.headers.authorization),
      activities: new DataLoader(activities),
    }),
    plugins,
  });
}

export function serveSchema({ schema, context, plugins = [] }) {
  listen(
    createYoga({
      schema,
      context,
      plugins: [useGraphQlJit(), ...plugins],
      // The limit pipes every body through a stream, which is a large share of a cheap request.
      maxRequestBodySize: false,
      cors: false,
      graphiql: false,
      landingPage: false,
      multipart: false,
    }),
  );
}
