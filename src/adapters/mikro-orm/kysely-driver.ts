import type { MikroORM } from '@mikro-orm/postgresql';
import pg, { type Client, type Pool, type PoolClient, type PoolConfig } from 'pg';
import { hasEnded, SetupError } from '../../core/index.js';
import { OrmDriver } from './driver.js';

// Kysely is installed only where MikroORM 7 is, so its few types are spelt out, and its class is the ORM's.

interface Compiled {
  sql: string;
  parameters: unknown[];
}

interface KyselyConnection {
  executeQuery(query: Compiled): Promise<object>;
  streamQuery(query: Compiled): AsyncIterable<object>;
}

interface Kysely {
  constructor: new (props: Record<'config' | 'dialect' | 'driver' | 'executor', object>) => object;
  getExecutor(): { withConnectionProvider(provider: object): object };
}

interface OrmConnection {
  getClient(): Kysely;
  getNativeClient(): Promise<Pool>;
  mapOptions(
    overrides: object,
  ): Omit<PoolConfig, 'onConnect'> & { onConnect?: (connection: Client) => unknown };
}

type Hook = (connection: KyselyConnection) => Promise<void>;

const PG_POOL_SIZE = 10;

/** The connections of MikroORM 7. */
export class KyselyDriver extends OrmDriver {
  readonly poolSize: number;
  readonly #settings: ReturnType<OrmConnection['mapOptions']>;
  readonly #onCreate: Hook | undefined;
  readonly #onReserve: Hook | undefined;
  readonly #seen = new WeakSet<Client>();

  constructor(orm: MikroORM) {
    super(orm);
    const option = (name: string): unknown => orm.config.get(name as never);
    const given = option('driverOptions');
    const overrides = (typeof given === 'function' ? (given as () => unknown)() : given) as object;
    if ('createDriver' in overrides || 'getExecutor' in overrides) {
      throw new SetupError(
        "MikroORM's driverOptions must be options for pg's pool. Breakwater cannot reach the connections of a Kysely instance or dialect.",
      );
    }
    if (option('sessionContext') === 'connection') {
      throw new SetupError(
        "MikroORM's sessionContext: 'connection' leaves one tenant's settings on a connection for the next. Use Breakwater's option prepare.",
      );
    }
    this.#settings = this.#connection.mapOptions(overrides);
    this.poolSize = this.#settings.max || PG_POOL_SIZE;
    this.#onCreate = option('onCreateConnection') as Hook | undefined;
    this.#onReserve = option('onReserveConnection') as Hook | undefined;
  }

  get #connection(): OrmConnection {
    return this.instance.em.getConnection('write') as unknown as OrmConnection;
  }

  async acquire(): Promise<Client> {
    const pooled = await (await this.#connection.getNativeClient()).connect();
    const connection = pooled as unknown as Client;
    try {
      await this.#runHooks(connection);
      return connection;
    } catch (error) {
      pooled.release(true);
      throw error;
    }
  }

  release(connection: Client): void {
    (connection as unknown as PoolClient).release(hasEnded(connection));
  }

  newConnection(): Client {
    // pg itself calls a password that is a function, for each connection.
    const { Client = pg.Client } = this.#settings as { Client?: typeof pg.Client };
    return new Client(this.#settings).on('error', () => undefined);
  }

  async connect(connection: Client): Promise<void> {
    await connection.connect();
    await this.#settings.onConnect?.(connection);
    await this.#runHooks(connection);
  }

  protected transactionContext(connection: () => Client): unknown {
    const kysely = this.#connection.getClient();
    const bound = forKysely(connection);
    const executor = kysely.getExecutor().withConnectionProvider({
      provideConnection: (use: (connection: KyselyConnection) => unknown) => use(bound),
    });
    const command = (verb: string) => (name: string) => ({
      async execute() {
        await connection().query(`${verb} ${pg.escapeIdentifier(name)}`);
        return context();
      },
    });
    // MikroORM writes a savepoint's name on its context, so each level needs a new one.
    const context = (): object =>
      Object.assign(new kysely.constructor({ config: {}, dialect: {}, driver: {}, executor }), {
        savepoint: command('savepoint'),
        releaseSavepoint: command('release'),
        rollbackToSavepoint: command('rollback to'),
      });
    return context();
  }

  /** Kysely runs the host's hooks only on the connections that it takes itself. */
  async #runHooks(connection: Client): Promise<void> {
    if (this.#onCreate && !this.#seen.has(connection)) {
      await this.#onCreate(forKysely(() => connection));
      this.#seen.add(connection);
    }
    await this.#onReserve?.(forKysely(() => connection));
  }
}

function forKysely(connection: () => Client): KyselyConnection {
  const executeQuery = async ({ sql, parameters }: Compiled): Promise<object> => {
    const { command, rowCount, rows = [] } = await connection().query(sql, parameters);
    const wrote = /^(INSERT|UPDATE|DELETE|MERGE)$/.test(command);
    return { rows, numAffectedRows: wrote ? BigInt(rowCount ?? 0) : undefined };
  };
  return {
    executeQuery,
    // In one piece: an open cursor would keep the commit, or the next borrower, waiting.
    async *streamQuery(query) {
      yield await executeQuery(query);
    },
  };
}
