// Apollo Server's response cache, in memory.
import responseCachePlugin from '@apollo/server-plugin-response-cache';
import { ApolloServerPluginCacheControl } from '@apollo/server/plugin/cacheControl';
import { serveApollo } from './shared/apollo.js';
import { callerOf } from './shared/auth.js';
import { outdate, TTL_SECONDS, versionOf } from './shared/cache.js';
import { createResolvers } from './shared/resolvers.js';
import { typeDefs } from './shared/schema.js';

await serveApollo({
  typeDefs,
  resolvers: createResolvers({ changed: outdate }),
  context: (request) => ({ caller: callerOf(request.headers.authorization) }),
  plugins: [
    ApolloServerPluginCacheControl({ defaultMaxAge: TTL_SECONDS, calculateHttpHeaders: false }),
    // The key's data is gathered before the load, so it holds the version from before it too.
    responseCachePlugin({
      // With the user in it, a signed-in page takes one look-up, where `sessionId` would take two.
      extraCacheKeyData: ({ request, contextValue }) =>
        `${versionOf(request.variables?.id)} ${contextValue.caller?.sub}`,
      generateCacheKey: ({ queryHash }, { extra, variables }) =>
        `${extra} ${queryHash} ${JSON.stringify(variables)}`,
    }),
  ],
});
