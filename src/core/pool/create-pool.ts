import pg, { type Client, type Pool, type PoolClient, type PoolConfig } from 'pg';
import { SetupError } from '../errors.js';
import { hasEnded } from '../internals/pg-connection.js';
import type { Driver } from '../postgres/driver.js';
import { type PostgresSettings, routeOf } from '../postgres/settings.js';
import { outsideRequests } from '../support/async-context.js';
import { withDeadline } from '../support/waiting.js';
import { callBack, type QueryArguments, queryWith } from './call-forms.js';
import { poolConfig } from './config.js';
import { currentLoan, PoolLoan } from './loan.js';
import { refuseUnadaptedPrisma } from './prisma.js';

/** The wait for a free connection. pg has one setting for this and for a login, which should fail much sooner. */
const MAX_WAIT_MS = 10_000;

type Connected = (error: Error | undefined, client: PoolClient | undefined, release: () => void) => void;

const ignore = (): void => undefined;

function clientClass(
  { Client: Base = pg.Client, ...config }: PoolConfig,
  timeouts: PostgresSettings,
): new () => Client {
  const loginMs = config.connectionTimeoutMillis || MAX_WAIT_MS;
  return class extends (Base as typeof Client) {
    constructor(ofPool?: { options?: unknown }) {
      // Prisma takes a pool of another copy of pg for settings, and makes a pool from them that lends nothing.
      if (typeof ofPool?.options === 'object') {
        throw new SetupError(
          'A pool from createPool was taken for the settings of another pool. If `npm ls pg` shows two copies, keep one.',
        );
      }
      super(config);
      // An error also rejects the query that meets it. Without a listener, the event would end the process.
      this.on('error', ignore);
    }

    override query(...given: unknown[]): never {
      refuseUnadaptedPrisma(given[0]);
      return super.query(...(given as [string])) as never;
    }

    override connect(callback?: unknown): never {
      // A socket keeps the async context in which it was opened, and runs every later callback in it.
      const connecting = outsideRequests(async () => {
        await super.connect();
        await withDeadline(routeOf(this, timeouts), loginMs).catch((error: unknown) => {
          this.connection.stream.destroy();
          throw error;
        });
        return this;
      });
      return (callback ? callBack(connecting, callback as () => void) : connecting) as never;
    }
  };
}

/** Drizzle recognises a pool by the word in its class's name. */
class LendingPool extends pg.Pool {
  readonly #Client: new () => Client;

  constructor(settings: PoolConfig) {
    const { config, timeouts } = poolConfig(settings, process.env);
    const Client = clientClass(config, timeouts);
    super({ ...config, Client, connectionTimeoutMillis: settings.connectionTimeoutMillis ?? MAX_WAIT_MS });
    this.#Client = Client;
    // The pool has already dropped the idle connection that failed.
    this.on('error', ignore);
  }

  override query(...given: unknown[]): never {
    // The check is made here too, because through a pooler the statements reach the client in another form.
    refuseUnadaptedPrisma(given[0]);
    const loan = currentLoan()?.from(this);
    if (loan) return queryWith((config) => loan.query(config), given as QueryArguments) as never;
    const last = given.at(-1);
    if (typeof last !== 'function' || given.length === 1) return super.query(...(given as [string])) as never;
    return callBack(super.query(...(given.slice(0, -1) as [string])), last as () => void) as never;
  }

  override connect(callback?: Connected): never {
    const connecting = currentLoan()?.from(this)?.connect() ?? super.connect();
    if (!callback) return connecting as never;
    // pg would run the callback in the async context of whoever released the connection, which may be another loan.
    return callBack(connecting, (error, client) =>
      callback(error as Error | undefined, client, client?.release ?? ignore),
    ) as never;
  }

  /** The engine's side of the pool. Its connections are never borrowed ones. */
  newDriver(): Driver {
    return {
      poolSize: this.options.max,
      moves: 0,
      acquire: () => super.connect(),
      release: (connection) => (connection as Client & PoolClient).release(hasEnded(connection)),
      newConnection: () => new this.#Client(),
      connect: async (connection) => void (await connection.connect()),
      lend: (connection) => new PoolLoan(this, connection),
    };
  }
}

/**
 * A `pg.Pool` for Drizzle, Kysely, Prisma or plain queries. Inside a loader, `prepare` or an `@idempotent`
 * resolver, it lends that work's own connection. Elsewhere it is an ordinary pool.
 */
export function createPool(settings: PoolConfig = {}): Pool {
  if (typeof settings !== 'object' || settings === null || 'connect' in settings)
    throw new SetupError("createPool takes a pg.Pool's settings, such as { connectionString }.");
  return new LendingPool(settings);
}

export function poolDriver(pool: Pool): Driver {
  if (pool instanceof LendingPool) return pool.newDriver();
  throw new SetupError(
    'The option pool must come from createPool, which takes the same settings as new pg.Pool. Give that ' +
      'pool to your database client too: statements on any other would miss the transaction.',
  );
}
