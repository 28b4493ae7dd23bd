// The films as a federation subgraph. `@cache` on a type with a `@key` covers its reference resolver.
import { ApolloServer } from '@apollo/server';
import { startStandaloneServer } from '@apollo/server/standalone';
import { buildSubgraphSchema } from '@apollo/subgraph';
import { directiveTypeDefs, useBreakwater } from 'breakwater';
import { parse } from 'graphql';
import { pool } from '../after/db.js';
import { type Context, loaders } from '../after/loaders.js';

const typeDefs = /* GraphQL */ `
  extend schema @link(url: "https://specs.apollo.dev/federation/v2.9", import: ["@key"])

  type Film @key(fields: "id") @cache(ttlSeconds: 3600) {
    id: Int!
    title: String!
  }
`;

const resolvers = {
  Film: { __resolveReference: ({ id }: { id: number }, context: Context) => context.loaders.film.load(id) },
};

const breakwater = useBreakwater({ pool, loaders, user: () => null });
const schema = buildSubgraphSchema([{ typeDefs: parse(directiveTypeDefs + typeDefs), resolvers }]);
const server = new ApolloServer({ schema: breakwater.wrapSchema(schema) });
await breakwater.start();

const { url } = await startStandaloneServer(server, {
  listen: { host: '127.0.0.1', port: Number(process.env.PORT ?? 4005) },
});
console.log(`Listening at ${url}`);
