import { useBreakwater } from 'breakwater';
import Fastify from 'fastify';
import mercurius from 'mercurius';

export async function serve(schema, options) {
  const breakwater = useBreakwater({
    ...options,
    user: ({ reply }) => reply.request.headers['x-user'],
    partition: ({ reply }) => reply.request.headers['x-tenant'] ?? null,
  });
  const app = Fastify();
  await app.register(mercurius, { schema: breakwater.wrapSchema(schema), jit: 1 });
  await breakwater.start();

  await app.listen({ host: '127.0.0.1', port: 0 });
  return app.server.address().port;
}
