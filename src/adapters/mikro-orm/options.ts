import { callbackify } from 'node:util';
import pg, { type Client, type ClientConfig } from 'pg';
import { connectionFor, type PostgresChoices, routeOf, withDeadline } from '../../core/index.js';

/** MikroORM 7 hands all of `driverOptions` to pg, which would take version 6's `connection` for a socket. */
class ClientOfPool extends pg.Client {
  constructor(config: ClientConfig) {
    // pg's pool hides the password from a spread.
    super({ ...config, password: config.password, connection: undefined } as ClientConfig);
  }
}

/** Options for `MikroORM.init`, from a URL as psql reads it. MikroORM's own `clientUrl` drops `sslmode`. */
export function postgresOptions(
  url: string,
  choices: PostgresChoices = {},
): { dbName: string; driverOptions: Record<string, unknown> } {
  const { config, settings } = connectionFor(url, choices, process.env);
  const setUp = async (connection: Client): Promise<void> => {
    try {
      await withDeadline(routeOf(connection, settings), config.connectionTimeoutMillis!);
    } catch (error) {
      connection.connection.stream.destroy();
      throw error;
    }
  };
  // Nothing here knows which version the host has, and each ignores what is meant for the other.
  const forKnex = { connection: config, pool: { afterCreate: callbackify(setUp) } };
  const forPgPool = { ...config, onConnect: setUp, Client: ClientOfPool };
  return { dbName: config.database!, driverOptions: { ...forKnex, ...forPgPool } };
}
