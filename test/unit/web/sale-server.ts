/** A sale in memory, behind `fetch`: one activity, and one product of one size. It keeps keys as the server does. */
import { EventEmitter, on } from 'node:events';

export const ACTIVITY = { id: 'activity', requires: {} };
export const SKU = { id: 'sku', name: 'M', requires: {}, product: { id: 'product', name: 'Cap' } };

/** `lose` lets the server act and loses its reply. `fail` never reaches it. */
export type Fate = 'pass' | 'lose' | 'fail';

export function saleServer() {
  const stream = new EventEmitter().setMaxListeners(0);
  const replies = new Map<string, object>();
  const made = (status: string) => ({
    id: `row ${++server.rows}`,
    status,
    createdAt: new Date(Date.now()).toISOString(),
  });
  const place = () => server.places.find(({ status }) => status === 'CONFIRMED');

  function end(row, from: string) {
    if (row.status !== from) return { outcome: 'ALREADY_CANCELLED' };
    row.status = 'CANCELLED';
    return { outcome: 'OK' };
  }

  const mutations = {
    Register() {
      if (place()) return { outcome: 'ALREADY_REGISTERED', registration: place() };
      if (server.paused) return { outcome: 'PAUSED' };
      server.places.unshift({ ...made('CONFIRMED'), activity: { id: 'activity' } });
      return { outcome: 'OK', registration: place() };
    },
    Hold({ items: [{ quantity }] }) {
      if (server.paused) return { outcome: 'PAUSED', refusedIndex: 0, orders: [] };
      server.orders.unshift({ ...made('HELD'), quantity, sku: SKU });
      return { outcome: 'OK', orders: [server.orders[0]] };
    },
    CancelRegistration: ({ id }) =>
      end(
        server.places.find((row) => row.id === id),
        'CONFIRMED',
      ),
    Release: ({ id }) =>
      end(
        server.orders.find((row) => row.id === id),
        'HELD',
      ),
  };

  const queries = {
    OwnPlace: ({ afterLoss }) => ({
      viewer: afterLoss ? { registrations: { nodes: server.places.slice(0, 5) } } : undefined,
      activity: { viewerRegistration: place(), waitlist: { viewerEntry: null } },
    }),
    OwnOrders: () => ({
      viewer: { orders: { nodes: server.orders.slice(0, 20) } },
      product: { skus: [{ id: SKU.id, viewerOrders: server.active(), waitlist: { viewerEntry: null } }] },
    }),
  };

  function write(name: string, variables) {
    if (server.writes === 'fail') throw new TypeError('Failed to fetch');
    let result = replies.get(variables.key);
    if (!result && (result = mutations[name](variables)).outcome === 'OK') {
      replies.set(variables.key, result);
      server.effects++;
      server.tell();
    }
    if (server.writes === 'lose') throw new TypeError('Failed to fetch');
    return { result };
  }

  const server = {
    writes: 'pass' as Fate,
    readable: true,
    paused: false,
    rows: 0,
    /** How many mutations have changed something. */
    effects: 0,
    places: [],
    orders: [],
    place,
    active: () => server.orders.filter(({ status }) => status === 'HELD' || status === 'CONFIRMED'),
    isStreaming: () => stream.listenerCount('change') > 0,
    /** Sends an event on the visitor's stream, or cuts the stream if the server cannot be read. */
    tell: () => void stream.emit('change'),

    async *changes(signal: AbortSignal) {
      const events = on(stream, 'change', { signal });
      try {
        while (server.readable) {
          yield { data: {} };
          await events.next();
        }
      } finally {
        await events.return!();
      }
    },

    async fetch(url: string, { body }) {
      const search = new URLSearchParams(url.split('?')[1]);
      const { query = search.get('query'), variables = JSON.parse(search.get('variables')!) } = JSON.parse(
        body ?? '{}',
      );
      const [, kind, name] = /(query|mutation) (\w+)/.exec(query)!;
      if (kind === 'query' && !server.readable) throw new TypeError('Failed to fetch');
      const data = structuredClone(kind === 'query' ? queries[name](variables) : write(name, variables));
      return { status: 200, headers: new Map(), json: async () => ({ data }) };
    },
  };
  return server;
}
