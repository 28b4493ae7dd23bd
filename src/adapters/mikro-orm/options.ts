import { createRequire } from 'node:module';
import { callbackify } from 'node:util';
import type { Client } from 'pg';
import { connectionFor, type PostgresChoices, routeOf, withDeadline } from '../../core/index.js';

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
  const { version } = createRequire(import.meta.url)('@mikro-orm/postgresql/package.json') as {
    version: string;
  };
  return {
    dbName: config.database!,
    driverOptions: version.startsWith('6.')
      ? { connection: config, pool: { afterCreate: callbackify(setUp) } }
      : { ...config, onConnect: setUp },
  };
}
