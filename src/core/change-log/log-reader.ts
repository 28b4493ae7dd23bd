import type { Client, QueryResult } from 'pg';
import sql, { raw, type Sql } from 'sql-template-tag';
import { destroyConnection } from '../internals/pg-connection.js';
import type { Driver } from '../postgres/driver.js';
import { pipeline, type Statement } from '../internals/pg-pipeline.js';
import { applyIfDirect, applying } from '../postgres/settings.js';
import { PostgresClock } from '../support/clock.js';
import { withDeadline } from '../support/waiting.js';
import type { CatalogCheck } from './catalog-check.js';
import { CURRENT_EPOCH, renewEpoch } from '../sql/epoch.js';
import type { Poll } from '../freshness/known-changes.js';
import { parseSnapshot, type Snapshot } from '../freshness/snapshot.js';

/** A poll that takes longer means that Postgres is down. This bounds every answer when Postgres hangs silently. */
const DEADLINE_MS = 2000;
const MAX_ROWS = 20_000;

// The plan is made once, perhaps while the log is empty, and must still use the index when it is not.
const SETTINGS = {
  enable_seqscan: 'off',
  jit: 'off',
  plan_cache_mode: 'force_generic_plan',
  statement_timeout: DEADLINE_MS,
  // At the serializable level, a poll could fail because of a writer, or make a writer fail.
  default_transaction_isolation: 'read committed',
};
const BEGIN = [
  'begin isolation level read committed',
  `select /* background */ ${applying(SETTINGS, 'transaction')}`,
];

/** Runs statements in one transaction and one round trip, with no session state. Gives the last one's result. */
async function inTransaction(connection: Client, ...statements: Statement[]): Promise<QueryResult> {
  return (await pipeline(connection, [...BEGIN, ...statements, 'commit'], 'unnamed')).at(-2)!;
}

// Transactions commit out of order, so the log is followed by snapshots and not by a serial column: the
// xids that are new, and those that were running last time. Joined by OR, the two would scan the table.
const pollSince = ({ epoch, xmax, running }: Snapshot): Sql => sql`
  select /* background */ pg_current_snapshot()::text as snapshot, id as epoch, horizon::text, (
    select json_agg(json_build_array(tag, xid::text::bigint)) from (
      select tag, xid from change_log where xid >= ${xmax}::xid8 and xid < pg_snapshot_xmax(pg_current_snapshot())
      union all
      select tag, xid from change_log where xid = any(array(
        select ended from unnest(${running}::xid8[]) ended where pg_visible_in_snapshot(ended, pg_current_snapshot())))
      limit ${raw(String(MAX_ROWS + 1))}
    ) visible where id::text = ${epoch}
  ) as changes, date_part('epoch', clock_timestamp()) * 1000 as "nowMs"
  from ${raw(CURRENT_EPOCH)}`;

interface Row {
  snapshot: string;
  epoch: string;
  horizon: string;
  nowMs: number;
  changes: [tag: string, xid: number][] | null;
}

/** Reads the change log on a connection of its own, so that a full pool cannot delay a poll. */
export class LogReader {
  readonly clock = new PostgresClock();
  statements = 0;
  #connection: Client | undefined;
  #direct = false;
  #movesSeen = 0;
  #closed = false;

  constructor(
    private readonly driver: Driver,
    private readonly catalog?: CatalogCheck,
  ) {}

  async read(since: Snapshot): Promise<Poll> {
    // An old primary that was left running would go on confirming values that the new one has changed.
    if (this.#movesSeen !== this.driver.moves) this.#disconnect();
    this.#movesSeen = this.driver.moves;
    const abandoned = new AbortController();
    const attempt = this.#connection
      ? // A connection that was cut says nothing about the server, so a new one gets a chance.
        this.#poll(this.#connection, since).catch(() => this.#reconnect(since, abandoned.signal))
      : this.#reconnect(since, abandoned.signal);
    try {
      return await withDeadline(attempt, DEADLINE_MS);
    } catch (error) {
      abandoned.abort();
      this.#disconnect();
      throw error;
    }
  }

  close(): void {
    this.#closed = true;
    this.#disconnect();
  }

  #disconnect(): void {
    if (this.#connection) destroyConnection(this.#connection);
    this.#connection = undefined;
  }

  async #reconnect(since: Snapshot, abandoned: AbortSignal): Promise<Poll> {
    if (abandoned.aborted || this.#closed) throw new Error('The poll was abandoned.');
    this.#disconnect();
    const connection = (this.#connection = this.driver.newConnection());
    await this.driver.connect(connection);
    this.#direct = await applyIfDirect(connection, SETTINGS);
    return this.#poll(connection, since);
  }

  async #poll(connection: Client, since: Snapshot): Promise<Poll> {
    const { beganEpoch = false, ...poll } = await this.#pollInEpoch(connection, since);
    const at = this.clock.monotonic();
    if (!this.catalog?.isDue(poll.snapshot, at)) return poll;
    const outdated = await this.catalog.run(poll.snapshot, at, {
      beganEpoch,
      read: (statement, name) => this.#select(connection, statement, name),
      write: (statement) => write(connection, statement),
    });
    // Poll again to read the `*`. Otherwise a start would serve Redis's values from before DDL that ran unwatched.
    return outdated ? this.#pollInEpoch(connection, since) : poll;
  }

  async #pollInEpoch(connection: Client, since: Snapshot): Promise<Poll & { beganEpoch?: true }> {
    const ask = async (): Promise<Poll | undefined> => {
      this.statements++;
      const sentAt = this.clock.monotonic();
      const [row] = await this.#select<Row>(connection, pollSince(since), 'breakwater_poll');
      if (row) this.clock.set(Number(row.nowMs), sentAt);
      return row && toPoll(row);
    };
    const poll = await ask();
    // A machine put back from an image of its memory and disk keeps its epoch, but its xids run backwards.
    const rewound = poll?.snapshot.epoch === since.epoch && poll.snapshot.clock < since.clock;
    if (poll && !rewound) return poll;
    await write(connection, renewEpoch(rewound ? since.epoch : null));
    const renewed = await ask();
    if (!renewed) throw new Error('A new epoch could not be started.');
    return { ...renewed, beganEpoch: true };
  }

  async #select<T>(connection: Client, statement: Sql, name?: string): Promise<T[]> {
    const result = this.#direct
      ? await connection.query({ name, text: statement.text, values: statement.values })
      : await inTransaction(connection, statement);
    return result.rows as T[];
  }
}

/** The poll's own writes must not wait for a synchronous standby. */
const write = async (connection: Client, statement: Sql): Promise<void> =>
  void (await inTransaction(connection, 'set local synchronous_commit = local', statement));

function toPoll(row: Row): Poll {
  const changes = new Map<string, number[]>();
  for (const [tag, xid] of row.changes ?? []) {
    const xids = changes.get(tag);
    if (!xids) changes.set(tag, [xid]);
    else if (xids.at(-1) !== xid) xids.push(xid);
  }
  return {
    snapshot: parseSnapshot(row.epoch, row.snapshot),
    horizon: parseSnapshot(row.epoch, row.horizon),
    changes,
    overflowed: (row.changes?.length ?? 0) > MAX_ROWS,
  };
}
