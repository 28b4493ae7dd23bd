import type { MaybePromise } from '@whatwg-node/promise-helpers';
import { type GraphQLError, specifiedRules, validate, type ValidationRule } from 'graphql';
import { createYoga, type GraphQLParams, type Plugin } from 'graphql-yoga';
import { type Engine, isPromise, SetupError, withDirectives } from '../../core/index.js';
import { type Context, type Hooks, REQUEST, type Results, type Run, type Steps } from './steps.js';

const RUN = Symbol('breakwater.run');

/** The server reads and writes HTTP itself, so these would never be called. */
const HTTP_HOOKS = ['onRequest', 'onRequestParse', 'onResultProcess', 'onResponse'];
const HTTP_INSTRUMENTS = ['request', 'requestParse', 'operation', 'resultProcess'];

/** Yoga without its HTTP layer: it gives a host the context that it knows, and calls its plugins. */
export function yogaHooks(steps: Steps, plugins: readonly Plugin[], engine: Engine): Hooks {
  function handleParams({
    params,
    context,
  }: {
    params: GraphQLParams;
    context: object;
  }): MaybePromise<Results> {
    const ours = Object.assign(context as Context & { [RUN]: Run }, { params });
    const hooked = getEnveloped(ours);
    // As a result, so that the plugins see it.
    const failed = (error: unknown): Results => ({ errors: [error as GraphQLError] });
    try {
      // A plugin may have added fields.
      const results = ours[RUN]({ ...hooked, schema: withDirectives(hooked.schema, engine) }, params, ours);
      return isPromise(results) ? results.then(undefined, failed) : results;
    } catch (error) {
      return failed(error);
    }
  }

  const validateWithAdded = (
    ...[schema, document, rules]: [...Parameters<Steps['validate']>, ValidationRule[]]
  ): readonly GraphQLError[] => {
    const errors = steps.validate(schema, document);
    // The rules that plugins add may depend on who is asking, so they run every time.
    const added = rules.slice(specifiedRules.length);
    return errors.length === 0 && added.length > 0 ? validate(schema, document, added) : errors;
  };
  const useSteps: Plugin = {
    onParams: ({ setParamsHandler }) => setParamsHandler(handleParams),
    onParse: ({ setParseFn }) => setParseFn(steps.parse),
    onValidate: ({ setValidationFn }) => setValidationFn(validateWithAdded),
    onExecute: ({ setExecuteFn }) => setExecuteFn(steps.execute),
    onSubscribe: ({ setSubscribeFn }) => setSubscribeFn(steps.subscribe),
  };
  // By the turn of this one, the host's plugins have added any of their own.
  const check: Plugin = {
    onPluginInit: ({ plugins: all }) =>
      all.slice(all.indexOf(useSteps), all.indexOf(check)).forEach(refuseHttpHooks),
  };
  const yoga = createYoga({
    schema: steps.schema,
    plugins: [useSteps, ...plugins, check],
    maskedErrors: false,
    logging: false,
    parserAndValidationCache: false,
  });
  // `yoga` is a proxy, which binds a method each time it is read.
  const { fetchAPI, getEnveloped, getResultForParams } = yoga;
  const waitUntil = (work: Promise<unknown>): void =>
    void Promise.resolve(work).catch((err: unknown) =>
      engine.services.logger.error({ err }, 'waitUntil failed'),
    );

  return {
    around(run, params, context) {
      const { method, url, headers } = context[REQUEST].incoming;
      const init = { method, headers: headers as Record<string, string> };
      const request = new fetchAPI.Request(`http://breakwater${url}`, init);
      Object.assign(context, { request, waitUntil, [RUN]: run });
      return getResultForParams({ params, request }, context) as MaybePromise<Results>;
    },
    dispose: async () => yoga.dispose(),
  };
}

/** Such a hook may be what checks access, so it must not be skipped in silence. */
function refuseHttpHooks(plugin: Plugin | undefined): void {
  const hook =
    HTTP_HOOKS.find((name) => name in (plugin || {})) ??
    HTTP_INSTRUMENTS.find((name) => name in (plugin?.instrumentation ?? {}));
  if (hook) {
    throw new SetupError(
      `A plugin hooks into "${hook}", which startServer never calls. Use onParams or onExecute, or a Yoga of your own with useBreakwater.`,
    );
  }
}
