import { ApolloServer } from '@apollo/server';
import { startStandaloneServer } from '@apollo/server/standalone';
import { useBreakwater } from 'breakwater';

export async function serve(schema, options) {
  const breakwater = useBreakwater({
    ...options,
    user: ({ req }) => req.headers['x-user'],
    partition: ({ req }) => req.headers['x-tenant'] ?? null,
  });
  const apollo = new ApolloServer({
    schema: breakwater.wrapSchema(schema),
    plugins: [breakwater.apolloPlugin],
  });
  await breakwater.start();

  const { url } = await startStandaloneServer(apollo, {
    context: ({ req }) => ({ req }),
    listen: { host: '127.0.0.1', port: 0 },
  });
  return new URL(url).port;
}
