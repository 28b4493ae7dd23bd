import { once } from 'node:events';
import { createServer } from 'node:http';
import { useBreakwater } from 'breakwater';
import { createYoga } from 'graphql-yoga';

export async function serve(schema, options) {
  const breakwater = useBreakwater({
    ...options,
    user: ({ request }) => request.headers.get('x-user'),
    partition: ({ request }) => request.headers.get('x-tenant'),
  });
  const yoga = createYoga({ schema, plugins: [breakwater] });
  await breakwater.start();

  const server = createServer(yoga).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server.address().port;
}
