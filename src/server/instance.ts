import { ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import type { MikroORM } from '@mikro-orm/postgresql';
import type { Plugin } from 'graphql-yoga';
import type { Cluster, Redis } from 'ioredis';
import { driverOf } from '../adapters/index.js';
import {
  type EngineOptions,
  createEngine,
  DivertibleRequest,
  type MutationEvent,
  type MutationFailure,
  withDirectives,
} from '../core/index.js';
import { isAdmin } from './auth/access.js';
import type { Api } from './features/combine.js';
import type { Instance } from './features/feature.js';
import { type Context, REQUEST } from './graphql/context.js';
import { Documents } from './documents/documents.js';
import { createReport } from './graphql/errors.js';
import type { FrontEnd } from './graphql/front-end.js';
import { KeptAnswers } from './graphql/kept-answers.js';
import { meteredExecutor } from './graphql/metered.js';
import { createOwnFrontEnd } from './graphql/own-front-end.js';
import { createPersistedQueries } from './graphql/persisted-queries.js';
import { GraphQLRequest } from './http/request.js';
import { Admission } from './admission/admission.js';
import { Unread } from './limits/unread.js';
import { Subscriptions } from './subscriptions/subscriptions.js';
import type { Tracing } from './observe/tracing.js';
import { Traffic } from './observe/traffic.js';
import { createRequestPath, type RequestPath } from './request-path.js';
import type { Settings } from './settings.js';
import { createYogaFrontEnd } from './yoga/front-end.js';

const MB = 1024 * 1024;

/** The library's options that a host may set. */
export type HostOptions = Pick<
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- a host's plugins add to the context
  EngineOptions<any>,
  'partition' | 'prepare' | 'isRefusal' | 'transactionContext'
>;

interface Options extends Pick<
  Instance,
  'logger' | 'tokens' | 'development' | 'stopped' | 'onListening' | 'onStop' | 'featureMetrics'
> {
  settings: Settings;
  api: Api;
  host: HostOptions;
  tracing: Tracing | undefined;
  plugins: readonly Plugin[];
  finishedResponses: boolean;
  orm: MikroORM;
  redis: Redis | Cluster | undefined;
}

/** With the parts that only the server itself uses. */
export interface WholeInstance extends Instance {
  settings: Settings;
  admission: Admission;
  unread: Unread;
  subscriptions: Subscriptions;
  frontEnd: FrontEnd;
  requestPath: RequestPath;
  draining: boolean;
}

/** Puts the parts together. Nothing runs yet. */
export function createInstance({
  api,
  host,
  plugins,
  finishedResponses,
  orm,
  redis,
  ...given
}: Options): WholeInstance {
  const { settings, logger, development, stopped } = given;
  const { schema, ...behaviour } = api;
  const traffic = new Traffic();
  const listeners = [(event: MutationEvent) => traffic.countMutation(event)];
  const errorListeners: ((failure: MutationFailure) => void)[] = [];
  const { handle: breakwater, engine } = createEngine(
    {
      ...behaviour,
      ...host,
      tracer: given.tracing?.tracer,
      redis,
      logger,
      redisPrefix: settings.REDIS_PREFIX,
      user: (context: Context) => context[REQUEST].token?.caller,
      address: (context: Context) => context[REQUEST].address,
      mayTrace: (caller) => development !== undefined || isAdmin(caller),
      auditRate: settings.AUDIT_RATE,
      rateLimit: settings.RATE_LIMIT,
      staleIfErrorSeconds: settings.STALE_IF_ERROR_SECONDS,
      cdnMaxAgeSeconds: settings.CDN_MAX_AGE_SECONDS,
      memory: { maxEntries: settings.MEMORY_CACHE_ENTRIES, maxBytes: settings.MEMORY_CACHE_MB * MB },
      finishedResponses: finishedResponses && { maxBytes: settings.RESPONSE_CACHE_MB * MB },
      onMutation: (event) => listeners.forEach((listener) => listener(event)),
      onMutationError: (failure) => errorListeners.forEach((listener) => listener(failure)),
    },
    driverOf({ orm }),
  );
  const documents = new Documents();
  const admission = new Admission(settings, stopped);
  const unread = new Unread();
  const executor = meteredExecutor(admission, documents);
  const parts = {
    engine,
    ...given,
    schema: withDirectives(schema, engine),
    traffic,
    documents,
    executor,
    keptAnswers: new KeptAnswers(engine, executor, settings.PRIVATE_RESPONSE_CACHE_MB * MB),
    admission,
    unread,
    persistedQueries: createPersistedQueries(breakwater.shared, documents),
    subscriptions: new Subscriptions(settings, documents, unread),
    report: createReport(traffic, logger),
  };
  const ownFrontEnd = createOwnFrontEnd(parts);
  const frontEnd = plugins.length > 0 ? createYogaFrontEnd(parts, plugins) : ownFrontEnd;
  const requestPath = createRequestPath({ ...parts, frontEnd });
  const incoming = Object.assign(new DivertibleRequest(new Socket()), { method: 'GET', url: '/graphql' });

  return {
    ...parts,
    breakwater,
    frontEnd,
    requestPath,
    draining: false,
    onMutation: (listener) => void listeners.push(listener),
    onMutationError: (listener) => void errorListeners.push(listener),
    async warm(query, variables) {
      const request = new GraphQLRequest(incoming, new ServerResponse(incoming), settings);
      request.id = 'warm-up';
      // This skips the plugins, which would refuse a caller with no headers, or report the query as a client's.
      const { body } = await ownFrontEnd.operation(request, { query, variables });
      if (/^\{"errors":.*"code":"GRAPHQL_\w+_FAILED"/.test(body))
        logger.warn({ query, body }, 'a warm-up query is not valid');
    },
  };
}
