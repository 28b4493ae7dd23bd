import pg, { type Client, type Connection, type CustomTypesConfig, type QueryResult } from 'pg';
import utils from 'pg/lib/utils.js';

/**
 * A kept plan dates from when it was made. One from the start of a rush, when a table was empty, would scan
 * that table for as long as it was kept, so statements are prepared anew this often.
 */
const PLAN_MS = 1000;
const MAX_PREPARED = 64;

/** A statement to prepare, or text without parameters that is not worth it. */
export type Statement = { readonly text: string; readonly values: readonly unknown[] } | string;

/** How pg is to give the rows, where a host's statement says. */
export interface RowFormat {
  rowMode?: 'array';
  types?: CustomTypesConfig;
}

/** A connection's prepared statements, by their text. */
type Prepared = Map<string, { name: string; until: number }>;

const preparedOn = new WeakMap<Client, Prepared>();

/**
 * Sends statements in one round trip, which pg cannot do by itself. Each starts once the one before has
 * ended, and after an error the rest are skipped. Planning a group's statements took longer than running them.
 * An error gets `statementsDone`, the number that had ended before it. Through a pooler they must be
 * `unnamed`, since a name stays with a backend that the next trip may not meet.
 */
export function pipeline(
  client: Client,
  statements: readonly Statement[],
  kept: 'named' | 'unnamed' = 'named',
  format?: RowFormat,
): Promise<QueryResult[]> {
  const prepared = preparedOn.get(client) ?? (new Map() as Prepared);
  preparedOn.set(client, prepared);

  return new Promise((resolve, reject) => {
    // Converting the values can throw, so it is done before anything is written to the socket.
    const values = statements.map((each) =>
      typeof each === 'string' ? [] : each.values.map((value) => utils.prepareValue(value)),
    );
    let statementsDone = 0;
    const count = (): void => void statementsDone++;
    const query = new pg.Query({ text: '', ...format }, (error, results) => {
      client.connection.off('commandComplete', count);
      if (!error) return resolve([results].flat());
      // The error may have come before a statement was prepared, or from a plan that DDL has outdated.
      prepared.clear();
      reject(Object.assign(error, { statementsDone }));
    });
    query.submit = (connection) => {
      connection.on('commandComplete', count);
      connection.stream.cork();
      for (const [index, each] of statements.entries()) {
        const text = typeof each === 'string' ? each : each.text;
        const named = kept === 'named' && typeof each !== 'string';
        if (!named) connection.parse({ name: '', text, types: [] }, true);
        const statement = named ? prepare(connection, prepared, text) : '';
        connection.bind({ statement, values: values[index] }, true);
        connection.describe({ type: 'P' }, true);
        connection.execute({}, true);
      }
      connection.sync();
      connection.stream.uncork();
    };
    client.query(query);
  });
}

/** Gives the statement's name. Names are numbered and used again, which bounds what Postgres keeps too. */
function prepare(connection: Connection, prepared: Prepared, text: string): string {
  const nowMs = performance.now();
  const known = prepared.get(text);
  if (known && nowMs < known.until) return known.name;
  if (!known && prepared.size >= MAX_PREPARED) prepared.clear();
  const name = known?.name ?? `breakwater_${prepared.size}`;
  prepared.set(text, { name, until: nowMs + PLAN_MS });
  // Closing a name that is not in use is no error.
  connection.close({ type: 'S', name }, true);
  connection.parse({ name, text, types: [] }, true);
  return name;
}
