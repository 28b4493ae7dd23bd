import type { Client } from 'pg';
import sql, { raw } from 'sql-template-tag';
import { unavailable } from '../errors.js';
import { type Follower, OUT_OF_REACH } from '../freshness/follower.js';
import { Gate, type Lane, type Party } from '../protection/gate.js';
import type { Logger } from '../support/logger.js';
import type { Span, Telemetry } from '../support/telemetry.js';
import { Connections } from './connections.js';
import { destroyConnection, onServerError } from '../internals/pg-connection.js';
import type { Driver } from './driver.js';
import {
  isCancelled,
  isDeadlock,
  isLockTimeout,
  isLockUnavailable,
  isTransient,
  isWorthRetrying,
} from './faults.js';
import { lockTimeoutOn, refuseIfLocked } from './lock-timeout.js';
import type { Statement } from '../internals/pg-pipeline.js';
import { sendTrip } from '../internals/pg-pooler.js';
import {
  BEGIN,
  type Borrow,
  LentSession,
  type Prepare,
  type Session,
  type SessionOptions,
  type Transaction,
} from './session.js';

export type { Query } from './driver.js';
export { BEGIN, type Session, type Transaction } from './session.js';

const MAX_ATTEMPTS = 3;

/** Long enough for another instance's group to commit, and too short to starve the pool. */
const BRIEF_WAIT_MS = 50;

/** Makes the rest of a transaction, or of a trip outside one, give up on a lock that does not come soon. */
export const WAIT_BRIEFLY = sql`select set_config('lock_timeout', '${raw(String(BRIEF_WAIT_MS))}', true)`;

export interface WorkOptions extends SessionOptions {
  counted?: StatementCount;
  party?: Party;
  /** The spans of the writes that the transaction is for, as far as those are traced. */
  spans?: readonly Span[];
  /** Asked after a deadlock or a lost connection. By default the work is run again. */
  mayRunAgain?: (error: unknown) => boolean;
}

/** Counts the statements of one piece of work, which several requests may share. */
export interface StatementCount {
  statements: number;
}

/** Sends statements in one round trip, and gives the rows of each. */
export type Trip = (statements: readonly Statement[]) => Promise<object[][]>;

/** The only way to Postgres, the poll aside. Work may be run again, except by `write`. Outages reject with `UNAVAILABLE`. */
export class Database {
  readonly gate: Gate;
  readonly statements = { read: 0, write: 0 };
  telemetry: Telemetry | undefined;
  readonly connections: Connections;
  /** The writes that may wait for a lock for as long as the connection's settings allow. */
  readonly #patient = new Set<object>();

  constructor(
    private readonly driver: Driver,
    private readonly follower: Follower,
    private readonly logger: Logger,
    private readonly prepare?: Prepare,
  ) {
    this.gate = new Gate(driver.poolSize, follower);
    this.connections = new Connections(driver, follower);
  }

