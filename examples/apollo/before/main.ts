import { ApolloServer } from '@apollo/server';
import { startStandaloneServer } from '@apollo/server/standalone';
import { makeExecutableSchema } from '@graphql-tools/schema';
import { createLoaders } from './loaders.js';
import { resolvers } from './resolvers.js';
import { typeDefs } from './schema.js';

const schema = makeExecutableSchema({ typeDefs, resolvers });
const server = new ApolloServer({ schema });

const { url } = await startStandaloneServer(server, {
  listen: { host: '127.0.0.1', port: Number(process.env.PORT ?? 4004) },
  context: async ({ req }) => ({
    // Believes whoever asks. A real host checks a token or a cookie here.
    userId: req.headers['x-user']?.toString(),
    loaders: createLoaders(),
  }),
});
console.log(`Listening at ${url}`);
