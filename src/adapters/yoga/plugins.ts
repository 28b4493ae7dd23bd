import type { Plugin } from 'graphql-yoga';
import { useDirectives } from '../../core/directives/apply.js';
import type { Engine } from '../../core/engine/engine.js';
import { useOperations } from './use-operations.js';

/** What an operation needs in order to run. What is kept of its result is up to the caller. */
export const useExecution = (engine: Engine): Plugin => ({
  ...useDirectives(engine),
  ...useOperations(engine),
});
