import type { Plugin } from 'graphql-yoga';
import { type Engine, withDirectives } from '../../core/index.js';
import { useOperations } from './use-operations.js';
import { useResponses } from './use-responses.js';

/** Gives each field the behaviour that its directives declare. A senseless one stops the start. */
const useDirectives = (engine: Engine): Plugin => ({
  onSchemaChange({ schema, replaceSchema }) {
    const result = withDirectives(schema, engine);
    if (result !== schema) replaceSchema(result);
  },
});

/** What an operation needs in order to run. What is kept of its result is up to the caller. */
export const useExecution = (engine: Engine): Plugin => ({
  ...useDirectives(engine),
  ...useOperations(engine),
});

export const useEngine = (engine: Engine): Plugin => ({
  // Here and not among those added last, so that the plugins after this one wrap the resolvers that it makes.
  ...useDirectives(engine),
  onPluginInit: ({ addPlugin }) => [useOperations(engine), useResponses(engine)].forEach(addPlugin),
});
