// Yoga's response cache, in memory, in front of compiled queries.
import { createHash } from 'node:crypto';
import { createInMemoryCache, useResponseCache } from '@graphql-yoga/plugin-response-cache';
import { claimsOf } from './shared/auth.js';
import { CACHE_ENTRIES, outdate, TTL_SECONDS, versionOf } from './shared/cache.js';
import { serveYoga } from './shared/yoga.js';

const responseCache = useResponseCache({
  cache: createInMemoryCache({ max: CACHE_ENTRIES }),
  ttl: TTL_SECONDS * 1000,
  session: (request) => claimsOf(request.headers.get('authorization'))?.sub ?? null,
  scopePerSchemaCoordinate: { 'Activity.viewerRegistration': 'PRIVATE' },
  buildResponseCacheKey: ({ documentString, variableValues, sessionId }) =>
    createHash('sha1')
      .update(
        `${versionOf(variableValues?.id)} ${sessionId} ${documentString} ${JSON.stringify(variableValues)}`,
      )
      .digest('hex'),
});

serveYoga({ plugins: [responseCache], changed: outdate });