  /**
   * Runs `work` outside any transaction, unless `prepare` needs one. A read for a mutation uses the write lane, which
   * readers cannot fill.
   */
  read<T>(work: (session: Session) => Promise<T>, options: WorkOptions & { lane?: Lane } = {}): Promise<T> {
    const reading = this.#run(options.lane ?? 'read', options, async (connection) => {
      const session = new LentSession(this.driver, connection, false, options);
      try {
        await session.prepare(this.prepare);
        const result = await (options.tenant ? session.lend(() => work(session)) : work(session));
        if (session.isInTransaction) await connection().query('commit');
        return result;
      } catch (error) {
        throw await explained(error, connection, session.isInTransaction);
      }
    });
    return reading.catch(refuseIfLocked);
  }

  /**
   * Runs `work` at most once, since it may do what no rollback undoes. Under half of the connections for writes
   * may wait for locks. While those are taken, work gets the brief timeout, and `UNAVAILABLE` if that fires.
   */
  write<T>(work: (transaction: Transaction) => Promise<T>, options: WorkOptions = {}): Promise<T> {
    let hasBegun = false;
    const once = (transaction: Transaction): Promise<T> => ((hasBegun = true), work(transaction));
    const writing = this.#transact({ ...options, mayRunAgain: () => !hasBegun }, async (connection, span) => {
      if (this.#patient.size < this.gate.connectionsIn('write', 'under half')) this.#patient.add(once);
      if (!this.#patient.has(once)) return this.#briefly(connection, span, options, once);
      await connection().query(BEGIN);
      return this.#finish(connection, span, options, once);
    });
    // The slot is freed outside the work, because work that the gate has given up on may never end.
    return writing.finally(() => this.#patient.delete(once)).catch(refuseIfLocked);
  }

  /** For work that can be run again. Rejects with `LockTimeout` rather than wait for a lock. */
  tryWrite<T>(work: (transaction: Transaction) => Promise<T>, options: WorkOptions): Promise<T> {
    return this.#transact(options, (connection, span) => this.#briefly(connection, span, options, work));
  }

  /**
   * For statements that run all the time, in the write lane. If `work` sends `BEGIN` it must also end the
   * transaction, unless it throws. Rejects with `LockTimeout` if it gave up on a lock.
   */
  inTrips<T>(work: (send: Trip) => Promise<T>, options: WorkOptions): Promise<T> {
    return this.#transact(options, async (connection, span) => {
      const session = new LentSession(this.driver, connection, false, options);
      await session.prepare(this.prepare);
      // If `prepare` has begun a transaction, the work takes that over, or else it is ended here.
      let isOurs = session.isInTransaction;
      const result = await work(async (statements) => {
        const takesOver = isOurs && statements[0] === BEGIN;
        if (takesOver) isOurs = false;
        const sent = takesOver ? statements.with(0, 'select') : statements;
        const results = await sendTrip(connection(sent.length), sent);
        if (sent.at(-1) === 'commit') span?.addEvent('commit');
        return results.map(({ rows }) => rows as object[]);
      });
      if (isOurs) await connection().query('commit');
      return result;
    });
  }

  /** Runs `work` in a new transaction, which gives up on a lock that does not come soon. */
  async #briefly<T>(
    connection: Borrow,
    span: Span | undefined,
    options: WorkOptions,
    work: (transaction: Transaction) => Promise<T>,
  ): Promise<T> {
    const client = connection(2);
    await client.query(`${BEGIN}; set local lock_timeout = ${BRIEF_WAIT_MS}`);
    // The work did not ask for so short a wait. If it catches the timeout and returns a result, that must not count.
    let timedOut: Error | undefined;
    const stopListening = onServerError(client, (error) => {
      if (isLockTimeout(error)) timedOut = error as Error;
    });
    try {
      return await this.#finish(connection, span, options, async (transaction) => {
        const result = await work(transaction);
        if (timedOut) throw timedOut;
        return result;
      });
    } catch (error) {
      throw timedOut ?? error;
    } finally {
      stopListening();
    }
  }

  /** Runs `work` in the transaction that has begun, and ends that. */
  async #finish<T>(
    connection: Borrow,
    span: Span | undefined,
    options: WorkOptions,
    work: (transaction: Transaction) => Promise<T>,
  ): Promise<T> {
    const session = new LentSession(this.driver, connection, true, options);
    await session.prepare(this.prepare);
    const result = await work(session);
    const keep = !session.isDiscarded;
    const { command } = await connection().query(keep ? 'commit' : 'rollback');
    // Postgres answers COMMIT with ROLLBACK, and no error, when the work swallowed a failed statement.
    if (keep && command !== 'COMMIT') throw new Error('A statement failed, so nothing was committed.');
    if (keep) span?.addEvent('commit');
    return result;
  }

  /** `work` tells the span, if there is one, when it has committed. */
  #transact<T>(options: WorkOptions, work: (connection: Borrow, span?: Span) => Promise<T>): Promise<T> {
    const { telemetry } = this;
    return this.#run('write', options, (connection) => {
      const span = telemetry?.transaction(options.party?.name ?? '', options.spans ?? []);
      const working = work(connection, span).catch(async (error: unknown) => {
        throw await explained(error, connection, true);
      });
      return span ? telemetry!.until(span, working) : working;
    });
  }

  #run<T>(
    lane: Lane,
    { counted, party, mayRunAgain }: WorkOptions,
    work: (connection: Borrow) => Promise<T>,
  ): Promise<T> {
    const lend = async (client: Client): Promise<T> => {
      let returned = false;
      try {
        return await work((statements = 1) => {
          // By now the connection may be inside someone else's transaction.
          if (returned)
            throw new Error('This entity manager was used after its work had ended. Await every query.');
          this.statements[lane] += statements;
          if (counted) counted.statements += statements;
          return client;
        });
      } finally {
        returned = true;
      }
    };
    return this.gate.run(
      lane,
      async (signal) => {
        for (let attempt = 1; ; attempt++) {
          try {
            return await this.connections.use(signal, lend);
          } catch (err) {
            if (signal.aborted || !isTransient(err)) throw err;
            if (attempt < MAX_ATTEMPTS && isWorthRetrying(err) && mayRunAgain?.(err) !== false) continue;
            this.logger.warn({ err, lane }, 'Postgres could not finish some work');
            throw Object.assign(unavailable(reasonFor(err)), { cause: err });
          }
        }
      },
      party,
    );
  }
}

function reasonFor(fault: unknown): string {
  if (isCancelled(fault)) return 'A statement took too long, and Postgres cancelled it. Try again shortly.';
  return isDeadlock(fault) ? 'This met a deadlock, and was rolled back. Try again shortly.' : OUT_OF_REACH;
}

/** Rolls back, and turns a lock's error into one that says which lock. */
async function explained(error: unknown, connection: Borrow, isInTransaction: boolean): Promise<unknown> {
  if (isInTransaction) {
    const failed = connection();
    await failed.query('rollback').catch(() => destroyConnection(failed));
  }
  return isLockUnavailable(error) ? await lockTimeoutOn(connection(), error) : error;
}
