import { ApolloServer } from '@apollo/server';
import { startStandaloneServer } from '@apollo/server/standalone';
import { makeExecutableSchema } from '@graphql-tools/schema';
import { directiveTypeDefs, useBreakwater } from 'breakwater';
import { pool } from './db.js';
import { type Context, loaders } from './loaders.js';
import { resolvers } from './resolvers.js';
import { typeDefs } from './schema.js';

const breakwater = useBreakwater<Context>({ pool, loaders, user: ({ userId }) => userId });
const schema = makeExecutableSchema({ typeDefs: [directiveTypeDefs, typeDefs], resolvers });
const server = new ApolloServer({ schema: breakwater.wrapSchema(schema) });
await breakwater.start();

const { url } = await startStandaloneServer(server, {
  listen: { host: '127.0.0.1', port: Number(process.env.PORT ?? 4004) },
  context: async ({ req }) => ({
    // Believes whoever asks. A real host checks a token or a cookie here.
    userId: req.headers['x-user']?.toString(),
  }),
});
console.log(`Listening at ${url}`);
