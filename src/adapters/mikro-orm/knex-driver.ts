import type { Client, ClientConfig } from 'pg';
import { hasEnded } from '../../core/index.js';
import { OrmDriver } from './driver.js';

interface KnexClient {
  driver: { Client: new (config: ClientConfig) => Client };
  connectionSettings: ClientConfig;
  /** Set when the settings, or only the password, are given as a function. */
  connectionConfigProvider?: () => ClientConfig | Promise<ClientConfig>;
  pool: { max: number };
  setSchemaSearchPath(connection: Client): Promise<unknown>;
  acquireConnection(): Promise<Client>;
  releaseConnection(connection: Client): Promise<void>;
}

interface Knex {
  client: KnexClient;
  withUserParams(params: object): Knex;
}

const isLoginRefused = (error: unknown): boolean =>
  /^28...$/.test(String((error as { code?: unknown }).code));

/** The connections of MikroORM 6. */
export class KnexDriver extends OrmDriver {
  get #knex(): Knex {
    return this.instance.em.getConnection('write').getKnex() as Knex;
  }

  get #client(): KnexClient {
    return this.#knex.client;
  }

  get poolSize(): number {
    return this.#client.pool.max;
  }

  acquire(): Promise<Client> {
    const client = this.#client;
    if (!client.connectionConfigProvider) return client.acquireConnection();
    // knex asks for a password once, and again only when told that it has expired.
    return client.acquireConnection().catch(async (error: unknown) => {
      if (!isLoginRefused(error)) throw error;
      await this.#renewSettings();
      return client.acquireConnection();
    });
  }

  release(connection: Client): void {
    void this.#client.releaseConnection(connection);
  }

  newConnection(): Client {
    const { driver, connectionSettings } = this.#client;
    return new driver.Client(connectionSettings).on('error', () => undefined);
  }

  async connect(connection: Client): Promise<void> {
    if (this.#client.connectionConfigProvider) {
      // Should the user or the host have changed too, this connection may fail, but the next one has them.
      const { password } = await this.#renewSettings();
      if (password) Object.assign(connection, { password });
      // Connecting would bring its socket back to life, with nobody left to close it.
      if (hasEnded(connection)) throw new Error('The connection was closed while its password was read.');
    }
    await connection.connect();
    await this.#client.setSchemaSearchPath(connection);
  }

  protected transactionContext(connection: () => Client, inTransaction: boolean): unknown {
    // A whole knex, as savepoints need, takes longer to make than a load does. A load needs only a client.
    const context = inTransaction
      ? this.#knex.withUserParams({})
      : { client: Object.create(this.#client) as KnexClient };
    Object.assign(context.client, {
      // So that MikroORM neither begins a transaction of its own nor turns to a replica.
      transacting: true,
      acquireConnection: () => Promise.resolve().then(connection),
      releaseConnection: () => Promise.resolve(),
    });
    return context;
  }

  async #renewSettings(): Promise<ClientConfig> {
    const client = this.#client;
    return (client.connectionSettings = await client.connectionConfigProvider!());
  }
}
