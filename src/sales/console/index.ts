import type { IncomingMessage } from 'node:http';
import { GraphQLError } from 'graphql';
import {
  authorize,
  type Instance,
  packageFile,
  parameter,
  pageRoutes,
  type Route,
  tokensFor,
  writeJson,
} from '../../server/index.js';
import { defineSalesFeature } from '../shared/feature.js';
import { pruneBeats } from './heartbeat.js';
import { HISTORY_SECONDS } from './history.js';
import { startReporter } from './reporter.js';
import { ConsoleInstance, ConsoleSample, CreateConsoleTables } from './table.js';

const STATUS_BY_CODE: Record<string, number> = { UNAUTHENTICATED: 401, FORBIDDEN: 403 };

/** The page is an empty frame that anyone may load. All that it shows comes from /console/data. */
function routes(instance: Instance): Record<string, Route> {
  const { tokens, development } = instance;
  const report = startReporter(instance);

  async function requireAdmin({ headers: { authorization } }: IncomingMessage): Promise<void> {
    const token = authorization ? await tokens.verify(authorization) : undefined;
    authorize(token?.caller ?? null, { role: 'ADMIN' });
  }

  return {
    ...pageRoutes(instance, 'console'),
    '/assets/vendor/uplot.js': packageFile('uplot/dist/uPlot.esm.js'),
    '/assets/vendor/uplot.css': packageFile('uplot/dist/uPlot.min.css'),
    '/console/setup': (request, response) =>
      writeJson(response, 200, { token: tokensFor(request, development)?.adminToken }),

    // It goes round the queue of /graphql, so it answers while that is full.
    async '/console/data'(request, response) {
      try {
        await requireAdmin(request);
      } catch (error) {
        if (!(error instanceof GraphQLError)) throw error;
        const status = STATUS_BY_CODE[String(error.extensions.code)] ?? 503;
        if (status === 401) response.setHeader('www-authenticate', 'Bearer');
        return writeJson(response, status, { message: error.message });
      }
      const seconds = Number(parameter(request, 'seconds') ?? 60);
      if (!Number.isInteger(seconds) || seconds < 1 || seconds > HISTORY_SECONDS) {
        const message = `seconds must be a whole number from 1 to ${HISTORY_SECONDS}.`;
        return writeJson(response, 400, { message });
      }
      writeJson(response, 200, await report(seconds, parameter(request, 'instance')));
    },
  };
}

export const operatorConsole = defineSalesFeature({
  name: 'console',
  routes,
  entities: [ConsoleInstance, ConsoleSample],
  migrations: [{ name: 'console-0001-initial', class: CreateConsoleTables }],
  jobs: { 'prune the console': { everyMs: 60_000, run: ({ breakwater }) => pruneBeats(breakwater) } },
});
