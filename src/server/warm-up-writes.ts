// V8 compiles code only once it has run for a while. Until then a write takes over twice the CPU time, and an
// instance that starts in a rush falls a second or two behind. So it first sends itself a rush of its own.
import { randomBytes, randomUUID } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import { connect } from 'node:net';
import type { MikroORM } from '@mikro-orm/postgresql';
import { createSigner } from 'fast-jwt';
import type { Cluster, Redis } from 'ioredis';
import { type Logger, SetupError, withDeadline } from '../core/index.js';
import { createTokens } from './auth/tokens.js';
import { combineFeatures } from './features/combine.js';
import type { Feature, WarmUpWrites } from './features/feature.js';
import { createInstance } from './instance.js';
import { listen } from './listen.js';
import { createLogger } from './observe/log.js';
import { readSettings, type Settings } from './settings.js';

/** By then the CPU time of a request has stopped falling. */
const REQUESTS = 2000;
const CLIENTS = 32;
/** Few, because in a rush most requests come on a new connection. */
const REQUESTS_PER_CONNECTION = 2;

interface Options {
  features: readonly Feature[];
  settings: Pick<Settings, 'REDIS_PREFIX'> & { WARM_UP_SECONDS: number };
  logger: Logger;
  orm: MikroORM;
  redis: Redis | Cluster | undefined;
}

/** It never rejects, since an instance that is cold still serves. */
export async function warmUpWrites(options: Options): Promise<void> {
  const { features, settings, logger } = options;
  if (settings.WARM_UP_SECONDS === 0) return;
  for (const writes of features.flatMap((feature) => feature.warmUpWrites ?? [])) {
    await rush(writes, options).catch((err: unknown) => {
      // The real instance is about to meet the same fault of the set-up, and reports it.
      if (!(err instanceof SetupError)) logger.warn({ err }, 'could not warm up');
    });
  }
}

/**
 * Sends the mutations, with random ids, to a second instance in this process that is then thrown away. The two
 * share their code and their pool, but no cache, metric or log, and none of the host's code runs. It ends after
 * `WARM_UP_SECONDS`, and a second more if Postgres does not answer.
 */
async function rush(
  { mutations, features: needed }: WarmUpWrites,
  { features, settings: real, orm, redis }: Options,
): Promise<void> {
  const limitMs = real.WARM_UP_SECONDS * 1000;
  const timeUp = AbortSignal.timeout(limitMs);
  setMaxListeners(0, timeUp);
  const secret = randomBytes(32).toString('hex');
  const settings = readSettings({
    PORT: '0',
    JWT_SECRET: secret,
    LOG_LEVEL: 'silent',
    // Its counts would stay in Redis.
    RATE_LIMIT: 'off',
    REDIS_PREFIX: real.REDIS_PREFIX,
    SHUTDOWN_TIMEOUT_SECONDS: '1',
  });
  const logger = createLogger(settings);
  const stopping = new AbortController();
  const instance = createInstance({
    settings,
    logger,
    orm,
    redis,
    api: combineFeatures(features.filter((feature) => needed.includes(feature))),
    tokens: createTokens(settings, logger),
    host: {},
    plugins: [],
    tracing: undefined,
    development: undefined,
    finishedResponses: true,
    featureMetrics: {},
    stopped: stopping.signal,
    onListening() {},
    onStop() {},
  });

  const sign = createSigner({ key: secret, expiresIn: '1h' });
  const password = randomUUID();
  let sent = 0;
  function nextRequest(): string {
    const variables = { key: randomUUID(), id: randomUUID() };
    const body = JSON.stringify({ query: mutations[sent++ % mutations.length], variables });
    const token = sign({ sub: randomUUID(), roles: ['payments'] });
    return (
      `POST /graphql HTTP/1.1\r\nhost: ${password}\r\ncontent-type: application/json\r\n` +
      `authorization: Bearer ${token}\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`
    );
  }

  /** On a bare socket: Node's HTTP client would take as much CPU time as the server that is being warmed. */
  async function client(port: number): Promise<void> {
    while (sent < REQUESTS) {
      const socket = connect(port, settings.HOST);
      try {
        for (let count = 0; count < REQUESTS_PER_CONNECTION; count++) {
          socket.write(nextRequest());
          await once(socket, 'data', { signal: timeUp });
        }
      } finally {
        socket.destroy();
      }
    }
  }

  try {
    await withDeadline(instance.breakwater.start(), limitMs);
    // This port lacks the host's access checks, so it serves nobody else on the machine.
    const { url, drain } = await listen(instance, (request, response) =>
      request.headers.host === password
        ? instance.requestPath.receive(request, response)
        : response.destroy(),
    );
    await Promise.allSettled(Array.from({ length: CLIENTS }, () => client(Number(new URL(url).port))));
    await drain();
  } finally {
    await instance.breakwater.stop();
    stopping.abort();
  }
}
