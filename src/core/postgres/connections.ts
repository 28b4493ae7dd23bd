import type { Client } from 'pg';
import { CURRENT_EPOCH } from '../sql/epoch.js';
import type { Follower } from '../freshness/follower.js';
import { deferred, withDeadline } from '../support/waiting.js';
import { destroyConnection, hasEnded } from '../internals/pg-connection.js';
import type { Driver } from './driver.js';
import { beginWith } from '../internals/pg-pooler.js';
import { ConnectionLost, endsConnection, NoConnection } from './faults.js';
import { type Route, routeOf } from './settings.js';

const EPOCH = `(select id from ${CURRENT_EPOCH}) as epoch`;

const CHECK_ADDRESS_MS = 5000;

interface Checked {
  route: Route;
  epoch: string | null;
  outages: number;
}

/**
 * Lends out pooled connections, but only those to the server that the log is being read from. After a
 * failover the old primary may still answer, and its rows must not get stamps from the new one.
 */
export class Connections {
  readonly #checked = new WeakMap<Client, Checked>();
  #outages = 0;

  constructor(
    private readonly driver: Driver,
    private readonly follower: Follower,
  ) {
    follower.on('down', () => this.#outages++);
  }

  /** When `signal` aborts, the connection is cut, which also rolls back whatever it had begun. */
  async use<T>(signal: AbortSignal, work: (connection: Client) => Promise<T>): Promise<T> {
    // At worst every connection in the pool is outdated, and the one after them is new.
    for (let tries = 0; tries <= this.driver.poolSize; tries++) {
      const connection = await this.driver.acquire().catch((cause: unknown) => {
        throw new NoConnection('Could not connect.', { cause });
      });
      const aborted = deferred<never>();
      const cut = (): void => {
        destroyConnection(connection);
        aborted.reject(signal.reason);
      };
      signal.addEventListener('abort', cut);
      try {
        signal.throwIfAborted();
        const checked =
          this.#checked.get(connection) ?? (await Promise.race([this.#check(connection), aborted.promise]));
        // A connection from before an outage may be dead, and finding that out would take a whole timeout.
        if (checked.outages === this.#outages) {
          const { route, epoch } = checked;
          if (route !== 'direct')
            return await Promise.race([
              this.#throughPooler(connection, route.applying, work),
              aborted.promise,
            ]);
          if (this.#isCurrent(epoch)) return await Promise.race([work(connection), aborted.promise]);
        }
        destroyConnection(connection);
      } catch (cause) {
        if (!hasEnded(connection) && !endsConnection(cause)) throw cause;
        destroyConnection(connection);
        throw new ConnectionLost('The connection was lost.', { cause });
      } finally {
        signal.removeEventListener('abort', cut);
        this.driver.release(connection);
      }
    }
    throw new NoConnection('The pool and the change log are on different servers.');
  }

  /** Only a new connection can show that the address has moved on from a primary that still answers. */
  async checkAddress(): Promise<void> {
    const connection = this.driver.newConnection();
    try {
      const checking = this.driver.connect(connection).then(() => this.#check(connection));
      await withDeadline(
        checking.then(() => connection.end()),
        CHECK_ADDRESS_MS,
      );
    } finally {
      destroyConnection(connection);
    }
  }

  #isCurrent(epoch: string | null): boolean {
    return epoch === this.follower.changes.snapshot.epoch;
  }

  async #check(connection: Client): Promise<Checked> {
    const checked: Checked = { route: 'direct', epoch: null, outages: this.#outages };
    try {
      checked.route = await routeOf(connection);
      if (checked.route === 'direct')
        checked.epoch = (await connection.query<Checked>(`select /* background */ ${EPOCH}`)).rows[0]!.epoch;
    } catch (cause) {
      destroyConnection(connection);
      throw cause;
    }
    this.#checked.set(connection, checked);
    if (checked.route === 'direct' && !this.#isCurrent(checked.epoch)) await this.#follow();
    return checked;
  }

  /** A new connection reaches the server that the address names now. If that is another, the poll must move there. */
  #follow(): Promise<void> {
    this.driver.moves++;
    return this.follower.catchUp();
  }

  /** The connection says nothing of the server that its next transaction will reach, so each one is checked. */
  async #throughPooler<T>(
    connection: Client,
    applying: string,
    work: (connection: Client) => Promise<T>,
  ): Promise<T> {
    let moved = false;
    const stop = beginWith(connection, {
      // The settings come first, because reading the epoch checks the version that they give.
      text: `select /* background */ ${applying}, ${EPOCH}`,
      check: ({ epoch }: Checked) => {
        if (this.#isCurrent(epoch)) return;
        moved = true;
        destroyConnection(connection);
        throw new Error('The pooler and the change log are on different servers.');
      },
    });
    try {
      return await work(connection);
    } finally {
      stop();
      if (moved) await this.#follow();
    }
  }
}
