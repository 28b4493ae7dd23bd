/** How the suite of promises talks to a host: over HTTP, or over graphql-ws. */
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createClient } from 'graphql-sse';
import { httpClient, type Json, onCleanup } from '../../support/index.js';

export interface Sender {
  user?: string;
  tenant?: string;
}

export interface Client {
  ask(query: string, sender?: Sender): Promise<Json>;
  watch(query: string): AsyncIterableIterator<Json>;
}

export function overHttp(url: string): Client {
  const { gql } = httpClient(url);
  const sse = createClient({ url, retryAttempts: 0 });
  onCleanup(() => sse.dispose());
  return {
    ask: (query, sender = {}) => {
      const headers = Object.fromEntries(Object.entries(sender).map(([name, value]) => [`x-${name}`, value]));
      return gql(query, {}, { headers });
    },
    watch: (query) => sse.iterate({ query }),
  };
}

/** Each sender has one socket, so the server has one context object for many operations at once. */
export function overSockets(url: string, folder: string): Client {
  const installed = createRequire(join(folder, 'package.json'));
  const sockets = new Map<string, Json>();
  onCleanup(() => Promise.all([...sockets.values()].map((socket) => socket.dispose())));

  function iterate(query: string, connectionParams: Sender = {}) {
    const key = JSON.stringify(connectionParams);
    if (!sockets.has(key)) {
      const settings = { connectionParams, webSocketImpl: installed('ws'), lazy: false, retryAttempts: 0 };
      sockets.set(key, installed('graphql-ws').createClient({ url: url.replace('http', 'ws'), ...settings }));
    }
    return sockets.get(key).iterate({ query });
  }
  return { ask: async (query, sender) => (await iterate(query, sender).next()).value, watch: iterate };
}
