import { once } from 'node:events';
import type { Cluster, Redis } from 'ioredis';
import type { Logger } from '../support/logger.js';
import { connectCluster } from './connect.js';

/** `sharded`: a proxy hides the shards, and refuses a command whose keys are in several. */
export type RedisKind = 'single' | 'sharded' | 'cluster';

export const isWrongShard = (error: unknown): boolean =>
  /^(CROSSSLOT|MOVED)\b/.test((error as Error).message);

/** What is behind the client that we were given. A URL does not say, so the server is asked when it connects. */
export class Endpoint {
  /** The client that we were given, or one of our own for the Cluster that it leads to. */
  client: Redis | Cluster;
  kind: RedisKind;
  #asking: Promise<void> | undefined;
  #closed = false;

  constructor(
    private readonly given: Redis | Cluster,
    private readonly prefix: string,
    private readonly logger: Logger,
  ) {
    this.client = given;
    this.kind = given.isCluster ? 'cluster' : 'single';
    given.on('ready', this.ask);
    if (given.status === 'ready') this.ask();
  }

  /** Asks the server what it is. If that fails, it is asked again when a command meets the wrong shard. */
  readonly ask = (): void => {
    if (this.kind === 'cluster') return;
    this.#asking ??= this.#discover()
      .catch((error: Error) => {
        if (!this.#closed)
          this.logger.warn({ reason: error.message }, 'Redis did not say whether it is a Cluster');
      })
      .finally(() => (this.#asking = undefined));
  };

  /** Resolves when commands can go to the right place. Rejects at a connection's error, or when `signal` aborts. */
  async ready(signal: AbortSignal): Promise<void> {
    const connected = (): unknown => this.client.status === 'ready' || once(this.client, 'ready', { signal });
    await connected();
    signal.throwIfAborted();
    await Promise.race([this.#asking, once(signal, 'abort')]);
    signal.throwIfAborted();
    await connected();
  }

  close(): void {
    this.#closed = true;
    this.given.off('ready', this.ask);
    if (this.client !== this.given) this.client.disconnect();
  }

  async #discover(): Promise<void> {
    const given = this.given as Redis;
    try {
      // A script, since some proxies spread an MGET over their shards. These keys are at opposite ends of the slots.
      await given.eval('return 1', 2, `${this.prefix}{a}`, `${this.prefix}{b}`);
      this.kind = 'single';
      return;
    } catch (error) {
      if (!isWrongShard(error)) throw error;
    }
    const ranges = await given.cluster('SLOTS').catch((error: Error) => {
      if (error.message.startsWith('ERR')) return [];
      throw error;
    });
    // A proxy has no such command, and a Cluster's only node does not know its own address.
    if (!ranges.some(([, , primary]) => primary?.[0])) return void (this.kind = 'sharded');
    if (this.#closed) return;
    const { host, port, family, username, password, keyPrefix, tls } = given.options;
    // The TLS server name in the options is the endpoint's. Each node gets its own name instead.
    const nodeTls =
      typeof tls === 'object' && tls.servername === host ? { ...tls, servername: undefined } : tls;
    this.client = connectCluster([{ host, port }], { family, username, password, keyPrefix, tls: nodeTls });
    this.client.on('error', (error: Error) =>
      this.logger.warn({ reason: error.message }, 'Redis is out of reach'),
    );
    this.kind = 'cluster';
    this.logger.info({}, 'Redis is a Cluster; connecting to its nodes');
  }
}
