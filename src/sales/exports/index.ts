import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { badInput, canonicalUuid, unavailable } from '../../adapters/public.js';
import { type Instance, requireRole, type Route, writeText } from '../../server/public.js';
import { defineSalesFeature } from '../shared/feature.js';
import { autocommit } from '../shared/autocommit.js';
import { csvOf } from './rows.js';
import { orders, type Outline, registrations, type Sheet } from './sheets.js';

/** On one instance. Each keeps one page in memory however slow its reader is, and at times a connection to Postgres. */
const MAX_RUNNING = 4;

/** A misspelt or repeated `status` would put people on the list for the door who should not be there. */
function askedFor({ url = '' }: IncomingMessage, sheet: Sheet): { id: string | null; status?: string } {
  const given = new URL(url, 'http://localhost').searchParams;
  const [names, idName] = [[...given.keys()], `${sheet.parent}Id`];
  if (
    !given.get(idName) ||
    names.some((name, at) => ![idName, 'status'].includes(name) || names.indexOf(name) < at)
  )
    throw badInput(`This takes the parameter ${idName}, and may take status, each once.`);
  const status = given.get('status')?.trim().toUpperCase() || undefined;
  if (status && !sheet.statuses.includes(status))
    throw badInput(`status must be one of ${sheet.statuses.join(', ')}.`);
  return { id: canonicalUuid(given.get(idName)!), status };
}

function routes(instance: Instance): Record<string, Route> {
  const { breakwater } = instance;
  let running = 0;

  async function send(
    sheet: Sheet,
    file: string,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const { id, status } = askedFor(request, sheet);
    const findOutline = async (): Promise<Outline | undefined> =>
      id ? (await autocommit<Outline>(breakwater, sheet.outline(id)))[0] : undefined;
    const outline = await findOutline();
    if (!outline) return writeText(response, 404, `No ${sheet.parent} has that id.\n`);

    response.writeHead(200, {
      'content-type': 'text/csv; charset=utf-8; header=present',
      'content-disposition': `attachment; filename="${file}-${id}.csv"`,
      'cache-control': 'no-store',
      'x-content-type-options': 'nosniff',
    });
    if (request.method === 'HEAD') return void response.end();
    // On a failure the connection is cut before the last chunk, which every client reports.
    await pipeline(async function* () {
      yield* csvOf(breakwater, sheet, outline, status);
      if (!(await findOutline())) throw new Error(`The ${sheet.parent} was deleted during its export.`);
    }, response).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
    });
  }

  const route = (sheet: Sheet, file: string): Route =>
    requireRole(instance, 'admin', async (request, response) => {
      if (request.httpVersion === '1.0') {
        const reason = 'An export needs HTTP/1.1, where one that was cut short can be told from a whole one.';
        return writeText(response, 505, `${reason} Behind nginx, set proxy_http_version 1.1.\n`);
      }
      if (running >= MAX_RUNNING) throw unavailable(`${MAX_RUNNING} exports are running. Try again shortly.`);
      running++;
      await send(sheet, file, request, response).finally(() => running--);
    });

  return {
    '/exports/registrations.csv': route(registrations, 'registrations'),
    '/exports/orders.csv': route(orders, 'orders'),
  };
}

export const csvExports = defineSalesFeature({ name: 'exports', routes });
