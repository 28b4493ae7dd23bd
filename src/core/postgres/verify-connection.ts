import type { TLSSocket } from 'node:tls';
import { SetupError } from '../errors.js';
import type { Driver } from './driver.js';
import type { Logger } from '../support/logger.js';
import { routeOf } from './settings.js';

export interface ConnectionFacts {
  pooler: boolean;
  /** As far as the pooler, if there is one. `verified`: a trusted authority signed the certificate. */
  tls: 'none' | 'unverified' | 'verified';
  readOnly: boolean;
}

/** Refuses a way to Postgres that cannot keep the promises. It changes nothing. */
export async function verifyConnection(driver: Driver, logger?: Logger): Promise<ConnectionFacts> {
  const connection = await driver.acquire();
  try {
    const pooler = (await routeOf(connection)) !== 'direct';
    const { encrypted = false, authorized } = connection.connection.stream as Partial<TLSSocket>;
    driver.check?.({ pooler, encrypted });
    if (pooler) {
      await connection.query('begin').catch((cause: Error) => {
        throw new SetupError(`The pooler must be in transaction or session mode: ${cause.message}`, {
          cause,
        });
      });
      await connection.query('rollback');
    }
    const { rows } = await connection.query<{ replica: boolean; readOnly: boolean }>(
      `select /* background */ current_setting('session_replication_role') = 'replica' as replica,
        current_setting('default_transaction_read_only')::boolean as "readOnly"`,
    );
    const { replica, readOnly } = rows[0]!;
    // Only a superuser could override `session_replication_role`, so the connection is refused.
    if (replica) {
      throw new SetupError(
        'session_replication_role is replica for this role or database, which turns foreign keys and triggers off. Reset it.',
      );
    }
    // A primary is made read-only before it is moved. A write that overrode that would be acknowledged, and then
    // lost.
    if (readOnly) logger?.warn({}, 'default_transaction_read_only is on, so every write will be refused');
    return { pooler, readOnly, tls: !encrypted ? 'none' : authorized ? 'verified' : 'unverified' };
  } finally {
    driver.release(connection);
  }
}
