// Mercurius, compiling each query from its first repeat, with mercurius-cache in memory.
import Fastify from 'fastify';
import mercurius from 'mercurius';
import mercuriusCache from 'mercurius-cache';
import { userOf } from './shared/auth.js';
import { CACHE_ENTRIES, outdate, TTL_SECONDS, versionOf } from './shared/cache.js';
import { announce } from './shared/listen.js';
import { createResolvers } from './shared/resolvers.js';
import { typeDefs } from './shared/schema.js';

const app = Fastify();
app.register(mercurius, {
  schema: typeDefs,
  resolvers: createResolvers({ changed: outdate }),
  context: (request) => ({ userId: userOf(request.headers.authorization) }),
  jit: 1,
});
app.register(mercuriusCache, {
  ttl: TTL_SECONDS,
  storage: { type: 'memory', options: { size: CACHE_ENTRIES } },
  policy: {
    Query: {
      activity: { key: ({ arg }) => `${versionOf(arg.id)} ${arg.id}` },
      products: { key: ({ arg }) => `${arg.first}` },
    },
  },
});
await app.listen({ host: '127.0.0.1', port: 0 });
announce(app.server);
