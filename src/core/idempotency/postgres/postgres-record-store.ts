import sql from 'sql-template-tag';
import { isUnavailable } from '../../errors.js';
import type { Database, Session, Transaction, WorkOptions } from '../../postgres/database.js';
import { isSurelyRolledBack } from '../../postgres/faults.js';
import { LockTimeout } from '../../postgres/lock-timeout.js';
import { hasWrittenSince, ROW_COUNTS } from '../../postgres/written.js';
import { MAX_WAIT_MS, type Party } from '../../protection/gate.js';
import { inThisContext } from '../../support/async-context.js';
import type { Clock } from '../../support/clock.js';
import { backOff } from '../../support/waiting.js';
import type { IsRefusal } from '../command.js';
import type { AnyClaimHandler } from '../claim-handler.js';
import { KeyTaken, Originals, stillRunning, takeKey } from './key-lock.js';
import { locking, locksWithin } from '../locks.js';
import type { Arrival, Runner, Verdict, Dispatch } from '../queue/member.js';
import { Scheduler } from '../queue/scheduler.js';
import type { Turn } from '../queueing.js';
import type { Attempt, Effect, Receipt, RecordStore, Settlement, Write } from '../record-store.js';
import { insertRecords, receiptsOf } from '../records.js';
import { TenantHandlers } from './tenant-handlers.js';

const LONG_MS = 300_000;
const LONG: Party = { name: 'long writes', share: 'under half', maxRunMs: LONG_MS + 5000 };

async function findReceipt(session: Session, attempt: Attempt): Promise<Settlement | undefined> {
  const [row] = await session.query<{ receipts: (Receipt | null)[] }>(
    sql`select ${receiptsOf([attempt])} as receipts`,
  );
  const receipt = row?.receipts[0];
  return receipt ? { kind: 'found', receipt } : undefined;
}

const optionsFor = ({ attempt, tenant, counted, span }: Write, party: Party): WorkOptions => ({
  tenant,
  counted,
  spans: span && [span],
  party,
  mayRunAgain: attempt.isKeyless ? isSurelyRolledBack : undefined,
});

/** The whole of a resolver's transaction. If it is run again after a commit's reply was lost, it finds its record. */
async function makeOnce(
  transaction: Transaction,
  { attempt, field }: Write,
  effect: Effect,
): Promise<Settlement> {
  const [start] = await transaction.query<{ hasKey: boolean; rowCounts: string }>(
    sql`select ${attempt.isKeyless ? sql`true` : takeKey(attempt)} as "hasKey", ${field.errorIfWritten ? ROW_COUNTS : sql`''`} as "rowCounts"`,
  );
  // A statement of its own, so that it sees the record of whoever held the key last.
  const earlier = !attempt.isKeyless && (await findReceipt(transaction, attempt));
  if (earlier) return earlier;
  if (!start!.hasKey) throw new KeyTaken();

  const result = await transaction.lend(() => effect(transaction));
  if (field.isRefusal(result)) {
    if (
      field.errorIfWritten &&
      !(result instanceof Error) &&
      (await hasWrittenSince(transaction, start!.rowCounts))
    )
      throw field.errorIfWritten(result);
    transaction.discard();
    return { kind: 'refused', result };
  }
  await transaction.flush();
  if (!attempt.isKeyless) await transaction.query(insertRecords([{ attempt, result }]));
  return { kind: 'made', result };
}

