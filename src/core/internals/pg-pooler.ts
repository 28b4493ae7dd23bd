import pg, { type Client, type CustomTypesConfig, type QueryResult } from 'pg';
import utils from 'pg/lib/utils.js';
import { pipeline, type RowFormat, type Statement } from './pg-pipeline.js';

// Through a pooler, each transaction may meet another backend, so each brings its own settings. They go in the
// same round trip as its first statement, also when MikroORM sends that, and a lone statement still commits at once.
// Without them, a pooler's backends would have no timeouts, and could be an old primary's.

export interface Prelude {
  /** One statement, without parameters. */
  text: string;
  /** Gets the prelude's row. An error that it throws replaces the result of the statement that went with it. */
  check(row: never): void;
}

type Send = (statements: readonly Statement[], format?: RowFormat) => Promise<QueryResult[]>;

/** The prelude goes after a BEGIN, because an isolation level cannot be chosen once a query has run. */
const BEGINS = /^\s*(?:begin|start\s+transaction)\b[^;]*;?/i;

const senders = new WeakMap<Client, Send>();

/** Sends statements in one round trip, in the way that this connection needs. */
export const sendTrip = (client: Client, statements: readonly Statement[]): Promise<QueryResult[]> =>
  senders.get(client)?.(statements) ?? pipeline(client, statements);

/** A statement's own parsers must not change the prelude's row, which is the first to arrive. */
function afterPrelude({ connection }: Client, types: CustomTypesConfig): CustomTypesConfig {
  let isPast = false;
  connection.once('dataRow', () => (isPast = true));
  return {
    getTypeParser(...column: Parameters<CustomTypesConfig['getTypeParser']>) {
      const parse = types.getTypeParser(...column) as (text: string) => unknown;
      return (text: string) => (isPast ? parse(text) : text);
    },
  };
}

/** Until the function that it gives is called, every transaction on `client` begins with `prelude`. */
export function beginWith(client: Client, prelude: Prelude): () => void {
  const plain = client.query.bind(client) as (...given: unknown[]) => Promise<QueryResult | QueryResult[]>;
  let inTransaction = false;
  const onReady = ({ status }: { status: string }): void => void (inTransaction = status !== 'I');
  const checked = (results: QueryResult[], at: number): QueryResult[] => {
    const { rows, fields } = results.splice(at, 1)[0] as QueryResult<object>;
    const row = rows[0];
    // The prelude's row comes as an array or an object, as the statement that went with it asked.
    const named = Array.isArray(row)
      ? Object.fromEntries(fields.map(({ name }, index) => [name, row[index]]))
      : row;
    prelude.check(named as never);
    return results;
  };

  const send: Send = async (statements, format) => {
    if (inTransaction) return pipeline(client, statements, 'unnamed');
    const [first] = statements;
    const at = BEGINS.test(typeof first === 'string' ? first : first!.text) ? 1 : 0;
    try {
      const all = [...statements.slice(0, at), prelude.text, ...statements.slice(at)];
      return checked(await pipeline(client, all, 'unnamed', format), at);
    } catch (error) {
      const failed = error as { statementsDone: number };
      if (failed.statementsDone > at) failed.statementsDone--;
      throw error;
    }
  };

  const sendOne = async (
    text: string,
    values: unknown[],
    format: RowFormat,
  ): Promise<QueryResult | QueryResult[]> => {
    if (values.length > 0 || !text.includes(';')) return (await send([{ text, values }], format))[0]!;
    // Several statements in one text, which only the simple protocol takes.
    const begin = BEGINS.exec(text)?.[0] ?? '';
    const whole = await plain({ text: `${begin} ${prelude.text}; ${text.slice(begin.length)}`, ...format });
    const results = checked([whole].flat(), begin ? 1 : 0);
    return results.length === 1 ? results[0]! : results;
  };

  const query = (...given: unknown[]): unknown => {
    // A statement's name would stay with a backend that the next transaction may not meet.
    const config = given[0] as { name?: string; submit?: unknown };
    if (config.name && !config.submit) given[0] = { ...config, name: undefined };
    // pg rejects a statement before it has read the status that follows, so a rollback may find that outdated.
    if (inTransaction || given[0] === 'rollback' || given[0] instanceof pg.Query) return plain(...given);
    const { text, values, callback, submit, rowMode, types } = utils.normalizeQueryConfig(...given);
    if (submit) throw new Error('Through a pooler, a stream or a cursor needs a transaction.');
    const result = sendOne(text, values ?? [], { rowMode, types: types && afterPrelude(client, types) });
    return callback ? void result.then((done) => callback(null, done), callback) : result;
  };

  Object.assign(client, { query });
  senders.set(client, send);
  client.connection.prependListener('readyForQuery', onReady);
  return () => {
    Reflect.deleteProperty(client, 'query');
    senders.delete(client);
    client.connection.off('readyForQuery', onReady);
  };
}
