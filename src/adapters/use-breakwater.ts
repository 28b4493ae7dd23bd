import type { GraphQLSchema } from 'graphql';
import type { Plugin, YogaInitialContext } from 'graphql-yoga';
import {
  type BreakwaterHandle,
  createEngine,
  type EngineOptions,
  FirstFields,
  SetupError,
  wrapSchema,
} from '../core/index.js';
import { type ApolloPlugin, apolloPlugin } from './apollo/plugin.js';
import { type DatabaseOptions, driverOf } from './driver.js';
import { useEngine } from './yoga/plugins.js';

/** Yoga's. Under graphql-ws it has `connectionParams` and no `request`, so write `request?.headers` there. */
type YogaContext = YogaInitialContext & { connectionParams?: Readonly<Record<string, unknown>> };

export interface BreakwaterOptions<Context = YogaContext> extends EngineOptions<Context>, DatabaseOptions {}

/** The Yoga plugin, and the handle on what runs behind it. */
export interface Breakwater extends BreakwaterHandle, Plugin {
  /** For any server but Yoga: a schema whose directives work under plain `execute` and `subscribe`. */
  wrapSchema: (schema: GraphQLSchema) => GraphQLSchema;
  /** With `wrapSchema` and `finishedResponses`, lets Apollo Server serve kept answers. List it first. */
  apolloPlugin: ApolloPlugin;
}

/** It rejects, because Fastify does not catch what a plugin throws. */
const refuseServer = (): Promise<never> =>
  Promise.reject(
    new SetupError(
      'What useBreakwater gives is a plugin for Yoga alone. Give any other server breakwater.wrapSchema(schema).',
    ),
  );

/** Apollo Server calls the first as it starts, and Fastify's `register` the second. */
const OTHER_SERVERS: object = { serverWillStart: refuseServer, default: refuseServer };

/** Gives a schema `@cache`, `@idempotent` and `@rateLimit`. */
export function useBreakwater<Context = YogaContext>(options: BreakwaterOptions<Context>): Breakwater {
  const { handle, engine } = createEngine(options, driverOf(options));
  const firstFields = new FirstFields(engine);
  const wrapped = new WeakSet<GraphQLSchema>();
  return {
    ...handle,
    ...useEngine(engine),
    ...OTHER_SERVERS,
    onDispose: handle.stop,
    wrapSchema(schema) {
      const result = wrapped.has(schema) ? schema : wrapSchema(schema, firstFields);
      wrapped.add(result);
      return result;
    },
    apolloPlugin: apolloPlugin(firstFields, wrapped),
  };
}