export class PostgresRecordStore implements RecordStore {
  readonly scheduler: Scheduler;
  readonly handlers: TenantHandlers;
  readonly #originals = new Originals();

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    isRefusal: IsRefusal | undefined,
  ) {
    this.handlers = new TenantHandlers(database, clock, isRefusal);
    this.scheduler = new Scheduler(database.gate, clock);
  }

  settle(write: Write, effect: Effect, turn?: Turn): Promise<Settlement> {
    const giveUpAtMs = this.clock.monotonic() + MAX_WAIT_MS;
    const isLate = (): boolean => this.clock.monotonic() >= giveUpAtMs;
    let hasRun = false;
    const noted: Effect = (session) => ((hasRun = true), effect(session));
    const tryUntilLate = async (): Promise<Settlement> => {
      for (let round = 0; ; round++) {
        try {
          return await this.#try(write, noted, turn);
        } catch (error) {
          if (!(error instanceof KeyTaken)) throw error;
          if (isLate()) throw stillRunning();
        }
        await backOff(round);
      }
    };
    const settle = (): Promise<Settlement> => this.#unlessRecorded(tryUntilLate(), write, () => hasRun);
    // The duplicates of a turn with locks wait in its queue.
    return turn?.locks.length ? settle() : this.#originals.settle(write.attempt, settle, isLate);
  }

  judgeClaims(handler: AnyClaimHandler, isRefusal: IsRefusal): void {
    this.handlers.judgeClaims(handler, isRefusal);
  }

  willLikelyRefuse(write: Write, handler: AnyClaimHandler, claim: unknown): boolean {
    return this.scheduler.willLikelyRefuse(this.#arrival(write, handler, claim));
  }

  settleInGroup(write: Write, handler: AnyClaimHandler, claim: unknown): Promise<Settlement> {
    return this.#unlessRecorded(
      this.scheduler.join(this.#arrival(write, handler, claim), write.onWait),
      write,
    );
  }

  #arrival({ tenant, attempt, counted, span }: Write, handler: AnyClaimHandler, claim: unknown): Arrival {
    const { by, locks } = this.handlers.route(tenant, handler, claim);
    return { by, claim, locks, attempt, counted, span };
  }

  #try(write: Write, effect: Effect, turn: Turn | undefined): Promise<Settlement> {
    if (turn) {
      const [by, locks] = [this.#runnerOf(write, effect, turn), locksWithin(write.tenant, turn.locks)];
      return this.scheduler.join({ ...write, by, locks, urgent: turn.urgent }, write.onWait);
    }
    const work = (transaction: Transaction): Promise<Settlement> => makeOnce(transaction, write, effect);
    return this.database.write(work, optionsFor(write, { name: write.field.name, share: 'all' }));
  }

  #runnerOf(write: Write, effect: Effect, { long }: Turn): Runner {
    const run = async ({ members, party }: Dispatch): Promise<Verdict[]> => {
      const { locks } = members[0]!;
      let isLocking = false;
      const lockFirst: Effect = async (session) => {
        isLocking = true;
        if (locks.length > 0) await session.query(locking(locks, locks.length).statement);
        isLocking = false;
        if (long) await session.query(sql`select set_config('statement_timeout', ${LONG_MS}, true)`);
        return effect(session);
      };
      try {
        const work = (transaction: Transaction): Promise<Settlement> =>
          makeOnce(transaction, write, lockFirst);
        return [await this.database.tryWrite(work, optionsFor(write, party))];
      } catch (error) {
        if (!(error instanceof LockTimeout)) return [{ kind: 'failed', error }];
        // Postgres does not say which of several rows it waited for.
        const isOwnRow = isLocking && locks.length === 1 && !error.tables.includes(locks[0]!.of.table);
        return [
          isOwnRow ? { kind: 'busy', locks } : { kind: 'blocked', subject: error.subject, isTable: false },
        ];
      }
    };
    // The scheduler calls it outside all requests, and the resolver must see its own request's AsyncLocalStorage.
    const party: Party = long ? LONG : { name: write.field.name, share: 'all but one' };
    return { party, isTurn: true, run: inThisContext(run) };
  }

  /**
   * After a failure, the key may have a record all the same. A duplicate in a group fails on the record's
   * constraint, or on whatever its original wrote. And a resolver whose connection was lost may have committed.
   */
  #unlessRecorded(
    settling: Promise<Settlement>,
    { attempt, counted }: Write,
    hasRun?: () => boolean,
  ): Promise<Settlement> {
    return settling.catch(async (error: unknown) => {
      if (attempt.isKeyless || (isUnavailable(error) && !hasRun?.())) throw error;
      const found = await this.database.read((session) => findReceipt(session, attempt), {
        counted,
        lane: 'write',
      });
      if (found) return found;
      throw error;
    });
  }
}
