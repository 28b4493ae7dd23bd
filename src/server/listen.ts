import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { DivertibleRequest, SetupError } from '../core/index.js';
import type { WholeInstance } from './instance.js';
import type { Handler } from './routes.js';

/** The kernel lowers it to `net.core.somaxconn`. Node's default of 511 drops connections in a rush. */
const BACKLOG = 65_535;

export interface Listener {
  url: string;
  /** Resolves when the requests in flight have been answered, or their time is up. */
  drain(): Promise<void>;
}

export async function listen(instance: WholeInstance, router: Handler): Promise<Listener> {
  const { HOST: host, PORT: port, MAX_CONNECTIONS, IDLE_TIMEOUT_SECONDS } = instance.settings;
  const server = createServer(
    {
      IncomingMessage: DivertibleRequest,
      // Node's keep-alive timeout makes two timers for each request. `server.timeout` does the same with one a
      // connection.
      keepAliveTimeout: 0,
      headersTimeout: 20_000,
      requestTimeout: 30_000,
      connectionsCheckingInterval: 5000,
    },
    router,
  );
  server.maxConnections = MAX_CONNECTIONS;
  server.on('connection', () => instance.admission.accepting.noteConnection());
  // Closes an idle connection, and frees an answer that its client has stopped reading. It must outlast the load
  // balancer's limit, or that would send requests into closing connections. A subscription's pings renew it.
  server.timeout = IDLE_TIMEOUT_SECONDS * 1000;

  try {
    await once(server.listen({ host, port, backlog: BACKLOG }), 'listening');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'EADDRINUSE')
      throw new SetupError(`PORT ${port} is in use. Set another, or 0 for any free one.`);
    if (code === 'EACCES') throw new SetupError(`PORT ${port} needs privileges that this process lacks.`);
    throw new SetupError(`HOST must be an address of this machine (${code}).`);
  }
  server.on('error', (error) => instance.logger.error({ err: error }, 'a connection could not be accepted'));

  const bound = server.address() as AddressInfo;
  const url = `http://${isIPv6(bound.address) ? `[${bound.address}]` : bound.address}:${bound.port}`;
  return { url, drain: () => drain(server, instance) };
}

async function drain(server: Server<typeof DivertibleRequest>, instance: WholeInstance): Promise<void> {
  const { settings, admission, subscriptions, logger } = instance;
  instance.draining = true;
  await sleep(settings.SHUTDOWN_DELAY_SECONDS * 1000);

  const deadlineMs = performance.now() + settings.SHUTDOWN_TIMEOUT_SECONDS * 1000;
  const until = async (done: () => boolean): Promise<boolean> => {
    while (!done() && performance.now() < deadlineMs) await sleep(10);
    return done();
  };

  await subscriptions.close();
  // The port stays open meanwhile, so that /readyz can say 503 and latecomers are still served.
  await until(admission.mark());
  let closed = false;
  server.close(() => (closed = true));
  const finished = await until(() => {
    server.closeIdleConnections();
    return closed && admission.isIdle;
  });
  if (!finished && admission.running > 0)
    logger.warn({ operations: admission.running }, 'gave up waiting for operations');
  server.closeAllConnections();
}
