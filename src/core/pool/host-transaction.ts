import pg, { type QueryConfig, type QueryResult } from 'pg';
import type { LentConnection } from '../postgres/driver.js';
import { hasFailedEarlier } from '../postgres/faults.js';
import { settingsSetBy, type Statement } from './statements.js';

/** A transaction that the host's own code has begun on a lent connection. */
export interface HostTransaction {
  /** For `SET TRANSACTION`. */
  setModes(statement: Statement): Promise<void>;
  send(config: QueryConfig): Promise<QueryResult>;
  /** Gives what Postgres would answer: the commit of a transaction that has failed is a rollback. */
  end(how: 'commit' | 'rollback'): Promise<string>;
}

export const beginOn = (connection: LentConnection, begin: Statement): Promise<HostTransaction> =>
  connection.hasTransaction ? beginSavepoint(connection, begin) : beginReal(connection, begin);

async function beginReal(connection: LentConnection, begin: Statement): Promise<HostTransaction> {
  await connection.control(begin.words, 'begins');
  return {
    setModes: async ({ text }) => void (await connection.control(text)),
    send: (config) => connection.send(config),
    end: async (how) => (await connection.control(how, 'ends')).command,
  };
}

/** The host's transactions on one connection run one at a time, so one name is enough. */
const SAVEPOINT = 'savepoint breakwater_host';

function refuseStricterIsolation({ words }: Statement): void {
  const level = /serializable|repeatable read|snapshot/.exec(words)?.[0];
  if (!level) return;
  throw new Error(
    `This transaction is a savepoint in Breakwater's, which is read committed, so it cannot be ${level}. ` +
      'Lock the rows that it relies on, with select … for update.',
  );
}

async function beginSavepoint(connection: LentConnection, begin: Statement): Promise<HostTransaction> {
  /** Postgres keeps a released savepoint's local settings, such as a role, so their earlier values are put back. */
  const earlier = new Map<string, string | null>();

  async function setModes(statement: Statement): Promise<void> {
    refuseStricterIsolation(statement);
    // Postgres itself ends this with the savepoint.
    if (statement.words.includes('read only')) await connection.control('set transaction read only');
  }

  async function remember(name: string | undefined): Promise<void> {
    if (name === undefined) {
      throw new Error(
        "This transaction is a savepoint in Breakwater's. For a setting to end with it, set_config must get the name as a literal or a parameter.",
      );
    }
    if (earlier.has(name)) return;
    const { rows } = await connection.control(
      `select current_setting(${pg.escapeLiteral(name)}, true) as value`,
    );
    earlier.set(name, (rows[0] as { value: string | null }).value);
  }

  async function release(): Promise<boolean> {
    // In reverse, because a later role may lack the right to restore an earlier setting.
    const restoring = [...earlier].reverse().map(([name, value]) => {
      const literal = value === null ? 'null' : pg.escapeLiteral(value);
      return `select set_config(${pg.escapeLiteral(name)}, ${literal}, true);`;
    });
    try {
      await connection.control(`${restoring.join('')} release ${SAVEPOINT}`);
      return true;
    } catch (error) {
      if (hasFailedEarlier(error)) return false;
      throw error;
    }
  }

  refuseStricterIsolation(begin);
  await connection.control(SAVEPOINT);
  await setModes(begin);
  return {
    setModes,
    async send(config) {
      for (const name of settingsSetBy(config.text ?? '', config.values)) await remember(name);
      return connection.send(config);
    },
    async end(how) {
      if (how === 'commit' && (await release())) return 'COMMIT';
      await connection.control(`rollback to ${SAVEPOINT}; release ${SAVEPOINT}`);
      return 'ROLLBACK';
    },
  };
}
