/** Stands between a browser and the server, and does to each request what the test says. */
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { onCleanup } from '../support/index.js';

/** `lose` lets the server act, and answers as a proxy does that has lost it. */
export type Fate = 'pass' | 'fail' | 'lose' | 'busy';

const BUSY = JSON.stringify({ errors: [{ message: 'Busy.', extensions: { code: 'UNAVAILABLE' } }] });

export async function startNetwork(target: string) {
  const open = new Set<{ name: string; destroy(): void }>();
  const network = {
    url: '',
    port: 0,
    /** `name` is that of the operation, or else the path. */
    fate: (_name: string): Fate | Promise<Fate> => 'pass',
    /** Of each mutation. */
    keys: [] as string[],
    /** The names of the requests whose answers have reached the browser whole. */
    answered: [] as string[],
    streams: () => [...open].filter(({ name }) => name.endsWith('Changed')),
    cutStreams: () => network.streams().forEach((stream) => stream.destroy()),
  };
  const server = createServer(async (incoming, outgoing) => {
    // It is also the browser's proxy for other hosts, which go nowhere.
    if (!incoming.url!.startsWith('/')) return void outgoing.writeHead(403).end();
    const body = await text(incoming).catch(() => '');
    const { pathname, searchParams } = new URL(incoming.url!, target);
    const { query = searchParams.get('query') ?? '', variables } = JSON.parse(body || '{}');
    const name = /^\s*\w+ (\w+)/.exec(query)?.[1] ?? pathname;
    if (variables?.key) network.keys.push(variables.key);
    const fate = await network.fate(name);
    const fail = () => void outgoing.writeHead(502).end('Bad Gateway');
    if (fate === 'fail') return fail();
    if (fate === 'busy')
      return void outgoing.writeHead(503, { 'content-type': 'application/json' }).end(BUSY);

    const onward = request(target, {
      path: incoming.url,
      method: incoming.method,
      headers: incoming.headers,
      agent: false,
    });
    const link = { name, destroy: () => outgoing.destroy() };
    open.add(link);
    outgoing.on('close', () => (open.delete(link), onward.destroy()));
    outgoing.on('finish', () => network.answered.push(name));
    onward.on('error', link.destroy).end(body);
    onward.on('response', (answer) => {
      if (fate === 'lose') return fail();
      answer.on('error', link.destroy).pipe(outgoing.writeHead(answer.statusCode!, answer.headers));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onCleanup(() => (server.close(), server.closeAllConnections()));
  network.port = (server.address() as { port: number }).port;
  network.url = `http://127.0.0.1:${network.port}`;
  return network;
}
