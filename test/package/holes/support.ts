import { once } from 'node:events';
import { get } from 'node:http';
import { createInterface } from 'node:readline';
import { serveHere } from '../../server/in-process.js';
import { pathFor } from '../../server/support.js';
import { eventually, onCleanup, tokenFor } from '../../support/index.js';
import { shelf } from './shelf.js';

export interface Who {
  user?: string;
  tenant?: string;
  headers?: Record<string, string>;
}

async function headersOf({ user, tenant = 'north', headers }: Who) {
  const token = user && (await tokenFor(user, user === 'root' ? ['admin'] : []));
  return {
    'x-tenant': tenant,
    'x-request-id': 'same',
    ...(token && { authorization: `Bearer ${token}` }),
    ...headers,
  };
}

export async function serveShelf(options = {}) {
  const runs = { units: 0, note: 0 };
  const { db, api } = await serveHere({ features: [shelf(runs)], withSales: false, ...options });
  const ask = async (query: string, who: Who = {}, variables?: object) =>
    api.request('/graphql', { headers: await headersOf(who), body: JSON.stringify({ query, variables }) });
  return {
    db,
    api,
    runs,
    ask,
    catchUp: () => ask('{ __typename }', { headers: { 'cache-control': 'no-cache' } }),
    /** Resolves with the first event. `events` has the text of each. */
    async subscribe(query: string, who: Who = {}, variables: object = {}) {
      const headers = { ...(await headersOf(who)), accept: 'text/event-stream' };
      const request = get(api.url + pathFor({ query, variables }), { agent: false, headers });
      const close = () => void request.destroy();
      onCleanup(close);
      const [response] = await once(request, 'response');
      const events: string[] = [];
      createInterface({ input: response })
        .on('error', () => {})
        .on('line', (line) => line.startsWith('data: {') && events.push(line.slice('data: '.length)));
      await eventually(() => events.length > 0);
      return { events, close };
    },
  };
}
