import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { badInput } from '../../adapters/public.js';
import {
  fileRoute,
  type Instance,
  parameter,
  requireRole,
  type Route,
  writeJson,
} from '../../server/public.js';
import { salesPage } from '../pages.js';
import { defineSalesFeature } from '../shared/feature.js';
import { pruneBeats } from './heartbeat.js';
import { HISTORY_SECONDS } from './history.js';
import { startReporter } from './reporter.js';
import { ConsoleInstance, ConsoleSample, CreateConsoleTables, KeepInstancesInCrash } from './table.js';

const packageFile = (name: string): Route =>
  fileRoute(pathToFileURL(createRequire(import.meta.url).resolve(name)));

/** The page is an empty frame that anyone may load. All that it shows comes from /console/data. */
function routes(instance: Instance): Record<string, Route> {
  const report = startReporter(instance);

  return {
    ...salesPage(instance, 'console'),
    '/assets/vendor/uplot.js': packageFile('uplot/dist/uPlot.esm.js'),
    '/assets/vendor/uplot.css': packageFile('uplot/dist/uPlot.min.css'),

    // This route bypasses the request queue of /graphql, so the console works while that queue is full.
    '/console/data': requireRole(instance, 'admin', async (request, response) => {
      const seconds = Number(parameter(request, 'seconds') ?? 60);
      if (!Number.isInteger(seconds) || seconds < 1 || seconds > HISTORY_SECONDS)
        throw badInput(`seconds must be a whole number from 1 to ${HISTORY_SECONDS}.`);
      writeJson(response, 200, await report(seconds, parameter(request, 'instance')));
    }),
  };
}

export const operatorConsole = defineSalesFeature({
  name: 'console',
  routes,
  entities: [ConsoleInstance, ConsoleSample],
  migrations: [
    { name: 'console-0001-initial', class: CreateConsoleTables },
    { name: 'console-0002-logged-instances', class: KeepInstancesInCrash },
  ],
  jobs: { 'prune the console': { everyMs: 60_000, run: ({ breakwater }) => pruneBeats(breakwater) } },
});
