import type { Plugin } from 'graphql-yoga';
import type { Engine } from './engine.js';
import { useCompiledQueries } from './use-compiled-queries.js';
import { useDirectives } from './use-directives.js';
import { useOperations } from './use-operations.js';
import { useResponses } from './use-responses.js';

/** The small plugins that make up Breakwater, as one. */
export const useEngine = (engine: Engine): Plugin => ({
  onPluginInit({ addPlugin }) {
    addPlugin(useDirectives(engine));
    addPlugin(useOperations(engine));
    addPlugin(useResponses(engine));
    if (engine.options.compileQueries) addPlugin(useCompiledQueries());
  },
});
