import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { badInput, canonicalUuid, unavailable } from '../../adapters/public.js';
import { type Instance, requireRole, type Route, writeText } from '../../server/public.js';
import { defineSalesFeature } from '../shared/feature.js';
import { autocommit } from '../shared/autocommit.js';
import { csvOf } from './rows.js';
import { orders, type Outline, type Parent, registrations, type Sheet, waitlist } from './sheets.js';

/** On one instance. Each keeps one page in memory however slow its reader is, and at times a connection to Postgres. */
const MAX_RUNNING = 4;

interface Wanted {
  parent: Parent;
  id: string | null;
  status?: string;
}

/** A misspelt or repeated `status` would put people on the list for the door who should not be there. */
function askedFor({ url = '' }: IncomingMessage, sheet: Sheet): Wanted {
  const given = new URL(url, 'http://localhost').searchParams;
  const idNames = Object.keys(sheet.parents);
  const idName = idNames.find((name) => given.get(name));
  if (!idName || given.size !== (given.has('status') ? 2 : 1))
    throw badInput(`This takes the parameter ${idNames.join(' or ')}, and may take status, each once.`);
  const status = given.get('status')?.trim().toUpperCase() || undefined;
  if (status && !sheet.statuses.includes(status))
    throw badInput(`status must be one of ${sheet.statuses.join(', ')}.`);
  return { parent: sheet.parents[idName]!, id: canonicalUuid(given.get(idName)!), status };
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
    const { parent, id, status } = askedFor(request, sheet);
    const findOutline = async (): Promise<Outline | undefined> =>
      id ? (await autocommit<Outline>(breakwater, parent.outline(id)))[0] : undefined;
    const outline = await findOutline();
    if (!outline) return writeText(response, 404, `No ${parent.noun} has that id.\n`);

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
      if (!(await findOutline())) throw new Error(`The ${parent.noun} was deleted during its export.`);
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
    '/exports/waitlist.csv': route(waitlist, 'waitlist'),
  };
}

export const csvExports = defineSalesFeature({ name: 'exports', routes });
