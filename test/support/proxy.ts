/** A TCP proxy between a client and a server on loopback, for the faults of a network. */
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { LOOPBACK } from '../../src/cli/services/ports.js';
import { onCleanup } from './cleanup.js';
import { gate, type Gate } from './gate.js';

/** Sees each chunk that a client sends. Chunks are as TCP delivers them: in practice, whole short messages. */
export type Match = (bytes: Buffer) => boolean;

interface Link {
  client: Socket;
  server: Socket;
  /** Set once bytes were lost, after which the stream can never make sense again. */
  broken?: boolean;
}

export type Proxy = Awaited<ReturnType<typeof startProxy>>;

/** `url` is `targetUrl` with the proxy's port. Closed on cleanup. */
export async function startProxy(targetUrl: string) {
  const links = new Set<Link>();
  const traps = new Set<{ match: Match; spring(link: Link): void }>();
  let targetPort = portOf(targetUrl);
  let mode: 'forward' | 'refuse' | 'swallow' = 'forward';
  let holdAll: Promise<unknown> | undefined;

  const cut = ({ client, server }: Link) => void (client.destroy(), server.destroy());
  const drop = () => links.forEach(cut);

  // Pausing the server's socket keeps its replies in order, and bounds what is buffered.
  const holds = new WeakMap<Socket, number>();
  const pauseUntil = (socket: Socket, until: Promise<unknown>) => {
    holds.set(socket.pause(), (holds.get(socket) ?? 0) + 1);
    void until.then(() => {
      holds.set(socket, holds.get(socket)! - 1);
      if (holds.get(socket) === 0) socket.resume();
    });
  };

  const forward = (link: Link, from: Socket, to: Socket) => {
    from.on('data', (bytes) => {
      if (mode === 'swallow') link.broken = true;
      if (link.broken) return;
      if (!to.write(bytes)) pauseUntil(from, new Promise((drained) => to.once('drain', drained)));
      if (from !== link.client) return;
      const trap = [...traps].find(({ match }) => match(bytes));
      if (trap && traps.delete(trap)) trap.spring(link);
    });
    from.on('error', () => {});
    from.on('close', () => {
      if (mode === 'swallow') link.broken = true;
      else to.destroySoon();
      if (to.destroyed) links.delete(link);
    });
  };

  const listener = createServer({ noDelay: true }, (client) => {
    if (mode === 'refuse') return void client.resetAndDestroy();
    const link = { client, server: connect({ host: LOOPBACK, port: targetPort, noDelay: true }) };
    links.add(link);
    forward(link, link.client, link.server);
    forward(link, link.server, link.client);
    if (holdAll) pauseUntil(link.server, holdAll);
  });
  await once(listener.listen(0, LOOPBACK), 'listening');
  const { port } = listener.address() as AddressInfo;
  const close = () => void (listener.close(), drop());
  onCleanup(close);

  const trap = (match: Match, spring: (link: Link, done: Gate) => void): Promise<void> => {
    const done = gate();
    traps.add({ match, spring: (link) => spring(link, done) });
    return done;
  };

  return {
    url: Object.assign(new URL(targetUrl), { port }).href,
    port,
    close,
    /** Closes the open connections. New ones work. */
    drop,
    /** Closes the open connections, and resets new ones until `restore`. */
    refuse: () => void ((mode = 'refuse'), drop()),
    /** Keeps connections open and discards all traffic, until `restore`. */
    swallow: () => void (mode = 'swallow'),
    /** Forwards again. Connections that lost bytes are closed. */
    restore() {
      mode = 'forward';
      for (const link of links) if (link.broken) cut(link);
    },
    /** Sends new connections to another server. Open ones stay as they are: see `drop`. */
    repoint: (url: string) => void (targetPort = portOf(url)),
    /** Requests still reach the server, but all replies wait until the returned gate is opened. */
    holdReplies(): Gate {
      const release = gate();
      holdAll = release;
      for (const { server } of links) pauseUntil(server, release);
      return release;
    },
    /** Holds the replies of the next connection to send a match, until `release`. Resolves at the match. */
    holdAfter: (match: Match, release: Promise<unknown>) =>
      trap(match, ({ server }, done) => (pauseUntil(server, release), done.open())),
    /** Forwards the next match, and cuts that connection in place of the server's reply. Resolves at the cut. */
    cutAfter: (match: Match) =>
      trap(match, (link, done) => {
        link.broken = true;
        link.server.once('data', () => cut(link)).once('close', () => done.open());
      }),
  };
}

function portOf(url: string): number {
  const { hostname, port } = new URL(url);
  if (hostname !== LOOPBACK) throw new Error(`The proxy reaches only ${LOOPBACK}, not ${hostname}.`);
  return Number(port);
}
